"""The settings that pass between the editor, the browser's storage and the other views."""

import json

import pytest

from pipwise.workbench.handover import brought, handed_on
from pipwise.workbench.setups import Setup, restored, stored
from pipwise.workbench.sources import Source
from pipwise.workbench.topic import Topic

MINE = Source("file", "my.py", "my.py", "@rule\ndef hit(need=5): ...\n@rule\ndef fight(*, hp=3): ...", "digest")


def test_the_other_views_get_only_what_the_saved_text_has():
    setup = Setup({"need": "3", "drafted": "1"}, "not outcome")
    assert handed_on(MINE, "hit", setup, False, Topic()) == Topic("my.py:hit", {"need": "3"}, "not outcome")
    assert handed_on(MINE, "drafted", setup, False, Topic()) == Topic("my.py:fight")
    assert handed_on(MINE._replace(kind="copy", digest=""), "hit", setup, True, Topic()) is None


def test_a_file_that_python_cannot_read_is_still_handed_on():
    assert handed_on(MINE._replace(text="def ("), "hit", Setup(), False, Topic()) == Topic("my.py:hit")


def test_policies_and_their_arguments_outlast_a_visit_to_the_editor():
    before = Topic("my.py:hit", {"need": "2", "limit": "20"}, policy="hold")
    assert handed_on(MINE, "hit", Setup(), True, before) == Topic("my.py:hit", {"limit": "20"}, policy="hold")
    assert handed_on(MINE, "fight", Setup(), True, before) == Topic("my.py:fight")


def test_the_editor_takes_settings_that_were_changed_elsewhere():
    plain, changed = Topic("my.py:hit"), Topic("my.py:hit", {"need": "2"})
    assert brought(MINE, changed, None, False) == ("hit", Setup({"need": "2"}))
    assert brought(MINE, plain, changed, False) == ("hit", Setup())
    assert brought(MINE, changed, changed, False) is None
    assert brought(MINE, plain, None, False) is None
    assert brought(MINE, changed._replace(rule="other.py:hit"), None, False) is None


@pytest.mark.parametrize(("origin", "rule"), [("slay", "slay.fight"), ("example:duel.py", "example:duel.py:fight")])
def test_a_copy_takes_the_settings_of_its_address(origin, rule):
    copy, topic = Source("copy", origin, "my.py", ""), Topic(rule, {"hp": "2"}, "outcome", tolerance="0.01")
    assert brought(copy, topic, None, True) == ("fight", Setup({"hp": "2"}, "outcome", "0.01"))
    assert brought(copy, topic, None, False) is None


def test_setups_are_read_back_and_spoilt_ones_passed_over():
    setups = {"hit": Setup({"need": "2"}, "not outcome", "0.01")}
    record = json.loads(json.dumps(stored("hit", setups)))
    assert restored(record) == ("hit", setups)
    assert restored(record | {"rules": {"hit": [1]}}) == ("hit", {"hit": Setup()})
    assert restored(record | {"version": 2}) == restored(None) == restored("text") == ("", {})
