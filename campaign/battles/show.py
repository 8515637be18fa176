"""A battle, told so that the GM can read it aloud and check every sum, and as JSON."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, fields, is_dataclass

from campaign.base.i18n import _, ngettext
from campaign.base.language import listed
from campaign.battles import records
from campaign.battles.records import BattleRecord, BattleSummary, Position
from campaign.battles.telling import (
    Intervention,
    Told,
    amendment_sentences,
    hero_condition,
    manoeuvres_made,
    recovery_summary,
    risk_working,
    share_working,
    tell,
)
from campaign.members.show import Document, promotion_json
from campaign.rules import labels
from campaign.rules.battle import events
from campaign.rules.battle.aftermath import Aftermath, SideAftermath
from campaign.rules.battle.arithmetic import tokens_working
from campaign.rules.battle.combat import in_effect
from campaign.rules.battle.engine import offered_bennies
from campaign.rules.battle.heroes import open_choices
from campaign.rules.battle.leading import choices, leaders
from campaign.rules.battle.rolls import due
from campaign.rules.battle.state import Awaited, SideState, State
from campaign.rules.dice import TraitDice
from campaign.rules.forces import SIDES, Force, Side
from campaign.rules.labels import quality_change
from campaign.rules.ruleset import Rules, Trait
from campaign.terminal.output import Block, Grid, Line, heading, hint

SIDE_STYLE = {"attacker": "red", "defender": "blue"}
_LONGEST_ROW = 30
_LONGEST_NAME = 40


# Random or internal: without them, one seed gives one document in any campaign file.
_PRIVATE_FIELDS = {
    "uid",
    "seniority",
    "chosen_skill",
    "wounds_taken",
    "fatigue_taken",
    "owner",
    "hero_place",
    "unit_uid",
}


def whole_battle(battle: BattleRecord) -> Iterator[Block]:
    yield from opening(battle)
    fighting = (it for it in battle.events if not isinstance(it, events.AFTER_THE_FIGHTING))
    yield from narration(battle, fighting)
    yield from aftermath(battle)
    if battle.state == "finished" and battle.aftermath:
        yield from losses(battle, battle.aftermath)
    if battle.state == "aborted" and not battle.struck_out:
        yield ""
        yield heading(_("This battle was called off, and changed nothing."))
    if battle.history_only:
        yield ""
        yield _("This battle is history alone, so no unit changes.")
    if corrections := amendment_sentences(battle):
        yield ""
        yield from (Line(sentence, "yellow") for sentence in corrections)


def fought(battle: BattleRecord, dry_run: bool) -> Iterator[Block]:
    """Who sat out is told at the end, which is the part that stays on the screen."""
    yield from whole_battle(battle)
    yield ""
    if names := [str(hero.name) for hero in battle.sat_out]:
        sat_out = ngettext(
            "{names} sat out: a player's hero fights only in battle play, or when named:",
            "{names} sat out: the players' heroes fight only in battle play, or when named:",
            len(names),
            names=listed(names),
        )
        yield from hint(sat_out, " ".join(f'--with "{name}"' for name in names))
    if dry_run:
        yield from hint(
            _("This is one possible battle. To fight this very one, replace --dry-run with:"),
            f"--seed {battle.seed}",
        )
    else:
        yield from report_hint(battle)


def report_hint(battle: BattleRecord) -> Iterator[Block]:
    """With its number, since the latest battle that the players know may be another."""
    command = _("campaign report battle {number} -o battle.pdf", number=str(battle.number))
    yield from hint(_("It is on record. To print it:"), command)


def opening(battle: BattleRecord) -> Iterator[Block]:
    title = records.battle_title(battle)
    yield heading(_("Battle {number}: {title}", number=str(battle.number), title=title))
    seed = None if battle.seed is None else _("Seed {seed}", seed=str(battle.seed))
    if setting := " · ".join(filter(None, [battle.place, battle.when or battle.date, seed])):
        yield setting
    yield ""
    for side in SIDES:
        yield from force_lines(
            battle.rules, side, battle.opening.force(side), battle.opening.tokens(side)
        )
    if not battle.recorded:
        yield from (Line(it, "dim") for it in tokens_working(battle.rules, battle.opening))


def force_lines(rules: Rules, side: Side, force: Force, tokens: int) -> Iterator[Block]:
    yield Line(
        _(
            "{role}: {side}, with {soldiers}, power {power}, {tokens}.",
            role=labels.side_role(side),
            side=force.name,
            soldiers=labels.soldiers(force.soldiers),
            power=force.power,
            tokens=labels.tokens(tokens),
        ),
        SIDE_STYLE[side],
    )
    lines = []
    if len(force.armies) > 1:
        lines.append(_("Armies: {armies}.", armies=", ".join(army.name for army in force.armies)))
    sheet = labels.commander_sheet(force.commander)
    if force.commander.name:
        lines.append(_("In command: {name} ({sheet}).", name=force.commander.name, sheet=sheet))
    else:
        lines.append(_("No commander: a stand-in leads ({sheet}).", sheet=sheet))
    for hero in force.heroes:
        sheet = labels.hero_sheet(rules, hero)
        lines.append(_("In the fray: {name} ({sheet}).", name=hero.name, sheet=sheet))
    for condition in force.conditions:
        if condition in in_effect(force.conditions):
            lines.append(f"{labels.condition_in_full(rules, condition)}.")
        else:
            name = labels.condition_name(rules, condition)
            lines.append(_("{condition}: adds nothing behind walls.", condition=name))
    yield from (Line(line, indent=2) for line in lines)


def narration(battle: BattleRecord, happened: Iterable[events.Event]) -> Iterator[Block]:
    for event in happened:
        told = tell(battle, event)
        if isinstance(event, events.RoundBegan):
            yield ""
            yield heading(told.sentence)
            yield _tokens_at_the_start(battle, event)
        elif isinstance(event, events.Ended):
            yield ""
            yield heading(told.sentence)
            yield from (Line(working, "dim", indent=2) for working in told.working)
        else:
            yield from told_lines(told, "italic" if isinstance(event, Intervention) else "")


def told_lines(told: Told, style: str = "") -> Iterator[Block]:
    yield Line(told.sentence, style, indent=2)
    yield from (Line(working, "dim", indent=6) for working in told.working)


def _tokens_at_the_start(battle: BattleRecord, began: events.RoundBegan) -> Line:
    earlier = began.round - 1
    return token_bars(
        (battle.side_name(side, earlier), tokens, battle.tokens_had(side, earlier))
        for side, tokens in zip(SIDES, (began.attacker_tokens, began.defender_tokens), strict=True)
    )


def token_bars(sides: Iterable[tuple[str, int, int]]) -> Line:
    """From each side's name, tokens left, and tokens in all.

    It is laid out by hand because it is in every prompt, where a `Grid` would be too slow.
    """
    rows = []
    for name, tokens, had in sides:
        short = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
        rows.append((short, ("●" * tokens).ljust(had, "○")[:_LONGEST_ROW], str(tokens)))
    names, marks, counts = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = (f"{name:{names}}  {row:{marks}}  {count:>{counts}}" for name, row, count in rows)
    return Line("\n".join(lines), indent=2, wrap=False)


def aftermath(battle: BattleRecord) -> Iterator[Block]:
    recoveries = [told for side in SIDES if (told := recovery_summary(battle, side))]
    rulings = [it for it in battle.after_the_fighting if not isinstance(it, events.RecoveryRolled)]
    if recoveries or rulings:
        yield ""
        yield heading(_("Aftermath"))
    for told in recoveries:
        yield from told_lines(told)
    yield from narration(battle, rulings)


def losses(battle: BattleRecord, outcome: Aftermath) -> Iterator[Block]:
    rules = battle.rules
    for side in SIDES:
        own, force = outcome.side(side), battle.force(side)
        yield ""
        yield Line(
            _(
                "{side} {side:loses|lose} {lost} of {soldiers}.",
                side=force.name,
                lost=own.soldiers_lost,
                soldiers=labels.soldiers(sum(unit.soldiers for unit in own.units)),
            ),
            f"bold {SIDE_STYLE[side]}",
        )
        if not battle.recorded:
            yield Line(share_working(rules, own), "dim", indent=2)
        if risks := risk_working(own):
            yield Line(risks, "dim", indent=2)
        yield Grid(
            [
                _("Army"),
                _("Unit"),
                _("Fought"),
                _("Lost"),
                _("Left"),
                _("Missions"),
                _("Manoeuvres"),
                "",
            ],
            [
                (
                    unit.army if len(force.armies) > 1 else None,
                    unit.name,
                    unit.soldiers,
                    unit.lost,
                    unit.survivors,
                    unit.missions if unit.uid else None,
                    manoeuvres_made(rules, unit) or None,
                    _("GM: was {lost}", lost=unit.lost_by_rules)
                    if unit.lost != unit.lost_by_rules
                    else None,
                )
                for unit in own.units
            ],
            indent=2,
        )
    hurt = [hero for hero in outcome.heroes if hero.is_changed]
    if hurt or outcome.promotions:
        yield ""
    yield from (hero_condition(hero) for hero in hurt)
    for unit in outcome.promotions:
        name = f"{unit.name} ({unit.army})"
        yield Line(quality_change(rules, name, unit.quality_before, unit.quality), "bold green")
    if battle.toll:
        from campaign.story.news import toll_lines

        yield from toll_lines(battle.toll)


def battle_table(battles: Sequence[BattleSummary]) -> Iterator[Block]:
    if not battles:
        yield from hint(
            _("No battle has been fought yet. Fight one:"),
            _('campaign battle fight "Avelar" "Horde"'),
        )
        return
    yield Grid(
        ["#", _("Battle"), _("Date"), _("Result")],
        [
            (
                it.number,
                it.name or labels.matchup(it.attacker, it.defender),
                it.when or it.date,
                _result(it),
            )
            for it in battles
        ],
    )


def _result(battle: BattleSummary) -> str:
    if battle.struck_out:
        return _("struck out")
    if battle.state != "finished":
        return records.battle_state_name(battle.state)
    if battle.winner:
        return _("{side} {side:wins|win}", side=getattr(battle, battle.winner))
    return _("nobody wins")


def position_json(position: Position) -> Document:
    document, state = battle_json(position.battle), position.state
    if position.battle.state in ("open", "decided"):
        document["table"] = {
            "benny": awaited_json(position.benny) if position.benny else None,
            "bennies": [awaited_json(it) for it in offered_bennies(state)],
            "due": [awaited_json(it) for it in due(state)],
            "automatic": state.delegated,
            "may_swap": [it.who for it in open_choices(state)],
            **{
                side: _standing(state.side(side)) | {"choices": _choices(state, side)}
                for side in SIDES
            },
        }
    return document


def battle_json(battle: BattleRecord) -> Document:
    return {
        "id": battle.number,
        "state": battle.state,
        "winner": battle.winner,
        "ending": battle.ending.reason if battle.ending else None,
        "tie_break": battle.tie_break,
        "name": battle.name,
        "place": battle.place,
        "date": battle.date,
        "seed": battle.seed,
        **{side: _side(battle, side) for side in SIDES},
        "awaiting": awaited_json(battle.awaiting) if battle.awaiting else None,
        "table": None,
        "prelude": plain(battle.prelude),
        "rounds": [{"round": it.number, "events": plain(it.events)} for it in battle.rounds],
        "aftermath": plain(battle.after_the_fighting),
        "history_only": battle.history_only,
        "amendments": plain(battle.amendments),
        "promotions": [
            promotion_json(unit.army, unit.name, unit.quality_before, unit.quality)
            for unit in (battle.aftermath.promotions if battle.aftermath else ())
        ],
        **_toll(battle),
    }


def battle_summary_json(battle: BattleSummary) -> Document:
    document = asdict(battle)
    del document["when"]
    return {"id": document.pop("number"), **document}


def awaited_json(awaited: Awaited) -> Document:
    return {
        "roll": awaited.roll,
        "side": awaited.side,
        "round": awaited.round,
        "who": awaited.fighter.name if awaited.fighter else None,
        "dice": str(awaited.dice),
        "wild_die": isinstance(awaited.dice, TraitDice) and awaited.dice.wild_die is not None,
        "modifier": awaited.modifier,
        "modifiers": plain(awaited.modifiers),
        "needed": awaited.needed if awaited.has_target else None,
        "needs": dict(awaited.needs),
        "manoeuvre": awaited.plan.manoeuvre if awaited.plan else None,
        "unit": awaited.plan.troop.name if awaited.plan else None,
    }


def plain(value: object) -> object:
    """Events and the records inside them, as dictionaries and lists."""
    if isinstance(value, Trait):
        return str(value)
    if is_dataclass(value):
        names = (field.name for field in fields(value) if field.name not in _PRIVATE_FIELDS)
        return {name: plain(getattr(value, name)) for name in names}
    return [plain(item) for item in value] if isinstance(value, tuple) else value


def _side(battle: BattleRecord, side: Side) -> Document:
    force = battle.force(side)
    aftermath = battle.aftermath.side(side) if battle.aftermath else None
    return {
        "name": force.name,
        "armies": [army.name for army in force.armies],
        "withdrawn": [it.army.name for it in battle.withdrawals if it.side == side],
        "power": battle.opening.force(side).power,
        "tokens_start": battle.opening.tokens(side),
        "tokens": battle.tokens(side),
        "fate": battle.fate(side),
        "soldiers": force.soldiers,
        "soldiers_lost": aftermath.soldiers_lost if aftermath else 0,
        "commander": plain(force.commander),
        "heroes": plain(force.heroes),
        "conditions": plain(force.conditions),
        "units": plain(force.troops),
        "outcome": _outcome(aftermath) if aftermath else None,
    }


def _toll(battle: BattleRecord) -> Document:
    if not battle.toll:
        return {}
    from campaign.story.news import toll_json

    return toll_json(battle.toll)


def _choices(state: State, side: Side) -> list[Document]:
    own = state.side(side)
    return [
        {
            "who": own.fighter(hero).name,
            "manoeuvre": it.manoeuvre,
            "unit": own.force.troops[it.troop].name,
            "army": own.force.troops[it.troop].army,
            "die": str(it.die),
            "countered": it.countered,
            "success": it.success,
            "raise": it.with_raise,
        }
        for hero in leaders(state, side)
        for it in choices(state, side, hero)
    ]


def _standing(side: SideState) -> Document:
    return {
        "commander": plain(side.force.commander),
        "heroes": plain(side.force.heroes),
        "conditions": plain(side.conditions),
        "manoeuvres": [
            {"who": side.fighter(it.hero).name, "manoeuvre": it.manoeuvre, "unit": it.troop.name}
            for it in side.plans
        ],
    }


def _outcome(aftermath: SideAftermath) -> Document:
    return {
        "tokens_lost": aftermath.tokens_lost,
        "tokens_recovered": aftermath.tokens_recovered,
        "share_lost": float(aftermath.share),
        "units": plain(aftermath.units),
        "heroes": plain(aftermath.heroes),
    }
