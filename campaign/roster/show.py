"""What a command did to armies, units and heroes, and their service records."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import TypeVar

from campaign.base.i18n import N_, _, ngettext
from campaign.base.language import listed, number, signed
from campaign.members.deeds import MissionSummary
from campaign.members.records import (
    ArmyRecord,
    FactionRecord,
    HeroChange,
    HeroRecord,
    UnitChange,
    UnitRecord,
)
from campaign.members.show import (
    Document,
    Facts,
    army_facts,
    cell_text,
    hero_facts,
    notes_and_secret,
    promotions,
    unit_facts,
    unit_json,
    unit_lines,
    with_army,
)
from campaign.roster.fields import colour_name
from campaign.roster.history import (
    Engagement,
    Forebear,
    HeroLine,
    HeroService,
    RecordLine,
    ServiceLine,
    ServiceRecord,
)
from campaign.rules import labels
from campaign.rules.labels import hero_rank
from campaign.rules.ruleset import Rules
from campaign.terminal import output
from campaign.terminal.output import Block, Cell, Grid, Line, heading, hint

Edited = ArmyRecord | FactionRecord | UnitRecord | HeroRecord

_PLAIN = {
    "raised": N_("Raised in {army}: {kind}."),
    "imported": N_("Read into {army} from a spreadsheet: {kind}."),
    "detached": N_("Split from {other}."),
    "split": N_("Part leaves to form {other}."),
    "absorbed": N_("Takes in {other}."),
    "merged": N_("Becomes part of {other}."),
    "reinforced": N_("Reinforced."),
    "trained": N_("Trained."),
    "losses": N_("Losses."),
    "removed": N_("Disbanded."),
    "import": N_("Changed by a spreadsheet."),
    "rules": N_("The rules change."),
    "returned": N_("The wounded come back."),
    "released": N_("Prisoners come back."),
    "captured": N_("Taken prisoner."),
    "forsaken": N_("Some of its prisoners will never come back."),
    "deserted": N_("Unpaid soldiers desert."),
    "sickness": N_("Sickness in the siege camp."),
    "hunger": N_("Hunger under siege."),
}
_OF_A_HERO = {
    "raised": N_("Joins {army}."),
    "imported": N_("Read into {army} from a spreadsheet."),
    "recorded": N_("Already serving in {army} when this record begins."),
    "healed": N_("Healed."),
    "worsened": N_("A wound gets worse."),
    "rested": N_("Rests."),
    "captured": N_("{who} is taken prisoner."),
    "freed": N_("{who} is set free."),
    "removed": N_("Leaves the campaign."),
    "import": N_("A spreadsheet brings changes."),
    "rules": N_("The rules change."),
}
_NEW_STATES = {
    "active": N_("Back in active service."),
    "captive": N_("{who} is taken prisoner."),
    "dead": N_("Dies."),
    "retired": N_("Retires."),
}

AnyLine = TypeVar("AnyLine", bound=RecordLine)


def figures(rules: Rules, change: UnitChange) -> Iterator[Block]:
    """Quality and power are shown even where they stay, since that too is an answer."""
    old, new = unit_facts(rules, change.before), unit_facts(rules, change.after)
    always = (_("Soldiers"), _("Missions"), _("Quality"), _("Power"))
    yield heading(change.after.name)
    for label in new:
        if label in always or old[label] != new[label]:
            yield Line(f"{label}: {_from_to(old[label], new[label])}", indent=2)


def army_differences(
    rules: Rules, before: ArmyRecord, after: ArmyRecord, more: Sequence[str]
) -> Iterator[Block]:
    old, new = army_facts(rules, before), army_facts(rules, after)
    yield from _differences(before, after, old, new, more)


def faction_differences(
    before: FactionRecord, after: FactionRecord, more: Sequence[str]
) -> Iterator[Block]:
    yield from _differences(before, after, {}, {}, more)


def unit_differences(rules: Rules, change: UnitChange, wording: bool) -> Iterator[Block]:
    before, after = change.before, change.after
    old, new = unit_facts(rules, before), unit_facts(rules, after)
    yield from _differences(before, after, old, new, [in_sentences(after.name)] * wording)
    yield from promotions(rules, [change])


def hero_differences(
    rules: Rules, before: HeroRecord, after: HeroRecord, wording: bool
) -> Iterator[Block]:
    sample = _('In sentences: "{hero} is wounded".', hero=after.name)
    old, new = hero_facts(rules, before), hero_facts(rules, after)
    yield from _differences(before, after, old, new, [sample] * wording)


def in_sentences(name: str) -> str:
    return _('In sentences: "{name} {name:wins|win}", "victory for {name}".', name=name)


def reshaped(rules: Rules, sentence: str, change: UnitChange) -> Iterator[Block]:
    yield sentence
    yield from figures(rules, change)
    yield from promotions(rules, [change])


def way_out_of_demotion(change: UnitChange, dry_run: bool) -> Iterator[Block]:
    if not change.demoted:
        return
    if change.before.trained and not change.after.trained:
        yield _("Most of its soldiers are now untrained. To train them: campaign unit train")
    if change.after.missions < change.before.missions:
        kept = labels.missions(change.before.missions)
        if dry_run:
            yield _("To keep its {missions}, add --keep-missions.", missions=kept)
        else:
            yield _(
                'To keep its {missions}: "campaign undo", then again with --keep-missions.',
                missions=kept,
            )


def change_table(rules: Rules, changes: Sequence[UnitChange]) -> Iterator[Block]:
    several_armies = len({it.after.army for it in changes}) > 1
    yield Grid(
        [_("Unit"), _("Soldiers"), _("Missions"), _("Power")],
        [
            (
                with_army(it.after) if several_armies else it.after.name,
                _from_to(it.before.soldiers, it.after.soldiers),
                _from_to(it.before.missions, it.after.missions),
                _from_to(it.before.power, it.after.power),
            )
            for it in changes
        ],
        indent=2,
    )
    yield from promotions(rules, changes)


def wiped_out(changes: Sequence[UnitChange]) -> Iterator[Block]:
    for unit in (change.after for change in changes if not change.after.soldiers):
        yield _(
            "{unit} {unit:has|have} no soldiers left. "
            "The unit stays, to be reinforced or disbanded.",
            unit=unit.name,
        )


def healed(change: HeroChange) -> str:
    hero = change.after
    left = [labels.wounds(hero.wounds)] * bool(hero.wounds)
    if hero.fatigue:
        left.append(ngettext("{n} level of Fatigue", "{n} levels of Fatigue", hero.fatigue))
    if left:
        return _("{hero} still has {wounds}.", hero=hero.name, wounds=listed(left))
    if change.before and change.before.fatigue:
        return _("{hero} has no wounds or Fatigue left.", hero=hero.name)
    return _("{hero} has no wounds left.", hero=hero.name)


def _differences(
    before: Edited, after: Edited, old: Facts, new: Facts, more: Sequence[str]
) -> Iterator[Block]:
    """Each fact that an edit changed, as `label: old → new`. A secret's text is not echoed."""
    old, new = _common_facts(before) | old, _common_facts(after) | new
    lines = [
        f"{it}: {cell_text(old[it])} → {cell_text(new[it])}" for it in new if old[it] != new[it]
    ]
    for field, sentence in (
        ("secret", _("The secret was changed.")),
        ("arms", _("The coat of arms was changed.")),
    ):
        if getattr(before, field, None) != getattr(after, field, None):
            lines.append(sentence)
    if not lines and not more and before == after:
        yield _("{name}: it is already so; nothing changed.", name=after.name)
        return
    yield heading(after.name)
    yield from (Line(line, indent=2) for line in (*lines, *more))


