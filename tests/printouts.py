"""What a reader finds in a PDF."""

import io
import re
import unicodedata

from pypdf import PdfReader

RULE = """from pipwise import choose, roll, rule

@rule(title="Second chance")
def reroll(need: int = 4):
    face = roll("d6")  # "your die": what you rolled first
    if choose("Again?", ["keep", "again"]) == "again":
        face = roll("d6")
    return face >= need
"""
"""Its card has a key. With two tries at a 4, best play wins 75% of the time."""
CARD = ["Second chance", "Again?", "If your die is 3 or less: again", "Otherwise: keep", "what you rolled first"]


def squeezed(text):
    """Without spaces and ligatures, which depend on the font."""
    return "".join(unicodedata.normalize("NFKC", text).split())


def pages(pdf):
    return [squeezed(page.extract_text()) for page in PdfReader(io.BytesIO(pdf)).pages]


def missing(pdf, lines):
    printed = "".join(pages(pdf))
    return [line for line in lines if squeezed(line) not in printed]


def beyond(pdf, text):
    """What is printed besides the lines of this text and the numbers of a list."""
    rest = "".join(pages(pdf))
    for line in sorted(map(squeezed, text.splitlines()), key=len, reverse=True):
        rest = rest.replace(line, "", 1)
    return re.sub(r"\d\.", "", rest)
