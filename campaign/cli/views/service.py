"""A unit's service record."""

from collections.abc import Iterator

from campaign.cli.terminal import Block, Cell, Grid, Line, heading, hint
from campaign.cli.views import history, roster
from campaign.i18n import _, number, signed
from campaign.records.service import ServiceLine, ServiceRecord
from campaign.wording import labels
from campaign.wording.service import forebear_sentence, service_sentence


def service_sheet(record: ServiceRecord, gm: bool) -> Iterator[Block]:
    rules, unit = record.rules, record.unit
    if unit.gone:
        yield heading(f"{unit.name}: {labels.troop_kind(rules, unit.type, unit.ranged)}")
        yield Line(_fate(record), indent=2)
        yield from roster.notes(unit, gm)
    else:
        yield from roster.unit_lines(rules, unit, gm)
    yield ""
    yield heading(_("Service record"))
    yield Grid(
        [_("Date"), _("What happened"), _("Soldiers"), _("Missions"), _("Power")],
        [
            _row(record, line, previous)
            for previous, line in zip((None, *record.lines), record.lines, strict=False)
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


def _fate(record: ServiceRecord) -> str:
    if heir := next((line.related for line in record.lines if line.kind == "merged"), None):
        return _("No longer on the roster: it became part of {other}.", other=heir)
    return _("No longer on the roster: it was disbanded.")


def _row(record: ServiceRecord, line: ServiceLine, previous: ServiceLine | None) -> list[Cell]:
    soldiers = number(line.soldiers)
    if previous and line.soldiers_change:
        soldiers += f" ({signed(line.soldiers_change)})"
    day = _day(line)
    return [
        day if not previous or day != _day(previous) else None,
        service_sentence(record.rules, line, previous),
        soldiers,
        line.missions,
        line.power,
    ]


def _day(line: ServiceLine) -> str | None:
    return history.day(line.at) if line.at else None
