"""From the cells of an entry to the values that the campaign stores."""

import re
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from functools import cache, partial
from typing import Any

from campaign.counts import (
    parse_whole,
    read_count,
)
from campaign.errors import Refusal
from campaign.i18n import _, alternatives, every_language
from campaign.records.fields import EVERY_FIELD, Field
from campaign.records.sheets import (
    BLANKS,
    FIELDS,
    Remark,
    SheetRoster,
    SheetRow,
    Stamp,
    Values,
)
from campaign.rules import terms
from campaign.rules.glossary import Glossary
from campaign.rules.power import Strength, power_of, quality_of
from campaign.rules.ruleset import Rules
from campaign.rules.traits import Trait
from campaign.sheets import vocabulary
from campaign.sheets.cells import Fault, Value
from campaign.sheets.entries import Entry
from campaign.text import clean_line, clean_name, clean_notes, excerpt
from campaign.vocabulary import words_of
from campaign.wording.fields import field_label

# Where a dash or "n/a" is not as good as a blank.
_TAKEN_AS_TYPED = ("army", "name", "faction", "notes", "secret", "type", "soldiers")
# More likely the end of a number that a comma has split.
_UNHEARD_OF_MISSIONS = 100
_SCIENTIFIC = re.compile(r"\d([.,]\d+)?[eE]\+?0?\d")


class ValueReader:
    """Adds each entry to a roster as a row, and whatever is wrong with it as problems."""

    def __init__(self, roster: SheetRoster, glossary: Glossary) -> None:
        self._roster = roster
        self._rules = rules = roster.rules
        self._glossary = glossary
        self._quality_of = cache(partial(quality_of, rules))
        self._known: dict[tuple[str, type, Value], Any] = {}
        self._readers: dict[str, Callable[[Value], Any]] = {
            **{name: _reader(rules, EVERY_FIELD[name]) for it in FIELDS.values() for name in it},
            **dict.fromkeys(("army", "name"), lambda it: clean_name(_text(it))),
            "quality": lambda it: terms.find_quality(rules, _text(it)),
        }

    def add(self, entry: Entry) -> None:
        columns, kind = entry.table.columns, entry.table.kind
        cells = entry.cells | ({} if entry.army is None else {"army": entry.army})
        if kind == "army":
            columns = columns | {"name": columns["army"]}
        elif kind == "unit":
            columns = self._complete_unit(entry, cells)
        row = SheetRow(
            kind=kind,
            sheet=entry.sheet,
            number=entry.number,
            columns=columns,
            army="",
            name="",
            values={field: BLANKS[field] for field in columns if field in BLANKS},
            stamp=entry.stamp if entry.stamp and entry.stamp.kind == kind else None,
        )
        for field, value in cells.items():
            if field in self._readers:
                self._read(row, field, value)
        row.army = row.values.pop("army", "")
        row.name = row.values.pop("name", row.army if kind == "army" else "")
        if kind != "army" and "name" not in cells:
            self._fail(row, "name", _("The name is missing. Type one, or delete the row."))
        if kind == "unit":
            self._finish_unit(row, cells)
        self._roster.rows.append(row)

    def _complete_unit(self, entry: Entry, cells: dict[str, Value]) -> dict[str, int]:
        """A unit that has no name of its own goes by its type, in whichever column."""
        columns = entry.table.columns
        if isinstance(cells.get("quality"), Fault) and "trained" in columns:
            del cells["quality"]  # Our own formula, which only repeats the row.
        if "name" not in columns:
            if "type" in cells:
                cells.setdefault("name", cells["type"])
            return columns | {"name": columns["type"]}
        lacks_type = "type" not in columns and not entry.stamp
        if lacks_type and self._glossary.kind(str(cells.get("name", ""))):
            cells["type"] = cells["name"]
        return columns

    def _read(self, row: SheetRow, field: str, value: Value) -> None:
        if field in ("soldiers", "missions") and _SCIENTIFIC.fullmatch(str(value)):
            value = float(str(value).replace(",", "."))
            self._roster.remarks.append(Remark("scientific", row.cell(field)))
        key = (field, type(value), value)
        if key not in self._known:
            self._known[key] = self._understand(field, value)
        if isinstance(known := self._known[key], Refusal):
            self._fail(row, field, known.message)
        elif known is not None:
            row.values[field] = known

    def _understand(self, field: str, value: Value) -> Any:
        """Gives a Refusal in place of raising it, and None for a cell that is as good as blank."""
        if value is Fault.ERROR:
            return Refusal(_("The cell shows an error. Mend its formula, or type the value."))
        if value is Fault.UNCOMPUTED:
            return Refusal(
                _(
                    "The formula has no stored value. Open the file in a spreadsheet program "
                    "and save it."
                )
            )
        try:
            return self._readers[field](value)
        except Refusal as refusal:
            is_blank = field not in _TAKEN_AS_TYPED and vocabulary.is_nothing(str(value))
            return None if is_blank else refusal

    def _finish_unit(self, row: SheetRow, cells: dict[str, Value]) -> None:
        values = row.values
        quality = values.pop("quality", None)
        if kind := values.get("type"):
            values["type"], quality = kind.type, quality or kind.quality
            if kind.ranged and values.get("ranged") not in (None, kind.ranged):
                self._fail(row, "ranged", _("The type's cell names another training. Keep one."))
            if kind.ranged:
                values["ranged"] = kind.ranged
        for field in ("type", "soldiers"):
            if field in row.columns and field not in cells:
                self._fail(row, field, _("The cell is empty. Fill it in, or delete the row."))
        if row.faulty:
            return
        if values.get("missions", 0) >= _UNHEARD_OF_MISSIONS and not row.stamp:
            self._roster.remarks.append(Remark("many-missions", row.cell("missions")))
        if quality:
            self._weigh_quality(row, quality)
        if "power" in cells and {"type", "soldiers", "missions"} <= values.keys():
            self._check_power(row, cells["power"])

    def _weigh_quality(self, row: SheetRow, quality: str) -> None:
        values, rule = row.values, self._rules.qualities[quality]
        exported = row.stamp.values if row.stamp else {}
        if values.setdefault("trained", not rule.untrained) == rule.untrained:
            # The two cells disagree: the one that a person changed is meant.
            values["trained"] = not exported.get("trained", True)
        if "missions" not in values:
            values["missions"], row.missions_implied = rule.missions, True
        actual = self._quality_of(values["missions"], values["trained"])
        if actual != quality and quality != self._as_exported(row.stamp)[0]:
            details = {"typed": quality, "quality": actual, "missions": values["missions"]}
            self._roster.remarks.append(Remark("quality-disagrees", row.cell("quality"), details))

    def _check_power(self, row: SheetRow, cell: Value) -> None:
        power = power_of(self._rules, _strength(row.values))
        readings = _amounts(cell)
        agreeing = (power, self._as_exported(row.stamp)[1] if power not in readings else None)
        # A sheet may show its powers rounded.
        if readings and not any(
            abs(it - own) < 1 for it in readings for own in agreeing if own is not None
        ):
            details = {"typed": readings[0], "power": power}
            self._roster.remarks.append(Remark("power-disagrees", row.cell("power"), details))

    def _as_exported(self, stamp: Stamp | None) -> tuple[str | None, Decimal | None]:
        """A program that does not recalculate leaves these stale, through no fault of anyone's."""
        try:
            strength = _strength(stamp.values if stamp else {})
            quality = self._quality_of(strength.missions, strength.trained)
            return quality, power_of(self._rules, strength)
        except KeyError:
            return None, None

    def _fail(self, row: SheetRow, field: str, message: str) -> None:
        row.faulty = True
        self._roster.problems.append(f"{row.cell(field)}: {message}")


