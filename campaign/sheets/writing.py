"""Writing a roster as a workbook, or its units as CSV."""

import csv
import io
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path

from campaign.errors import Refusal
from campaign.files import check_output, write_whole
from campaign.i18n import _, language
from campaign.records.roster import Roster
from campaign.records.sheets import Export
from campaign.sheets.formats.delimited import guarded
from campaign.sheets.tables import Contents, Shown, export_table


def format_of(path: Path) -> str:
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
    contents = Contents(roster, purses or {}, export, gm)
    if format_of(path) == "csv":
        write_whole(path, _csv_bytes(contents))
    else:
        from campaign.sheets.workbook import workbook_bytes

        write_whole(path, workbook_bytes(contents))


def _csv_bytes(contents: Contents) -> bytes:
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
