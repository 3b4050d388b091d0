from pipwise import choose, roll, rule, show


@rule
def guess() -> bool:
    """A token lies face down, and a hint of it is right four times in five."""
    token = roll(["sun", "moon"], seen_by=[])
    hint = token if roll("d5", seen_by=[]) > 1 else "moon" if token == "sun" else "sun"
    show(("hint", hint), to=0)
    return choose("Guess", ["moon", "sun"]) == token
