"""The battle report, and the sheet for a battle about to be played."""

from typing import NamedTuple

from campaign.base.i18n import _, ngettext
from campaign.base.immutable import immutable
from campaign.base.language import signed
from campaign.handouts.records import BattleHandout, BattleView, FoughtSide, RoundView, TableHandout
from campaign.handouts.render.art import LineChart, line_chart
from campaign.handouts.render.report import Report, report_of
from campaign.house_rules.tables import ReferenceTable, battle_tables
from campaign.rules import labels
from campaign.rules.forces import SIDES
from campaign.rules.ruleset import Rules

# Past these, the tokens no longer fit as rows of discs, and are drawn as two lines.
_MOST_TOKEN_ROWS = 7
_MOST_TOKENS_IN_A_ROW = 16
# What the first page has room for on each side, in lines. The rest is given in full at the end.
_LINES = 31
_LINES_OF_A_UNIT = 2
_LINES_OF_A_FEAT = 3.2


class Room(NamedTuple):
    """How one side is shown on the first page."""

    troops: str
    """units, armies or kinds."""
    feats: str
    """full, brief or names."""
    promotions_in_full: bool


@immutable(kw_only=True)
class BattlePage(BattleView):
    room: dict[str, Room]
    token_lines: LineChart | None


def battle_report(handout: BattleHandout) -> Report:
    battle = handout.battle
    page = BattlePage(
        **vars(battle),
        room=_room(battle),
        token_lines=_token_lines(battle.rounds),
    )
    return report_of(handout, "battle", battle.title, page)


def _room(battle: BattleView) -> dict[str, Room]:
    """Tries each way to save room in turn, until the page holds both sides."""
    sides = battle.sides
    spare = _LINES - min(len(battle.rounds), _MOST_TOKEN_ROWS)
    spare -= max(len(side.conditions) + len(side.name) // 40 for side in sides)
    spare -= len(battle.corrections) // 2 + len(battle.desertions)
    rooms = [
        Room("armies" if len(it.armies) > 1 else "units" if it.known else "kinds", "full", True)
        for it in sides
    ]
    savings = (
        lambda side, room: room._replace(troops="kinds") if _has_many_units(side, room) else room,
        lambda side, room: room._replace(promotions_in_full=len(side.promotions) <= 4),
        lambda side, room: room._replace(feats="brief") if len(side.feats) > 2 else room,
        lambda side, room: room._replace(troops="kinds") if room.troops == "units" else room,
        lambda side, room: room._replace(promotions_in_full=len(side.promotions) <= 1),
        lambda side, room: room._replace(feats="names") if len(side.feats) > 6 else room,
    )
    for save in savings:
        # Each section is as tall as its taller half.
        if sum(map(max, *map(_lines, sides, rooms))) <= spare:
            break
        rooms = list(map(save, sides, rooms))
    return dict(zip(SIDES, rooms, strict=True))


def _has_many_units(side: FoughtSide, room: Room) -> bool:
    return room.troops == "units" and len(side.units) > 9


def _lines(side: FoughtSide, room: Room) -> tuple[float, float, float]:
    """Those that its troops, its heroes and its promotions take."""
    rows = len(getattr(side, room.troops))
    feats = {"full": _LINES_OF_A_FEAT, "brief": 1.3, "names": 0.3}[room.feats]
    promotions = len(side.promotions) if room.promotions_in_full else 1
    if room.troops == "armies" and room.promotions_in_full:
        promotions *= 2  # Each names its army too.
    return (
        rows * (_LINES_OF_A_UNIT if room.troops == "units" else 1.4)
        + len(" ".join(side.reckoning)) / 80,
        len(side.feats) * feats,
        promotions + 2 * bool(promotions),
    )


def _token_lines(rounds: list[RoundView]) -> LineChart | None:
    most = max((max(it.tokens) for it in rounds), default=0)
    if len(rounds) <= _MOST_TOKEN_ROWS and most <= _MOST_TOKENS_IN_A_ROW:
        return None
    return line_chart(
        {side: [it.tokens[place] for it in rounds] for place, side in enumerate(SIDES)},
        [str(it.number) if it.number else _("Outset") for it in rounds],
    )


@immutable(kw_only=True)
class TableSheet:
    view: TableHandout
    steps: list[tuple[str, str]]
    tables: list[ReferenceTable]
    effects: dict[str, str]
    """By a manoeuvre's name, for the players' cards."""


def table_report(handout: TableHandout) -> Report:
    rules = handout.rules
    sheet = TableSheet(
        view=handout, steps=_steps(rules), tables=battle_tables(rules), effects=_effects(rules)
    )
    return report_of(handout, "table", handout.title, sheet)


def _effects(rules: Rules) -> dict[str, str]:
    effects = {}
    for it in rules.manoeuvres.values():
        words = [f"{signed(it.success)} / {labels.help_text(it.affects, it.with_raise)}"]
        if it.counters:
            countered = labels.manoeuvre_name(rules, it.counters)
            words.append(_("counters {manoeuvre}", manoeuvre=countered))
        if it.risk:
            words.append(_("risk {risk}", risk=it.risk))
        effects[str(it.name)] = "; ".join(words)
    return effects


def _steps(rules: Rules) -> list[tuple[str, str]]:
    """A round in order, with what its tables leave unsaid."""
    steps = []
    if rules.leading.enabled:
        steps.append(
            (_("Manoeuvres"), _("Each leader rolls the unit's die, the attacker's first."))
        )
    heroes = _(
        "Each rolls with rank and {each} for each token ahead or behind, and takes a wound for "
        "each {step} of damage over Toughness.",
        each="±" + str(rules.heroes.token_modifier),
        step=rules.character.wound_step,
    )
    battle = _(
        "Both commanders roll, with the heroes' bonuses; the larger side adds {each} for each "
        "token of its lead.",
        each=signed(rules.battle.token_bonus),
    )
    return [
        *steps,
        (_("Heroes"), _("Each rolls Support.") if rules.support.enabled else heroes),
        (_("Battle"), battle),
        (_("Losses"), _("Both sides give up their tokens at once.")),
        (_("Morale"), _morale(rules)),
    ]


def _morale(rules: Rules) -> str:
    morale = rules.morale
    sentences = [
        ngettext(
            "A side that lost tokens rolls Spirit, at {each} for each one lost so far, and breaks "
            "under {target}.",
            "A side that lost tokens rolls Spirit, at {each} for every {n} lost so far, and breaks "
            "under {target}.",
            morale.tokens_per_penalty,
            each=signed(-morale.token_penalty),
            target=rules.dice.target,
        )
    ]
    if morale.after_percent_lost:
        sentences.append(_("No roll until {share}% are lost.", share=morale.after_percent_lost))
    if morale.roll_per_token:
        sentences.append(_("One roll for each token lost."))
    return " ".join(sentences)
