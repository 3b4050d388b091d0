"""`pipwise play`"""

import click

from pipwise.cli.console import Console
from pipwise.cli.options import Asked, Command, json_flag, learning_flags, question_arguments
from pipwise.cli.seats import Seats, seat_flags


@click.command("play", cls=Command, short_help="Play a rule step by step, with advice if you want it.")
@learning_flags
@question_arguments
@seat_flags
@json_flag
@click.pass_obj
def play_command(console: Console, asked: Asked, seats: Seats, seed: int | None, as_json: bool) -> None:
    """Play TARGET at the terminal. The solver, or a policy, takes a side that no person does.

    At any prompt you can type undo, advise, help or quit. In a rule with secrets you are told only what your side
    sees, and people hand the screen over. With --auto you watch the whole play.

    \b
      pipwise play slay.fight --advise
      pipwise play mythic.attack --real-dice
      pipwise play dune.battle --side both
      pipwise play pig.py players=4 --side 0,2
      pipwise play energy.fight --auto --seed 7
      pipwise play big_game.py --policy good --advise
    """
    from pipwise.api.oversights import oversights
    from pipwise.api.plays import terms_of, with_player
    from pipwise.api.reports.headings import good_play_notes, heading
    from pipwise.cli.readings import reading_keys, reading_notes
    from pipwise.cli.terminal_play import Sitting
    from pipwise.plays.chance import as_seed
    from pipwise.plays.match import Match
    from pipwise.plays.narration import play_data
    from pipwise.plays.players import people
    from pipwise.render.data import json_text

    question = with_player(asked.alone(), seed := as_seed(seed), asked.limits, console.progress)
    terms = terms_of(question, asked.limits, console.progress)
    audience = seats.people if seats.anyone else None
    match = Match(terms, seed, people(seats.people, seats.real_dice), seats.advise, audience)
    sitting = Sitting(console, match, seats, console.err if as_json else console.out)
    if seats.anyone or not as_json:
        sitting.open(heading(question), seats.anyone)
    slips = oversights(question)
    console.note(*slips, *reading_notes(question, other_readings=True), *good_play_notes(question))
    sitting.play(quiet=as_json and not seats.anyone)
    console.note(*(slip for slip in oversights(question) if slip not in slips))  # Playing may have shown more.
    if as_json:
        console.show(json_text(play_data(match) | reading_keys(question)))
