import pytest

from campaign.base.counts import parse_whole


@pytest.mark.parametrize(
    "typed", ["1000", "1.000", "1,000", "1 000", "1\u00a0000", "+1000", "1.000,00", "1,000.0"]
)
def test_a_thousand_however_it_is_written(typed):
    assert parse_whole(typed) == 1000


@pytest.mark.parametrize(
    "typed", ["", "1.5", "1,50", "0.500", "1.000,000", "1,000,0", "1e3", "mil", "١٢", "9" * 5000]
)
def test_what_is_no_whole_number_is_never_taken_for_one(typed):
    assert parse_whole(typed) is None