def _common_facts(record: Edited) -> Facts:
    return {
        _("Name"): record.name,
        _("Colour"): colour_name(getattr(record, "colour", None) or ""),
        _("Notes"): getattr(record, "notes", ""),
    }


def _from_to(old: Cell, new: Cell) -> str:
    return cell_text(new) if old == new else f"{cell_text(old)} → {cell_text(new)}"


def service_sentence(rules: Rules, line: ServiceLine, previous: ServiceLine | None) -> str:
    """What happened, then whatever else it changed beside the numbers."""
    changes = [*_changes(rules, line, previous)] if previous else []
    if line.engagement and line.kind not in _PLAIN:
        happened = " ".join([_engaged(line, line.engagement, line.related), *_led(line)])
    elif line.kind == "difference" and line.away_change:
        happened = _(
            "At the upgrade its wounded and prisoners differed from its record ({soldiers}), and "
            "were left as they were.",
            soldiers=signed(line.away_change),
        )
    elif line.kind == "difference" and not (line.extra_soldiers or line.extra_missions):
        happened = _(
            "At the upgrade its training differed from its record, and was left as it was."
        )
    elif line.kind == "difference":
        happened = _(
            "At the upgrade it differed from its record (soldiers {soldiers}, missions "
            "{missions}), and was left as it was.",
            soldiers=signed(line.extra_soldiers or 0),
            missions=signed(line.extra_missions or 0),
        )
    elif line.reason:
        happened = _("Losses: {reason}.", reason=line.reason.rstrip("."))
    elif line.kind in _PLAIN:
        kind = labels.troop_kind(rules, line.type, line.ranged)
        happened = _(_PLAIN[line.kind], army=line.army, kind=kind, other=line.related)
    else:
        happened = "" if changes else _("Edited.")
    if line.quality_before not in (None, line.quality):
        changes.append(_("Now {quality}.", quality=labels.quality_name(rules, line.quality)))
    return " ".join([happened, *changes]).strip()


