"""The commanders' totals are compared, and the margin says what each side loses."""

from dataclasses import replace

from campaign.rules.battle.combat import within
from campaign.rules.battle.events import ClashDecided, ClashResult, Event
from campaign.rules.battle.turns import Awaited, Need, Standing
from campaign.rules.dice import Score
from campaign.rules.ruleset import Rules


def result_of(rules: Rules, margin: int) -> ClashResult:
    if abs(margin) >= rules.opposed.victory_margin:
        return "victory"
    return "marginal-victory" if margin else "draw"


def tokens_by_margin(rules: Rules, margin: int) -> tuple[int, int]:
    """What the attacker and the defender lose, where the attacker's total is `margin` higher."""
    table, most = rules.opposed, rules.battle.most_tokens_taken
    if not margin:
        return within(table.draw_loses, most), within(table.draw_loses, most)
    row = table.victory if result_of(rules, margin) == "victory" else table.marginal
    winner, loser = within(row.winner_loses, most), within(row.loser_loses, most)
    return (winner, loser) if margin > 0 else (loser, winner)


def tokens_taken(rules: Rules, attacker: Score, defender: Score) -> tuple[int, int]:
    return tokens_by_margin(rules, attacker.total - defender.total)


def strikes(rules: Rules, own: Score) -> int:
    return 0


def aimed(rules: Rules, awaited: Awaited, other: Score | None) -> Awaited:
    if other is None:
        return replace(awaited, opposed=True)
    full = rules.opposed.victory_margin
    margins: dict[Standing, int] = {
        "victory": full,
        "marginal-victory": 1,
        "draw": 0,
        "marginal-defeat": 1 - full,
    }
    needs = tuple(
        Need(result, other.total + margin - awaited.modifier)
        for result, margin in margins.items()
        if full > 1 or result in ("victory", "draw")
    )
    return replace(awaited, opposed=True, target=other.total + 1, needs=needs)


def could_be_better(rules: Rules, own: Score, other: Score | None, enemy_tokens: int) -> bool:
    """No Benny is offered until both have rolled, since it can still be spent then."""
    return other is not None and own.total - other.total < rules.opposed.victory_margin


def told(rules: Rules, number: int, attacker: Score, defender: Score) -> list[Event]:
    margin = attacker.total - defender.total
    event = ClashDecided(
        round=number,
        winner="attacker" if margin > 0 else "defender" if margin else None,
        result=result_of(rules, margin),
        attacker_total=attacker.total,
        defender_total=defender.total,
    )
    return [event]
