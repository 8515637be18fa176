"""The service record of a unit or a hero."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from campaign.cli.terminal import Block, Cell, Grid, Line, heading, hint
from campaign.cli.views import history, roster
from campaign.i18n import _, number, signed
from campaign.records.service import HeroLine, HeroService, RecordLine, ServiceRecord
from campaign.wording import labels
from campaign.wording.service import forebear_sentence, hero_sentence, service_sentence

AnyLine = TypeVar("AnyLine", bound=RecordLine)


def service_sheet(record: ServiceRecord, gm: bool) -> Iterator[Block]:
    rules, unit = record.rules, record.unit
    if unit.gone:
        yield heading(f"{unit.name}: {labels.troop_kind(rules, unit.type, unit.ranged)}")
        yield Line(_fate(record), indent=2)
        yield from roster.notes(unit, gm)
    else:
        yield from roster.unit_lines(rules, unit, gm)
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
    return line.shown_date if on_calendar or not line.at else history.day(line.at)


def _figure(level: int, change: int) -> str:
    return f"{number(level)} ({signed(change)})" if change else number(level)
