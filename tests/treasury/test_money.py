"""Money is written in one way, wherever it is shown."""

import re
from decimal import Decimal

import pytest

from campaign.base.language import figure, speaking

# With this cost, each amount below has one decimal. No unit of the sample has such a power.
PRICING = [
    "rules set types.heavy-infantry.cost 1.5",
    "rules set types.heavy-infantry.cost 0.3",
    "unit add Avelar Wardens --type heavy-infantry --soldiers 3887 --quality average",
    "treasury add Avelar 1166.4 Loot",
    "treasury add Horde 2000.5 Loot",
    "treasury transfer Horde Avelar 10.2 Tribute",
    "army edit Avelar --income 70.1",
    "undo",
    "redo",
    "unit reinforce Avelar Wardens --soldiers 1 --keep-missions --pay",
    "advance 31 --seed 1",
    "undo",
    "redo",
    "treasury remove 3",
]
READING = [
    *("status", "log --all", "rules show types", "recap --gm", "army list", "army show Avelar"),
    *("unit show Avelar Wardens", "treasury show", "treasury show Avelar"),
]
HANDOUTS = ["report chronicle", "report army Avelar"]


@pytest.mark.parametrize(
    ("amount", "english", "portuguese"),
    [
        ("1166.4", "1,166.40", "1.166,40"),
        ("1166.00", "1,166", "1.166"),
        ("-0.5", "-0.50", "-0,50"),
        ("0.125", "0.13", "0,13"),
        ("0.999", "1", "1"),
    ],
)
def test_an_amount_has_two_decimals_or_none(amount, english, portuguese):
    assert figure(Decimal(amount)) == english
    with speaking("pt-BR"):
        assert figure(Decimal(amount)) == portuguese


def test_no_screen_or_handout_shows_money_with_one_decimal(war, cli, tmp_path):
    shown = [(line, cli(line)) for line in PRICING + READING]
    for line in HANDOUTS:
        cli(f"{line} --gm -o handout.html")
        page = (tmp_path / "handout.html").read_text("utf-8")
        shown.append((line, re.sub(r"(?s)<(style|svg).*?</\1>|<[^>]*>", " ", page)))
    for line, text in shown:
        # The log repeats a house rule as it was typed.
        text = re.sub(r"House rule: \S+ = \S+", "", text)
        assert re.findall(r".{,30}\d\.\d(?![\d%]).{,10}", text) == [], line
    assert "Upkeep: 1,166.10." in dict(shown)[PRICING[2]]


def test_a_soldier_s_pay_is_shown_finer_than_a_cent_so_that_it_multiplies(war, cli):
    cli("rules set types.heavy-infantry.cost 0.01")
    cli("unit add Avelar Wardens --type heavy-infantry --soldiers 1000 --quality veteran")
    cli("treasury add Avelar 100 Loot")
    assert "Wardens 1,000 × 0.015 -15" in cli("treasury show Avelar")
