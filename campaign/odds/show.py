"""The odds of a battle, with bars, and as JSON."""

from collections.abc import Iterator
from decimal import Decimal
from math import ceil

from campaign.base.i18n import _, ngettext
from campaign.base.language import listed, number
from campaign.battles.show import force_lines
from campaign.members.show import Document
from campaign.odds.actions import Odds, WithoutPlayers
from campaign.rules import labels
from campaign.rules.forces import SIDES
from campaign.rules.odds.forecast import Needed, SideForecast, WinChances
from campaign.rules.ruleset import Rules
from campaign.terminal.output import Block, Grid, Line, heading

_BAR = 20


def odds_view(odds: Odds) -> Iterator[Block]:
    state, forecast = odds.state, odds.forecast
    sides = [forecast.side(side) for side in SIDES]
    for side in SIDES:
        yield from force_lines(state.rules, side, state.side(side).force, state.side(side).tokens)
    yield ""
    yield from odds_in_brief(odds)
    yield ""
    expect = _("What to expect")
    if alone := odds.without_players:
        names = listed(str(hero.name) for hero in alone.sitting_out)
        yield heading(_("Without {names}, as in battle fight", names=names))
        yield from _who_wins(odds, alone.chances)
        yield ""
        expect = _("What to expect with the players' heroes")
    yield heading(expect)
    yield Line(_("Rounds: about {rounds}.", rounds=number(Decimal(forecast.rounds), 1)), indent=2)
    for own in sides:
        yield from (Line(line, indent=2) for line in _cost(own))
    if heroes := [hero for own in sides for hero in own.heroes]:
        yield ""
        yield Grid(
            [_("Hero"), _("Wounded in it"), _("Incapacitated"), _("Tired by it")],
            [
                (
                    *(it.name, _gauge(it.wounded), _gauge(it.incapacitated)),
                    _gauge(it.fatigued) if state.rules.support.enabled else None,
                )
                for it in heroes
            ],
            indent=2,
        )
    if odds.by_token:
        yield from _by_token(odds)
    if odds.needed:
        yield ""
        yield heading(_needed(state.rules, odds.needed))


def odds_in_brief(odds: Odds) -> Iterator[Block]:
    """Only who wins, in a few lines."""
    if odds.without_players:
        yield heading(_("The odds with the players' heroes, as in battle play"))
    else:
        yield heading(_("The odds from here") if odds.is_open else _("The odds"))
    yield from _who_wins(odds, odds.forecast.chances)
    if odds.state.rules.leading.enabled and not odds.state.ending:
        yield Line(_("The tool chooses every manoeuvre that is not yet ordered."), "dim", indent=2)


def _who_wins(odds: Odds, chances: WinChances) -> Iterator[Block]:
    results = [
        (_("{side} {side:wins|win}", side=odds.forecast.side(side).name), getattr(chances, side))
        for side in SIDES
    ]
    results.append((_("nobody wins"), chances.draw))
    yield Grid(["", "", ""], [(who, _bar(it), chance_text(it)) for who, it in results], indent=2)
    yield _certainty(chances.margin)


def _certainty(margin: float | None) -> Line:
    if margin is None:
        return Line(_("Exact, aces included, with no Bennies spent."), "dim", indent=2)
    text = _(
        "Simulated, with no Bennies spent: right to within {margin} points, 19 times in 20.",
        margin=number(Decimal(ceil(margin * 1000)) / 10, 1),
    )
    return Line(text, "dim", indent=2)


def _cost(side: SideForecast) -> Iterator[str]:
    yield _(
        "{side} {side:loses|lose} about {lost} of {soldiers}.",
        side=side.name,
        lost=round(side.soldiers_lost),
        soldiers=labels.soldiers(side.soldiers),
    )
    likeliest = sorted(side.fates.items(), key=lambda pair: -pair[1])
    fates = [
        f"{labels.fate_name(fate)}\u00a0{chance_text(chance).strip()}"
        for fate, chance in likeliest
        if fate != "held" and chance >= 0.0005
    ]
    if fates:
        yield "  " + _("How it may leave the field: {fates}.", fates=", ".join(fates))


