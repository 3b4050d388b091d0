"""The report, read as text. Figures are counted here."""

import json
import pickle
import re
from fractions import Fraction
from html.parser import HTMLParser
from importlib.metadata import version
from itertools import product

import pytest

from pipwise import LimitError, Limits, PipwiseError, load, report
from pipwise.api.budget import Budget
from pipwise.api.question import pose
from pipwise.cli import main
from pipwise.limits import ending_in, watched
from pipwise.reports import contents
from pipwise.reports.answers import answer_to

VAULT = '''"""The vault game"""
import os
from pipwise import choose, roll, rule

PASSWORD = "swordfish"
# What a reroll costs.
COST = {"luck": 1}
COST["time"] = 0


def pay(luck):
    return luck - COST["luck"]


def unused():
    return PASSWORD


@rule(measure="The thief gets in")
def vault(locks=2, luck=1, target=4, die="d6"):
    for _ in range(locks):
        face = roll(die)
        if luck and choose("Reroll?", ["keep", "again"]) == "again":
            luck, face = pay(luck), roll(die)
        if face < target:
            return False
    return True
'''


def vault_chance(locks=2, luck=1, target=4, faces=6):
    """A reroll is best spent on a failure, and on nothing else."""
    if not locks:
        return Fraction(1)
    p = Fraction(max(0, min(faces, faces + 1 - target)), faces)
    again = p * vault_chance(locks - 1, luck - 1, target, faces) if luck else 0
    return p * vault_chance(locks - 1, luck, target, faces) + (1 - p) * again


class Read(HTMLParser):
    """The text of each section, and every element."""

    def __init__(self, html):
        super().__init__()
        self.text, self.elements, self._part, self._last = {"": ""}, [], "", ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        self._last = tag
        if tag == "section":
            self._part = dict(attributes)["id"]

    def handle_data(self, data):
        if self._last not in ("style", "script"):
            self.text[self._part] = self.text.get(self._part, "") + data + " "

    @property
    def stops(self):
        return json.loads(next(each["data-stops"] for _, each in self.elements if "data-stops" in each))


@pytest.fixture
def vault(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "vault.py").write_text(VAULT)
    return load(tmp_path / "vault.py")


def run(capsys, *words):
    with pytest.raises(SystemExit) as stop:
        main(list(words))
    return stop.value.code, *capsys.readouterr()


def test_it_has_every_part_in_order_and_opens_with_the_answer(vault, tmp_path):
    made = report(vault, {"locks": 3}, out="page.html")
    page = Read((tmp_path / "page.html").read_text("utf-8"))
    assert made.score == pytest.approx(float(chance := vault_chance(3)))
    assert list(page.text) == ["", "odds", "card", "worth", "pace", "review", "rule"]
    assert f"The thief gets in {float(chance):.2%} of the time with best play" in page.text[""]
    assert f"{float(1 - chance):.2%}" in page.text["odds"]
    assert re.search("3 or less: +again|4 or more: +keep", page.text["card"])
    assert f"{100 * float(vault_chance(3, luck=0) - chance):.2f}" in page.text["worth"]
    assert "Comebacks" in page.text["pace"]
    assert "the default is 2" in page.text["rule"]
    assert f"Pipwise {version('pipwise')}" in page.text["rule"]
    assert made.left_out == []
    assert pickle.loads(pickle.dumps(made)).html == made.html


def test_it_holds_what_the_rule_uses_and_nothing_else_of_the_file_or_the_machine(vault, tmp_path):
    html = report(str(tmp_path / "vault.py")).html
    text = Read(html).text["rule"]
    assert "swordfish" not in html
    assert "import os" not in html
    assert str(tmp_path) not in html
    (tmp_path / "copy.py").write_text(code := text[text.index("from pipwise") : text.index("Made with")].strip())
    assert '# What a reroll costs.\nCOST = {"luck": 1}\nCOST["time"] = 0' in code
    assert report("copy.py").score == pytest.approx(float(vault_chance()))


def test_a_helper_in_another_file_is_shown(tmp_path):
    (tmp_path / "report_bonus.py").write_text("def bonus():\n    return 17\n\ndef other():\n    return 'private'\n")
    source = "from pipwise import *\nfrom report_bonus import bonus\n@rule\ndef r():\n    return roll('d4') + bonus()\n"
    (tmp_path / "r.py").write_text(source)
    text = Read(report(str(tmp_path / "r.py")).html).text["rule"]
    assert "from pipwise import *" in text
    assert "return 17" in text
    assert "private" not in text


def test_sliders_have_the_figure_of_every_setting(vault):
    page = Read(report(vault, vary=["luck=0..2", "target=3,5", "die"]).html)
    settings = list(product(range(3), (3, 5), (4, 6, 8)))
    figures = [float(figure.rstrip("%")) / 100 for _, figure, _ in page.stops]
    assert figures == pytest.approx([float(vault_chance(2, *each)) for each in settings], abs=5.1e-5)


def test_sliders_keep_the_goal_and_the_policy(vault):
    page = Read(report(vault, vary={"locks": [1, 2]}, goal="not outcome", policy="first").html)
    assert [figure for _, figure, _ in page.stops] == ["50.00%", "75.00%"]


