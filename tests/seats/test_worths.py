"""The slopes that guide the search for mixes, against small nudges."""

import numpy as np
import pytest

from pipwise.solvers.seats.worths import Worths


def test_the_slopes_of_a_reveal_and_a_choice_that_lead_to_each_other():
    lots = np.random.default_rng(1)
    worths = Worths([[2], range(3)], [[3], [2, 1, 3]], lots.random((3 + 6, 3 + 2)) / 4)
    chances = lots.random(3 + 6) / 2
    nudged = [(worths.at(chances + nudge) - worths.at(chances - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(9)]
    assert worths.slopes(chances) == pytest.approx(np.column_stack(nudged), abs=1e-8)