def _reader(rules: Rules, field: Field) -> Callable[[Value], Any]:
    finders = {"types": terms.find_troop, "ranged": terms.find_ranged, "ranks": terms.find_rank}
    readers: dict[str, Callable[[Value], Any]] = {
        "term": lambda it: finders[field.terms](rules, _text(it)),
        "choice": lambda it: _choice(field, _text(it)),
        "count": partial(_count, field_label(field.name), *field.limits(rules)),
        "flag": _truth,
        "trait": lambda it: str(Trait.parse(_text(it))),
        "line": lambda it: clean_line(_text(it)),
        "text": _notes,
    }
    return readers[field.holds]


def _choice(field: Field, text: str) -> str:
    choices = field.choices or {}
    for key, label in choices.items():
        if words_of(text) in map(words_of, (key, *every_language(label))):
            return key
    raise Refusal(
        _(
            '"{text}" is not understood. Type {choices}.',
            text=excerpt(text),
            choices=alternatives(map(_, choices.values())),
        )
    )


def _strength(values: Values) -> Strength:
    return Strength(
        type=values["type"],
        ranged=values.get("ranged"),
        soldiers=values["soldiers"],
        missions=values["missions"],
        trained=values.get("trained", True),
    )


def _text(value: Value) -> str:
    if isinstance(value, str | int | float):
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    raise Refusal(_("The cell holds a date or a time. Format it as text, and type it again."))


def _notes(value: Value) -> str:
    if isinstance(value, date):
        return (value.date() if isinstance(value, datetime) else value).isoformat()
    return clean_notes(_text(value))


def _truth(value: Value) -> bool:
    if (truth := vocabulary.truth(_text(value))) is None:
        raise Refusal(_('"{text}" is neither yes nor no. Type one.', text=excerpt(_text(value))))
    return truth


def _count(what: str, lowest: int, highest: int, value: Value) -> int:
    if isinstance(value, float) and abs(value) < 1e15 and abs(value - round(value)) < 1e-9:
        return read_count(round(value), what, lowest, highest)
    if isinstance(value, float) and abs(value) < 1e15:  # As text, 1.234 would pass for thousands.
        raise Refusal(
            _(
                "{what}: {value} is a fraction. Give a whole number.",
                what=what,
                value=Decimal(f"{value:.15g}"),
            )
        )
    if not isinstance(value, str | int | float):
        raise Refusal(
            _("The cell holds a date or a time. Format it as a number, and type it again.")
        )
    if (text := str(value).lstrip("' ")).startswith("+"):
        raise Refusal(_('"{text}" looks like an addition. Type the new total.', text=excerpt(text)))
    return read_count(vocabulary.without_unit(text), what, lowest, highest)


def _amounts(value: Value) -> list[Decimal]:
    """Each number that the cell could mean, whichever mark its writer uses for decimals."""
    if not isinstance(value, str):
        is_number = isinstance(value, int | float) and abs(value) < 1e15
        return [Decimal(f"{value:.15g}")] if is_number else []
    if (whole := parse_whole(value)) is not None:
        return [Decimal(whole)]
    digits = "".join(value.split())
    styles = (digits.replace(",", ""), digits.replace(".", "").replace(",", "."))
    return [Decimal(it) for it in styles if it.replace(".", "", 1).isdecimal()]
