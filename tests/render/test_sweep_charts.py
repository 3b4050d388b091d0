"""Charts of sweeps, read back from the picture."""

from dataclasses import replace

import pytest

from pipwise import roll, rule, sweep, tune

CROSS = "\u00d7"


@rule(title="Beat the mark", measure="The roll beats it")
def beat(mark=3, sides=6, bonus=0, way="plain"):
    assert mark != 13, "unlucky"
    return roll(f"d{sides}") + bonus + (way == "blessed") > mark


def swept(**params):
    return sweep(beat, params, workers=1)


def test_one_axis_is_a_line_in_the_order_of_its_numbers(draw):
    picture = draw(swept(mark=[5, 0, 2, 6]))
    assert picture.tips == ["mark=0: 100%", "mark=2: 66.67%", "mark=5: 16.67%", "mark=6: 0%"]
    assert {"Beat the mark", "mark", "The roll beats it (chance)"} <= set(picture.texts)


def test_words_are_bars_and_beside_numbers_are_lines(draw):
    assert draw(swept(way=["plain", "blessed"])).tips == ["plain: 50.00%", "blessed: 66.67%"]
    picture = draw(swept(mark=range(1, 6), way=["plain", "blessed"]))
    plain, blessed = picture.mark("mark=3, way=plain: 50.00%"), picture.mark("mark=3, way=blessed: 66.67%")
    assert plain.get("d") != blessed.get("d") and {"plain", "blessed"} <= set(picture.texts)


def test_a_heat_map_puts_each_figure_in_its_place(draw):
    picture = draw(swept(mark=[1, 2, 3], sides=[4, 8, 10, 20]))
    for row, mark in enumerate([1, 2, 3]):
        for column, sides in enumerate([4, 8, 10, 20]):
            left, top, width, height = picture.box(f"mark={mark}, sides={sides}: {1 - mark / sides:.2%}")
            assert (left / width, top / height) == pytest.approx((column, row))
            assert f"{1 - mark / sides:.1%}" in picture.texts


def test_nearly_certain_is_not_written_as_certain(draw):
    texts = draw(swept(mark=[0, 1], sides=[2, 5000])).texts
    assert ">99.9%" in texts and "100.0%" not in texts


def test_three_axes_give_a_map_for_each_value(draw):
    picture = draw(swept(mark=[1, 2, 3], sides=[4, 8, 10], bonus=[0, 1]))
    assert {"bonus=0", "bonus=1"} <= set(picture.texts) and len(picture.tips) == 18


@pytest.mark.parametrize("more", [{}, {"sides": [20, 30]}, {"way": ["plain", "blessed"]}])
def test_failed_cells_are_marked(draw, more):
    picture, count = draw(swept(mark=[11, 12, 13, 14], **more)), len(more) + 1
    assert sum(tip.endswith("failed") for tip in picture.tips) == picture.texts.count(CROSS) == count
    assert f"marks {count} of {4 * count}" in picture.words


@pytest.mark.parametrize("done", [0, 1])
@pytest.mark.parametrize(
    "params",
    [
        {"mark": [1, 2, 3]},
        {"way": ["plain", "blessed"]},
        {"mark": [1, 2], "sides": [4, 6]},
        {"mark": [1, 2], "sides": [4, 6], "bonus": [0, 1]},
    ],
)
def test_a_sweep_that_is_partly_done(draw, params, done):
    whole = swept(**params)
    picture = draw(replace(whole, cells=whole.cells[:done]))
    assert f"Only {done} of {len(whole.cells)} cells" in picture.words
    assert sum("%" in tip for tip in picture.tips) == done


def test_one_cell_and_equal_cells(draw):
    assert draw(swept(mark=3)).tips == [": 50.00%"]
    assert len({mark.get("fill") for mark in draw(swept(mark=[30, 40], sides=[4, 6])).marks}) == 1


def test_a_tuning_shows_its_target(draw):
    picture = draw(tune(beat, {"mark": range(7)}, target=0.3, workers=1))
    assert "target" in picture.texts and "Nearest to 30%: mark=4" in picture.words


def test_bars_and_heat_maps_show_the_target_too(draw):
    assert "target" in draw(tune(beat, {"way": ["plain", "blessed"]}, target=0.6, workers=1)).texts
    tuning = tune(beat, {"mark": [2, 3], "sides": [4, 6]}, target=0.3, workers=1)
    rows = tuning.chart().to_dict()["datasets"].popitem()[1]
    assert [row["tip"] for row in rows if "framed" in row] == ["mark=3, sides=4: 25.00%"]
    assert "A frame marks" in draw(tuning).words


def test_the_command_draws_it(plot):
    assert "n=2, m=1: 8" in plot("sweep {n}d6+{m} n=1..3 m=1..2").tips


@pytest.mark.parametrize(
    ("sides", "labels"), [([7, 9, 11], ["57%", "74%", "91%"]), ([701, 907, 1103], ["99.57%", "99.74%", "99.91%"])]
)
def test_a_legend_has_no_more_decimals_than_its_span_calls_for(draw, sides, labels):
    texts = draw(swept(mark=[1, 2, 3], sides=sides)).texts
    assert texts[texts.index(labels[0]) :][:3] == labels
