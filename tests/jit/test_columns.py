"""Memory that grows."""

import sys

import pytest

from pipwise.jit.language import Column


@pytest.mark.parametrize("platform", {sys.platform: 0, "darwin": 0})
@pytest.mark.parametrize("keeps_views", [False, True])
def test_a_column_keeps_its_numbers_and_grows_by_zeros(platform, keeps_views, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    column, lengths, views = Column(), [1, 1024, 1025, 300_000, 3_000_000], []
    for length in lengths:
        column.first(length)[-1] += length
        if keeps_views:
            views.append(column.first(length))
    whole = column.first(lengths[-1])
    assert [whole[length - 1] for length in lengths] == lengths
    assert sum(whole) == sum(lengths)
    assert [view[-1] for view in views] == lengths * keeps_views
