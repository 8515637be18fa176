"""What an import did. A secret's text is never in it."""

from decimal import Decimal

from campaign.cli.json.roster import Document, paid_json, promotions_json, unit_json
from campaign.records.importing import ImportSummary


def import_json(summary: ImportSummary) -> Document:
    return {
        "file": summary.file,
        "repeated": summary.repeated,
        "added": {
            "armies": summary.new_armies,
            "units": [unit_json(unit) for unit in summary.new_units],
            "heroes": [{"army": it.army, "name": it.name} for it in summary.new_heroes],
        },
        "changed": [
            vars(edit)
            | {it: _public(getattr(edit, it)) for it in ("before", "after")}
            | {"power": edit.power and _shift(edit.power)}
            for edit in summary.edits
        ],
        "powers": [{"army": army, **_shift(power)} for army, power in summary.powers.items()],
        "removed": [vars(subject) for subject in summary.removed],
        "missing": [vars(subject) for subject in summary.missing],
        "promotions": promotions_json(tuple(summary.unit_changes)),
        **paid_json(*summary.payments),
        "conflicts": [
            vars(conflict)
            | (
                dict.fromkeys(("baseline", "sheet", "campaign"))
                if conflict.field == "secret"
                else {}
            )
            | {"settled": choice}
            for conflict, choice in summary.conflicts.items()
        ],
        "remarks": [{"kind": it.kind, "where": it.where, **it.details} for it in summary.remarks],
    }


def _shift(power: tuple[Decimal, Decimal]) -> Document:
    return {"before": power[0], "after": power[1]}


def _public(values: Document) -> Document:
    return {field: None if field == "secret" else value for field, value in values.items()}