def _by_token(odds: Odds) -> Iterator[Block]:
    yield ""
    yield heading(_("Token by token"))
    yield Grid(
        [_("Tokens"), _("Attacker"), _("Defender"), _("Draw"), ""],
        [
            (
                f"{it.tokens[0]:>2} × {it.tokens[1]}",
                f"{_bar(it.attacker)} {chance_text(it.attacker)}",
                chance_text(it.defender),
                chance_text(it.draw),
                "←" * (it.tokens == odds.forecast.chances.tokens),
            )
            for it in odds.by_token
        ],
        indent=2,
    )
    if margins := [it.margin for it in odds.by_token if it.margin]:
        yield _certainty(max(margins))


def _needed(rules: Rules, needed: Needed) -> str:
    troop, forecast = needed.troop, needed.forecast
    kind = labels.troop_kind(rules, troop.type, troop.ranged)
    values = {
        "side": forecast.side(needed.side).name,
        "chance": chance_text(forecast.side(needed.side).wins).strip(),
        "wanted": round(needed.wanted * 100),
        "kind": f"{kind}, {labels.quality_name(rules, troop.quality)}",
        "tokens": f"{forecast.attacker.tokens} × {forecast.defender.tokens}",
    }
    if not needed.reached:
        return _(
            "No number of such troops gives {side} {wanted}%: it gets no further than {chance}. "
            "Try a condition, or a better commander.",
            **values,
        )
    if not troop.soldiers:
        return _(
            "{side} {side:needs|need} no more troops: the chance is already {chance}.", **values
        )
    return ngettext(
        "With {n} more ({kind}), the tokens are {tokens} and {side} {side:has|have} {chance}.",
        "With {n} more ({kind}), the tokens are {tokens} and {side} {side:has|have} {chance}.",
        troop.soldiers,
        **values,
    )


def chance_text(chance: float) -> str:
    """Never rounded into a certainty that it is not."""
    points = Decimal(chance * 100)
    if 1e-12 < chance < 0.0005 or 0.9995 <= chance < 1 - 1e-12:
        bound = "<" + number(Decimal("0.1")) if chance < 0.5 else ">" + number(Decimal("99.9"))
        return f"{bound}%".rjust(6)
    return f"{number(points, 1)}%".rjust(6)


def _bar(chance: float, width: int = _BAR) -> str:
    return ("█" * round(chance * width)).ljust(width, "░")


def _gauge(chance: float) -> str:
    return f"{_bar(chance, _BAR // 2)} {chance_text(chance)}"


def odds_json(odds: Odds) -> Document:
    return {
        **_chances(odds.forecast.chances),
        "rounds": _tidy(odds.forecast.rounds),
        "sides": {side: _side(odds.forecast.side(side)) for side in SIDES},
        "by_token": [_chances(it) for it in odds.by_token],
        "needed": _needed_json(odds.needed) if odds.needed else None,
        "without_players": _without(odds.without_players) if odds.without_players else None,
    }


def _without(players: WithoutPlayers) -> Document:
    heroes = [{"army": it.army, "name": it.name} for it in players.sitting_out]
    return {"sat_out": heroes, **_chances(players.chances)}


def _chances(chances: WinChances) -> Document:
    return {
        **{it: _tidy(getattr(chances, it)) for it in (*SIDES, "draw")},
        "exact": chances.margin is None,
        **({} if chances.margin is None else {"margin": _tidy(chances.margin)}),
        "tokens": dict(zip(SIDES, chances.tokens, strict=True)),
    }


def _side(side: SideForecast) -> Document:
    return {
        "name": side.name,
        "power": side.power,
        "soldiers": side.soldiers,
        "soldiers_lost": _tidy(side.soldiers_lost),
        "fates": {fate: _tidy(chance) for fate, chance in sorted(side.fates.items())},
        "heroes": [
            vars(hero)
            | {it: _tidy(getattr(hero, it)) for it in ("wounded", "incapacitated", "fatigued")}
            for hero in side.heroes
        ],
    }


def _needed_json(needed: Needed) -> Document:
    troop = {it: getattr(needed.troop, it) for it in ("type", "ranged", "quality", "soldiers")}
    return {
        "side": needed.side,
        **troop,
        "reached": needed.reached,
        **_chances(needed.forecast.chances),
    }


def _tidy(value: float) -> float:
    """The last digits are a float's noise, and differ from machine to machine."""
    return round(value, 12)