def test_a_setting_that_fails_says_why(vault):
    stops = Read(report(vault, vary={"die": ["d6", "nonsense"]}).html).stops
    assert [figure for _, figure, _ in stops] == [f"{float(vault_chance()):.2%}", "no figure"]
    assert "nonsense" in stops[1][2]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["--vary", "lucks"], 2, "Did you mean luck?"),
        (["--vary", "luck=2"], 2, "needs more than one value"),
        (["--vary", "luck", "--vary", "luck=1..3"], 2, "two sliders"),
        (["--vary", "luck=1..1000000000"], 3, "more than 5,000 settings"),
        (["--out", "vault.py"], 2, "End its name in .html"),
        (["--out", "nowhere/page.html"], 2, "there is no folder nowhere"),
    ],
)
def test_a_mistake_is_refused_and_nothing_is_written(vault, tmp_path, capsys, words, status, message):
    code, _, err = run(capsys, "report", "vault.py", *words)
    assert (code, message in err) == (status, True), err
    assert [(path.name, path.read_text()) for path in tmp_path.glob("*.*")] == [("vault.py", VAULT)]


def test_without_a_name_it_writes_over_no_file(vault, tmp_path, capsys):
    (tmp_path / "vault-report.html").write_text("mine")
    code, out, _ = run(capsys, "report", "vault.py", "--json")
    data = json.loads(out)
    assert (code, data["out"], data["left_out"]) == (0, "vault-report-2.html", [])
    assert data["score"] == pytest.approx(float(vault_chance()))
    assert data["pace"]["calls"] == {"vault": 1}
    assert (tmp_path / "vault-report.html").read_text() == "mine"


def test_a_part_that_runs_out_of_time_is_named_and_the_rest_is_written(vault, monkeypatch):
    def endless(*_):
        with watched(None) as watch:
            while True:
                watch.steps += 1

    monkeypatch.setattr(contents, "any_card_for", endless)
    made = report(vault, budget=4)
    page = Read(made.html)
    assert ("card", "the time ran out") in made.left_out
    assert '"How to play it"' in page.text[""]
    assert "This part was left out: the time ran out." in page.text["card"]
    assert "luck" in page.text["worth"]


def test_a_deadline_holds_for_all_the_steps_inside_it():
    with pytest.raises(LimitError, match="seconds"), ending_in(0.01), watched(Limits(seconds=1000)):
        while True:
            pass


def test_a_rule_that_is_too_large_is_sampled_and_says_so(vault):
    made = report(vault, {"locks": 3}, limits=Limits(states=3), budget=3, seed=1)
    opening = Read(made.html).text[""]
    low, high = (float(end) / 100 for end in re.search(r"interval is ([\d.]+)% to ([\d.]+)%", opening).groups())
    assert "good play, and not best play" in opening
    assert vault_chance(3, luck=0) - 0.1 < high
    assert low - 0.02 < vault_chance(3)


def test_a_fault_in_the_rule_is_an_error_and_no_page(tmp_path):
    (tmp_path / "bad.py").write_text("from pipwise import *\n@rule\ndef bad():\n    return 1 / (roll('d2') - 1)\n")
    with pytest.raises(PipwiseError, match=r"bad\.py:4"):
        report(str(tmp_path / "bad.py"), out=tmp_path / "page.html")
    assert not (tmp_path / "page.html").exists()


def test_notation_has_its_odds():
    page = Read(report("2d6").html)
    assert list(page.text) == ["", "odds"]
    assert "16.67%" in page.text["odds"]


def test_each_side_that_chooses_has_a_card(tmp_path):
    source = "from pipwise import *\n@rule\ndef morra():\n    a, b = reveal('Fingers', [1, 2], [1, 2])\n"
    (tmp_path / "morra.py").write_text(source + "    return (a + b) * (-1) ** (a + b)\n")
    made = report(str(tmp_path / "morra.py"))
    assert made.score == pytest.approx(-1 / 12)
    assert re.search("For side 0.*58.*For side 1.*58", Read(made.html).text["card"])


def test_the_card_of_a_large_rule_is_fitted_to_best_play(vault, monkeypatch):
    monkeypatch.setattr("pipwise.reports.answers._MANY_STATES", 1)
    monkeypatch.setattr("pipwise.strategy.sampled_search.WORK", 3000)
    card = Read(report(vault, seed=1).html).text["card"]
    assert re.search("3 or less: +again|4 or more: +keep", card)
    assert "fitted to a sample of best play" in card
    assert "good play" not in card


def test_a_likely_slip_stands_beside_the_answer(tmp_path):
    source = "from pipwise import *\n@rule\ndef r():\n    if choose('Again?', ['yes', 'no']):\n"
    (tmp_path / "r.py").write_text(source + "        return roll('d6')\n    return 5\n")
    made = report(str(tmp_path / "r.py"))
    assert '== "yes"' in Read(made.html).text[""]
    assert '"yes"' in str(made).split("\n\n")[1]


def test_a_try_at_solving_that_overruns_still_leaves_an_estimate(vault, monkeypatch):
    def overrun(question, budget, share):
        budget._began -= budget.seconds

    monkeypatch.setattr("pipwise.api.approaches._solved", overrun)
    found = answer_to(pose(vault, None, None, None), 1, Budget(0.5, Limits(), None)).found
    assert vault_chance(luck=0) - 0.1 < found.score < vault_chance() + 0.1