def hero_sentence(rules: Rules, line: HeroLine, previous: HeroLine | None) -> str:
    changes = [*_hero_changes(rules, line, previous)] if previous else []
    if line.engagement and line.kind not in _OF_A_HERO:
        happened = [_engaged(line, line.engagement, None), *_led(line)]
    elif line.kind in _OF_A_HERO:
        happened = [_(_OF_A_HERO[line.kind], army=line.army, who=line.name)]
    else:
        happened = [] if changes else [_("Details edited.")]
    cause = [_("Cause: {reason}.", reason=line.reason.rstrip("."))] if line.reason else []
    return " ".join([*happened, *cause, *changes])


def engagement_title(engagement: Engagement) -> str:
    if engagement.title or not engagement.sides:
        return engagement.title
    return labels.matchup(*engagement.sides)


def forebear_sentence(forebear: Forebear) -> str:
    names = {"unit": forebear.into, "other": forebear.name}
    if forebear.how == "split":
        origin = _("{unit} was split from {other}.", **names)
    else:
        origin = _("{unit} took in {other}.", **names)
    if not forebear.battles:
        return origin
    battles = listed(f"{engagement_title(it)} (#{it.number})" for it in forebear.battles)
    return origin + " " + _("Those soldiers had fought in: {battles}.", battles=battles)


def _engaged(line: RecordLine, engagement: Engagement, related: str | None) -> str:
    number = str(engagement.number)
    if engagement.kind == "battle":
        deed = _("Battle {number}", number=number)
    else:
        deed = _("Mission {number}", number=number)
    if line.kind == "withdrawn" and engagement.struck_out:
        return _("{deed} is taken off its record.", deed=deed)
    if line.kind == "withdrawn":
        return _("{deed}, corrected: it took no part.", deed=deed)
    if line.kind == "enrolled":
        title = engagement_title(engagement)
        return _("{deed}, corrected: it also took part ({title}).", deed=deed, title=title)
    if line.kind == "corrected" and related:
        return _("{deed}, corrected for {other}.", deed=deed, other=related)
    if line.kind == "corrected" and isinstance(line, HeroLine):
        return _("{deed} is taken off the record.", deed=deed)
    if line.kind == "corrected":
        return _("{deed}, corrected.", deed=deed)
    remarks = (
        "" if engagement.place in engagement.title else engagement.place,
        "" if engagement.shown_date == line.shown_date else engagement.shown_date,
        _("history alone") if engagement.history_only else "",
        _("struck out") if engagement.struck_out else "",
    )
    setting = "; ".join(filter(None, remarks))
    return f"{deed}: {engagement_title(engagement)}" + (f" ({setting})." if setting else ".")


def _led(line: RecordLine) -> Iterator[str]:
    """Who charged and who held, round by round."""
    for it in line.manoeuvres:
        values = {"round": it.round, "manoeuvre": it.name}
        if isinstance(line, HeroLine):
            told = _("Round {round}: {manoeuvre}, leading {unit}", **values, unit=it.unit)
        elif it.leader:
            told = _("Round {round}: {manoeuvre}, led by {who}", **values, who=it.leader)
        else:
            told = _("Round {round}: {manoeuvre}", **values)
        yield f"{told}." if it.succeeded else _("{manoeuvre} (it failed).", manoeuvre=told)


def _hero_changes(rules: Rules, line: HeroLine, previous: HeroLine) -> Iterator[str]:
    yield from _moves(line, previous)
    if line.rank != previous.rank:
        yield _("Now {quality}.", quality=hero_rank(rules, line.name, line.rank))
    if line.state != previous.state and line.kind not in ("captured", "freed"):
        yield _(_NEW_STATES[line.state], who=line.name)


def _changes(rules: Rules, line: ServiceLine, previous: ServiceLine) -> Iterator[str]:
    yield from _moves(line, previous)
    if (line.type, line.ranged) != (previous.type, previous.ranged):
        yield _("Re-equipped as {kind}.", kind=labels.troop_kind(rules, line.type, line.ranged))


