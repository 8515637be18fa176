"""A battle, told so that the GM can read it aloud and check every sum."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from campaign.base.i18n import _, ngettext
from campaign.base.language import listed
from campaign.battles import records, seen
from campaign.battles.records import BattleRecord, BattleSummary
from campaign.battles.telling import (
    Told,
    amendment_sentences,
    hero_condition,
    manoeuvres_made,
    recovery_summary,
    risk_working,
)
from campaign.rules import labels
from campaign.rules.battle import events
from campaign.rules.battle.aftermath import Aftermath, SideAftermath
from campaign.rules.battle.arithmetic import tokens_working
from campaign.rules.battle.combat import in_effect
from campaign.rules.forces import SIDES, Force, Side
from campaign.rules.labels import quality_change
from campaign.rules.ruleset import Rules
from campaign.terminal.output import Block, Grid, Line, heading, hint

SIDE_STYLE = {"attacker": "red", "defender": "blue"}
_LONGEST_ROW = 30
_LONGEST_NAME = 40


def whole_battle(battle: BattleRecord, known: Collection[Side] = SIDES) -> Iterator[Block]:
    """A side that is not `known` is told as it is seen across the field."""
    yield from opening(battle, known)
    fighting = (it for it in battle.events if not isinstance(it, events.AFTER_THE_FIGHTING))
    yield from narration(battle, fighting, known)
    yield from aftermath(battle, known)
    if battle.state == "finished" and battle.aftermath:
        yield from losses(battle, battle.aftermath, known)
    if battle.state == "aborted" and not battle.struck_out:
        yield ""
        yield heading(_("This battle was called off, and changed nothing."))
    if battle.history_only:
        yield ""
        yield _("This battle is history alone, so no unit changes.")
    if corrections := amendment_sentences(battle, withheld=set(SIDES) - set(known)):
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


def battle_heading(number: int, title: str) -> Line:
    return heading(_("Battle {number}: {title}", number=str(number), title=title))


def opening(battle: BattleRecord, known: Collection[Side] = SIDES) -> Iterator[Block]:
    yield battle_heading(battle.number, records.battle_title(battle))
    seed = None if battle.seed is None else _("Seed {seed}", seed=str(battle.seed))
    if setting := " · ".join(filter(None, [battle.place, battle.when or battle.date, seed])):
        yield setting
    yield ""
    for side in SIDES:
        force, tokens = battle.opening.force(side), battle.opening.tokens(side)
        yield from force_lines(battle.rules, side, force, tokens, side in known)
    if not battle.recorded and len(known) == len(SIDES):
        yield from (Line(it, "dim") for it in tokens_working(battle.rules, battle.opening))


def force_lines(
    rules: Rules, side: Side, force: Force, tokens: int, known: bool = True
) -> Iterator[Block]:
    values = {"role": labels.side_role(side), "side": force.name, "tokens": labels.tokens(tokens)}
    if known:
        soldiers = labels.soldiers(force.soldiers)
        sentence = _(
            "{role}: {side}, with {soldiers}, power {power}, {tokens}.",
            soldiers=soldiers,
            power=force.power,
            **values,
        )
    else:
        sentence = _(
            "{role}: {side}, {roughly} strong, {tokens}.",
            roughly=seen.roughly(force.soldiers),
            **values,
        )
    yield Line(sentence, SIDE_STYLE[side])
    yield from (Line(line, indent=2) for line in _force_details(rules, force, known))


def _force_details(rules: Rules, force: Force, known: bool) -> Iterator[str]:
    if len(force.armies) > 1:
        yield _("Armies: {armies}.", armies=", ".join(army.name for army in force.armies))
    sheet = f" ({labels.commander_sheet(force.commander)})" * known
    if force.commander.name:
        yield _("In command: {name}.", name=force.commander.name + sheet)
    else:
        yield _("No commander: a stand-in leads{sheet}.", sheet=sheet)
    for hero in force.heroes:
        sheet = f" ({labels.hero_in_brief(rules, hero)})" * known
        yield _("In the fray: {name}.", name=f"{hero.name}{sheet}")
    conditions = force.conditions if known else tuple(seen.conditions_felt(force.conditions))
    for condition in conditions:
        if condition in in_effect(conditions):
            yield f"{labels.condition_in_full(rules, condition)}."
        else:
            name = labels.condition_name(rules, condition)
            yield _("{condition}: adds nothing behind walls.", condition=name)


def narration(
    battle: BattleRecord, happened: Iterable[events.Event], known: Collection[Side] = SIDES
) -> Iterator[Block]:
    for event in happened:
        if not (told := seen.passage(battle, event, known)):
            continue
        if isinstance(event, events.RoundBegan):
            yield ""
            yield heading(told.sentence)
            yield _tokens_at_the_start(battle, event)
        elif told.kind == "end":
            yield ""
            yield heading(told.sentence)
            yield from (Line(working, "dim", indent=2) for working in told.working)
        else:
            total = f" ({told.total})" if told.total is not None and not told.working else ""
            style = "italic" if told.kind in ("order", "story") else ""
            yield from told_lines(Told(told.sentence + total, told.working), style)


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


def aftermath(battle: BattleRecord, known: Collection[Side]) -> Iterator[Block]:
    recoveries = [told for side in SIDES if (told := recovery_summary(battle, side))]
    orders = (it for it in battle.after_the_fighting if not isinstance(it, events.RecoveryRolled))
    rulings = list(narration(battle, orders, known))
    if recoveries or rulings:
        yield ""
        yield heading(_("Aftermath"))
    for told in recoveries:
        yield from told_lines(told)
    yield from rulings


def losses(
    battle: BattleRecord, outcome: Aftermath, known: Collection[Side] = SIDES
) -> Iterator[Block]:
    rules = battle.rules
    for side in SIDES:
        own, force = outcome.side(side), battle.force(side)
        yield ""
        if side in known:
            yield from _own_losses(rules, side, force, own, seen.share_seen(battle, side, known))
        else:
            yield from _enemy_losses(rules, side, force, own)
    hurt = [
        hero
        for side in SIDES
        if side in known
        for hero in outcome.side(side).heroes
        if hero.is_changed
    ]
    promoted = [unit for side in SIDES if side in known for unit in outcome.side(side).promotions]
    if hurt or promoted:
        yield ""
    yield from (hero_condition(hero) for hero in hurt)
    for unit in promoted:
        name = f"{unit.name} ({unit.army})"
        yield Line(quality_change(rules, name, unit.quality_before, unit.quality), "bold green")
    if battle.toll:
        from campaign.story.news import toll_lines

        yield from toll_lines(battle.toll)


def _own_losses(
    rules: Rules, side: Side, force: Force, own: SideAftermath, share: str | None
) -> Iterator[Block]:
    fought, lost = sum(unit.soldiers for unit in own.units), own.soldiers_lost
    sentence = _(
        "{side} {side:loses|lose} {lost} of {soldiers}.",
        side=force.name,
        lost=lost,
        soldiers=labels.soldiers(fought),
    )
    yield Line(sentence, f"bold {SIDE_STYLE[side]}")
    yield from (Line(it, "dim", indent=2) for it in (share, risk_working(own)) if it)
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
        total=(None, _("Total"), fought, lost, fought - lost, None, None, None),
        indent=2,
    )


def _enemy_losses(rules: Rules, side: Side, force: Force, own: SideAftermath) -> Iterator[Block]:
    outcomes = seen.outcomes_of(force, own)
    kinds = seen.troops_by_kind(rules, force.troops, outcomes, known=False)
    total = seen.troop_row(_("Total"), force.troops, outcomes, known=False)
    *rows, last = ((it.name, it.soldiers, it.lost) for it in (*kinds, total))
    yield Line(force.name, f"bold {SIDE_STYLE[side]}")
    yield Line(_("As seen across the field."), "dim", indent=2)
    yield Grid([_("Troops"), _("Soldiers"), _("Lost")], rows, total=last, indent=2)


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
