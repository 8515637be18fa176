"""What an export may hold, and writing it as a workbook or as CSV."""

import csv
import io
from collections.abc import Container, Mapping
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from campaign.base.errors import Refusal
from campaign.base.files import check_output, write_whole
from campaign.base.i18n import _
from campaign.base.language import language
from campaign.handouts.army import RosterView, roster_view
from campaign.members import names
from campaign.members.names import living_armies
from campaign.members.records import Roster
from campaign.rules.house.bundled import default_rules
from campaign.rules.ruleset import Rules
from campaign.sheets.formats.text import guarded
from campaign.sheets.records import Export
from campaign.sheets.workbook import ExportContents, Shown, export_table, workbook_bytes
from campaign.store.transaction import Campaign, reading


def view_to_export(
    campaign: Campaign, name: str | None, gm: bool, blank: bool = False
) -> RosterView:
    """`name` is an army's or a faction's. A `blank` has no units, heroes or purses."""
    with reading(campaign) as tx:
        if name is None:
            armies = [] if blank else living_armies(tx)
        else:
            armies = names.find_armies(tx, name)[1]
        roster, purses = roster_view(tx, armies, gm)
    if not gm and (name is not None or blank):
        roster = replace(roster, rules=_rules_known_to(roster))
    if blank:
        emptied = tuple(replace(it, units=(), heroes=()) for it in roster.armies)
        roster, purses = replace(roster, armies=emptied), {}
    return RosterView(roster, purses)


def _rules_known_to(roster: Roster) -> Rules:
    """Without the GM's own terms that these armies lack, since those may tell of the enemy."""
    rules, usual, units = roster.rules, default_rules(), roster.units
    # Every unit climbs the same ladder, so only its top can be left out.
    ladder = rules.rising_qualities
    in_sight = {*usual.qualities, *ladder[:2], *(it.next_quality or it.quality for it in units)}
    top = max(place for place, key in enumerate(ladder) if key in in_sight)
    known: dict[str, Container[str | None]] = {
        "types": {*usual.types, *(it.type for it in units)},
        "ranged": {*usual.ranged, *(it.ranged for it in units)},
        "ranks": {*usual.ranks, *(it.rank for it in roster.heroes)},
        "qualities": set(ladder[: top + 1]),
    }
    return rules.model_copy(
        update={
            table: {key: term for key, term in getattr(rules, table).items() if key in keys}
            for table, keys in known.items()
        }
    )


def file_type_of(path: Path) -> str:
    check_output(path)
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise Refusal(
            _("An export is a workbook or CSV. End the name {path} in .xlsx or .csv.", path=path)
        )
    return path.suffix.lower()[1:]


def write_roster(
    roster: Roster,
    export: Export,
    path: Path,
    gm: bool = False,
    purses: Mapping[str, Decimal] | None = None,
) -> None:
    contents = ExportContents(roster, purses or {}, export, gm)
    if file_type_of(path) == "csv":
        write_whole(path, _csv_bytes(contents))
    else:
        write_whole(path, workbook_bytes(contents))


def _csv_bytes(contents: ExportContents) -> bytes:
    """As Excel expects it in that language: with a byte-order mark, and in Brazil semicolons."""
    separator, point = (";", ",") if language() == "pt-BR" else (",", ".")

    def written(value: Shown) -> str | int | None:
        if isinstance(value, Decimal):
            return f"{value.normalize():f}".replace(".", point)
        return guarded(value) if isinstance(value, str) else value

    table, text = export_table(contents, "unit"), io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(table.headers.values())
    writer.writerows([written(row[field]) for field in table.headers] for row in table.rows)
    return text.getvalue().encode("utf-8-sig")