def _moves(line: RecordLine, previous: RecordLine) -> Iterator[str]:
    if line.army != previous.army:
        yield _("Moves from {before} to {after}.", before=previous.army, after=line.army)
    if line.name != previous.name:
        yield _("Renamed from {before} to {after}.", before=previous.name, after=line.name)


def service_sheet(record: ServiceRecord, gm: bool) -> Iterator[Block]:
    rules, unit = record.rules, record.unit
    if unit.gone:
        yield heading(f"{unit.name}: {labels.troop_kind(rules, unit.type, unit.ranged)}")
        yield Line(_fate(record), indent=2)
        yield from notes_and_secret(unit, gm)
    else:
        yield from unit_lines(rules, unit, gm)
    yield from _table(
        record.lines,
        [_("Soldiers"), _("Missions"), _("Power")],
        lambda line, previous: [
            service_sentence(rules, line, previous),
            _figure(line.soldiers, line.soldiers_change if previous else 0),
            line.missions,
            line.power,
        ],
    )
    if record.forebears:
        yield ""
        yield heading(_("Where it came from"))
        yield from (Line(forebear_sentence(it), indent=2) for it in record.forebears)
    for uid in record.namesakes:
        yield ""
        yield from hint(
            _("Another unit of the army has borne this name. For its record:"),
            f'campaign unit show "{unit.army}" {uid}',
        )


def hero_service(record: HeroService) -> Iterator[Block]:
    """To go under the hero's sheet. Fatigue has a column only if the hero ever had any."""
    harms = {"wounds": _("Wounds")}
    if any(line.fatigue for line in record.lines):
        harms["fatigue"] = _("Fatigue")

    def cells(line: HeroLine, previous: HeroLine | None) -> list[Cell]:
        figures = ((getattr(line, it), getattr(line, f"{it}_change")) for it in harms)
        return [
            hero_sentence(record.rules, line, previous),
            *(_figure(level, change if previous else 0) for level, change in figures),
        ]

    if record.gone:
        yield Line(_("No longer on the roster."), indent=2)
    yield from _table(record.lines, list(harms.values()), cells)


def _fate(record: ServiceRecord) -> str:
    if heir := next((line.related for line in record.lines if line.kind == "merged"), None):
        return _("No longer on the roster: it became part of {other}.", other=heir)
    return _("No longer on the roster: it was disbanded.")


def _table(
    lines: Sequence[AnyLine],
    columns: Sequence[str],
    cells: Callable[[AnyLine, AnyLine | None], list[Cell]],
) -> Iterator[Block]:
    """Dated by the campaign's calendar if any line is, and otherwise by the day of entry."""
    by_place: dict[int, AnyLine] = {it.place: it for it in lines}
    on_calendar = any(it.shown_date for it in lines)
    rows: list[list[Cell]] = []
    last_day = None
    for line in lines:
        day = _day(line, on_calendar)
        rows.append([None if day == last_day else day, *cells(line, by_place.get(line.place - 1))])
        last_day = day
    yield ""
    yield heading(_("Service record"))
    yield Grid([_("Date"), _("What happened"), *columns], rows)


def _day(line: RecordLine, on_calendar: bool) -> str:
    return line.shown_date if on_calendar or not line.at else output.real_date(line.at)


def _figure(level: int, change: int) -> str:
    return f"{number(level)} ({signed(change)})" if change else number(level)


def service_json(record: ServiceRecord, gm: bool) -> Document:
    return {
        **unit_json(record.unit, gm),
        "gone": record.unit.gone,
        "service": [_line(line) for line in record.lines],
        "battles": [battle.number for battle in record.battles],
        "came_from": [
            asdict(it) | {"battles": [battle.number for battle in it.battles]}
            for it in record.forebears
        ],
    }


def hero_service_json(record: HeroService) -> Document:
    return {
        "gone": "removed" if record.gone else None,
        "service": [_line(line) for line in record.lines],
        "battles": [battle.number for battle in record.battles],
    }


def mission_json(mission: MissionSummary) -> Document:
    document = asdict(mission)
    del document["shown_date"]
    document["day"] = mission.day and mission.day._asdict()
    return {"id": document.pop("number"), **document}


def _line(line: RecordLine) -> Document:
    document: Document = asdict(line) | {
        "at": line.at and line.at.isoformat(),
        "day": line.day and line.day._asdict(),
    }
    del document["engagement"], document["place"], document["shown_date"]
    for manoeuvre in document["manoeuvres"]:
        del manoeuvre["name"]
    return document | {kind: _number(line.engagement, kind) for kind in ("battle", "mission")}


def _number(engagement: Engagement | None, kind: str) -> int | None:
    return engagement.number if engagement and engagement.kind == kind else None
