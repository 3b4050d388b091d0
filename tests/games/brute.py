"""Arithmetic for the brute-force twins of the games. It shares no code with Pipwise.

A table maps each outcome to its chance.
"""

from collections import Counter
from fractions import Fraction
from itertools import product

from scipy.optimize import linprog

D6 = (1, 2, 3, 4, 5, 6)


def rolls(count, faces=D6):
    """Every ordered roll of some dice."""
    return list(product(faces, repeat=count))


def mean(numbers):
    numbers = list(numbers)
    return sum(numbers) / Fraction(len(numbers))


def sure(outcome):
    return {outcome: Fraction(1)}


def blend(tables):
    """The table of a fair pick among tables."""
    tables, blended = list(tables), Counter()
    for table in tables:
        for outcome, chance in table.items():
            blended[outcome] += chance / len(tables)
    return dict(blended)


def expected(table, worth):
    return sum(chance * worth(outcome) for outcome, chance in table.items())


def best(tables, worth):
    """The first of the tables that are worth most."""
    return max(tables, key=lambda table: expected(table, worth))


def game_value(rows):
    """The value of a zero-sum matrix game to the side that picks a row."""
    height, width = len(rows), len(rows[0])
    answer = linprog(
        [0] * height + [-1],
        A_ub=[[-float(row[column]) for row in rows] + [1] for column in range(width)],
        b_ub=[0] * width,
        A_eq=[[1] * height + [0]],
        b_eq=[1],
        bounds=[(0, None)] * height + [(None, None)],
    )
    return -answer.fun


def secret_game_value(deals, rows, columns, payoff):
    """The value of a game in which each side learns only its own hand, and then both pick at once.

    `deals` gives the chance of each pair of hands, and `rows` and `columns` each hand's options. The variables are the
    first side's mix for each of its hands, and then the least that it gets against each hand of the second side.
    """
    mixes = [(hand, row) for hand in rows for row in rows[hand]]
    limits = [
        [-float(deals.get((hand, other), 0) * payoff(row, column)) for hand, row in mixes]
        + [each == other for each in columns]
        for other in columns
        for column in columns[other]
    ]
    answer = linprog(
        [0] * len(mixes) + [-1] * len(columns),
        A_ub=limits,
        b_ub=[0] * len(limits),
        A_eq=[[hand == each for hand, _ in mixes] + [0] * len(columns) for each in rows],
        b_eq=[1] * len(rows),
        bounds=[(0, None)] * len(mixes) + [(None, None)] * len(columns),
    )
    return -answer.fun
