"""A numba solver for three-player Pig alone. Prints each seat's chance, and the seconds once it is compiled."""

import sys
import time

import numba
import numpy as np


@numba.njit
def play_turn(start: np.ndarray, turn: np.ndarray, mine: int, second: int, third: int) -> float:
    """Work out the chances from the start of one turn, and give how far they moved. The mover's comes first in each."""
    target = len(start)
    turn[target - mine : target - mine + 6, 0] = 1.0
    turn[target - mine : target - mine + 6, 1:] = 0.0
    for total in range(target - mine - 1, -1, -1):
        for seat in range(3):
            rolled = start[second, third, mine, (seat + 2) % 3]
            for face in range(2, 7):
                rolled += turn[total + face, seat]
            turn[total, seat] = rolled / 6
        if total and start[second, third, mine + total, 2] > turn[total, 0]:
            for seat in range(3):
                turn[total, seat] = start[second, third, mine + total, (seat + 2) % 3]
    moved = 0.0
    for seat in range(3):
        moved = max(moved, abs(turn[0, seat] - start[mine, second, third, seat]))
        start[mine, second, third, seat] = turn[0, seat]
    return moved


@numba.njit
def pig(target: int) -> np.ndarray:
    """Triples of scores by falling sum. The three turns that lead to each other are iterated until they are still."""
    start = np.full((target, target, target, 3), 1 / 3)
    turn = np.zeros((target + 6, 3))
    for points in range(3 * target - 3, -1, -1):
        for a in range(points // 3 + 1):
            for b in range(max(a, points - a - target + 1), min(target - 1, points - 2 * a) + 1):
                c = points - a - b
                if c == a and b > a:  # This is (a, a, b), turned.
                    continue
                for _ in range(100):
                    moved = play_turn(start, turn, c, a, b)
                    moved = max(moved, play_turn(start, turn, b, c, a))
                    if max(moved, play_turn(start, turn, a, b, c)) < 1e-13:
                        break
                else:
                    raise ValueError("best play goes round in circles")
    return start[0, 0, 0]


pig(2)
began = time.perf_counter()
print(*pig(int(sys.argv[1])), time.perf_counter() - began)
