"""From the cells of an entry to the values that the campaign stores."""

import re
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from functools import cache, partial
from typing import Any

from campaign.base.counts import parse_whole, read_count, without_armour
from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.language import alternatives
from campaign.base.text import clean_line, clean_name, clean_notes, excerpt
from campaign.base.vocabulary import Words, words_of
from campaign.members.records import EVERY_FIELD, Field
from campaign.members.show import field_label
from campaign.rules import terms
from campaign.rules.power import power_of, quality_of
from campaign.rules.ruleset import Trait
from campaign.rules.terms import Glossary, TroopKind
from campaign.sheets import vocabulary
from campaign.sheets.cells import Fault, Value
from campaign.sheets.reading.rows import TypedRow
from campaign.sheets.records import (
    BLANKS,
    FIELDS,
    Remark,
    SheetRoster,
    SheetRow,
    Stamp,
    WordDoubt,
    brief,
    strength_of,
)
from campaign.sheets.vocabulary import count_in, is_part_of_a_whole, without_link

# Where a dash or "n/a" is not as good as a blank.
_TAKEN_AS_TYPED = ("army", "name", "faction", "notes", "secret", "type", "soldiers")
# More likely the end of a number that a comma has split.
_UNHEARD_OF_MISSIONS = 100
_SCIENTIFIC = re.compile(r"\d([.,]\d+)?[eE]\+?0?\d")

CellReader = Callable[[Value], Any]


class ValueReader:
    """Adds each entry to a roster as a row, and whatever is wrong with it as problems."""

    def __init__(self, roster: SheetRoster, glossary: Glossary) -> None:
        self._roster = roster
        self._rules = rules = roster.rules
        self._glossary = glossary
        self._quality_of = cache(partial(quality_of, rules))
        self._known: dict[tuple[str, type, Value], Any] = {}
        self._readers = cell_readers(glossary)
        self._doubts: dict[tuple[str, Words], WordDoubt] = {}

    def add(self, entry: TypedRow) -> None:
        columns, kind = entry.table.columns, entry.table.kind
        cells = entry.cells | ({} if entry.army is None else {"army": entry.army})
        if entry.stamp:
            cells |= _without_apostrophes(cells, entry.stamp)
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
        row.faulty = bool(doubted := entry.table.doubted)
        for field, value in cells.items():
            if field in self._readers and field not in doubted:
                self._read(row, field, value)
        row.army = row.values.pop("army", "")
        row.name = row.values.pop("name", row.army if kind == "army" else "")
        if kind != "army" and "name" not in cells and not doubted:
            self._fail(row, "name", _("The name is missing. Type one, or delete the row."))
        if "played_by" in cells and "player" not in cells:
            row.values.pop("player", None)  # Left blank, it follows from who plays the hero.
        if kind == "unit" and not doubted:
            self._finish_unit(row, cells)
        if row.stamp and "purse" in row.stamp.values and "purse" in columns:
            self._check_purse(row, row.stamp, cells.get("purse", ""))
        self._roster.rows.append(row)

    def _complete_unit(self, entry: TypedRow, cells: dict[str, Value]) -> dict[str, int]:
        """A unit that has no name of its own goes by its type, in whichever column."""
        columns = entry.table.columns
        # In an .xls, LibreOffice saves 0 for a formula's text that it has not worked out again.
        is_unsaved = cells.get("quality") == 0 and "id" in columns
        if (is_unsaved or isinstance(cells.get("quality"), Fault)) and "trained" in columns:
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
            written = Decimal(str(value).replace(",", "."))
            value = float(written)
            if int(written.as_tuple().exponent) > 0:  # Its last digits are not shown.
                self._roster.remarks.append(Remark("scientific", row.cell(field), {"value": value}))
        elif field == "soldiers" and is_part_of_a_whole(value):
            self._roster.remarks.append(Remark("part-of-whole", row.cell(field)))
        key = (field, type(value), value)
        if key not in self._known:
            self._known[key] = self._understand(field, value)
        if isinstance(known := self._known[key], Refusal):
            self._fail(row, field, known.message)
        elif isinstance(known, UnknownWord):
            self._doubt(row, field, known.word)
        elif known is not None:
            row.values[field] = known

    def _doubt(self, row: SheetRow, field: str, word: str) -> None:
        """One doubt for each word, however many rows have it."""
        row.faulty, key = True, (field, words_of(word))
        if key not in self._doubts:
            self._doubts[key] = WordDoubt(field, word, [])
            self._roster.doubts.append(self._doubts[key])
        self._doubts[key].cells.append(row.cell(field))

    def _understand(self, field: str, value: Value) -> Any:
        """Gives an exception in place of raising it, and None for a cell as good as blank."""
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
        except UnknownWord as unknown:
            return unknown
        except Refusal as refusal:
            is_blank = field not in _TAKEN_AS_TYPED and vocabulary.is_nothing(str(value))
            return None if is_blank else refusal

    def _finish_unit(self, row: SheetRow, cells: dict[str, Value]) -> None:
        values = row.values
        quality = values.pop("quality", None)
        if kind := values.get("type"):
            values["type"], quality = kind.type, quality or kind.quality
            differs = kind.ranged and values.get("ranged") not in (None, kind.ranged)
            # The row's own training goes before the one that the GM's word for the type has.
            if differs and self._glossary.standard_kind(str(cells.get("type"))):
                self._fail(row, "ranged", _("The type's cell names another training. Keep one."))
            if kind.ranged and not differs:
                values["ranged"] = kind.ranged
        for field in ("type", "soldiers"):
            if field in row.columns and field not in cells:
                self._fail(row, field, _("The cell is empty. Fill it in, or delete the row."))
        if row.faulty:
            return
        if values.get("missions", 0) >= _UNHEARD_OF_MISSIONS and not row.stamp:
            details = {"name": row.name, "missions": values["missions"]}
            self._roster.remarks.append(Remark("many-missions", row.cell("missions"), details))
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
        unedited = (exported.get("quality"), self._as_exported(row.stamp)[0])
        if actual != quality and quality not in unedited and not self._roster.untouched:
            details = {"typed": quality, "quality": actual, "missions": values["missions"]}
            details["name"] = row.name
            self._roster.remarks.append(Remark("quality-disagrees", row.cell("quality"), details))

    def _check_power(self, row: SheetRow, cell: Value) -> None:
        power = power_of(self._rules, strength_of(row.values))
        readings = amounts(cell)
        agreeing = (power, self._as_exported(row.stamp)[1] if power not in readings else None)
        # A sheet may show its powers rounded.
        if readings and not any(
            abs(it - own) < 1 for it in readings for own in agreeing if own is not None
        ):
            details = {"typed": readings[0], "power": power, "name": row.name}
            # In an export it is our own formula, and no sign that the row was misread.
            kind = "power-edited" if row.stamp or self._roster.export else "power-disagrees"
            self._roster.remarks.append(Remark(kind, row.cell("power"), details))

    def _check_purse(self, row: SheetRow, stamp: Stamp, cell: Value) -> None:
        if stamp.values["purse"] not in (f"{it:.2f}" for it in amounts(cell)):
            self._roster.remarks.append(Remark("purse-edited", row.cell("purse")))

    def _as_exported(self, stamp: Stamp | None) -> tuple[str | None, Decimal | None]:
        """A program that does not recalculate leaves these stale, through no fault of anyone's."""
        try:
            strength = strength_of(stamp.values if stamp else {})
            quality = self._quality_of(strength.missions, strength.trained)
            return quality, power_of(self._rules, strength)
        except KeyError:
            return None, None

    def _fail(self, row: SheetRow, field: str, message: str) -> None:
        row.faulty = True
        self._roster.problems.append(f"{row.cell(field)}: {message}")


class UnknownWord(Exception):
    """The cell holds a word that the GM can explain."""

    def __init__(self, word: str) -> None:
        self.word = word


def cell_readers(glossary: Glossary) -> dict[str, CellReader]:
    toughness = _reader(glossary, EVERY_FIELD["toughness"])
    return {
        **{name: _reader(glossary, EVERY_FIELD[name]) for it in FIELDS.values() for name in it},
        **dict.fromkeys(("army", "name"), lambda it: clean_name(without_link(_text(it)))),
        "faction": lambda it: clean_line(without_link(_text(it))),
        "toughness": lambda it: toughness(without_armour(it) if isinstance(it, str) else it),
        "quality": lambda it: terms.find_quality(glossary.rules, _text(it)),
    }


def _reader(glossary: Glossary, field: Field) -> CellReader:
    finders: dict[str, Callable[[str], Any]] = {
        "types": partial(_type, glossary),
        "ranged": partial(_training, glossary),
        "ranks": partial(terms.find_rank, glossary.rules),
    }
    readers: dict[str, CellReader] = {
        "term": lambda it: finders[field.terms](_text(it)),
        "choice": lambda it: _choice(field, _text(it)),
        "count": partial(_count, field_label(field.name), *field.limits(glossary.rules)),
        "flag": _truth,
        "trait": lambda it: str(Trait.parse(_text(it))),
        "line": lambda it: clean_line(_text(it)),
        "text": _notes,
    }
    return readers[field.holds]


def _without_apostrophes(cells: dict[str, Value], stamp: Stamp) -> dict[str, str]:
    """Our CSV puts one before a text such as 007. It stays there if saved as a workbook."""
    exported = stamp.values | {"army": stamp.army, "name": stamp.name}
    bare = {key: it[1:] for key, it in cells.items() if isinstance(it, str) and it[:1] == "'"}
    return {key: it for key, it in bare.items() if brief(key, it) == exported.get(key)}


def _type(glossary: Glossary, text: str) -> TroopKind:
    if kind := glossary.kind(text):
        return kind
    if not words_of(text) or vocabulary.is_nothing(text):
        return terms.find_troop(glossary.rules, text)
    raise UnknownWord(glossary.without_quality(clean_name(text)))


def _training(glossary: Glossary, text: str) -> str | None:
    if meaning := glossary.training(text):
        return meaning.ranged
    if not words_of(text) or vocabulary.is_nothing(text):
        return terms.find_ranged(glossary.rules, text)
    raise UnknownWord(clean_name(text))


def _choice(field: Field, text: str) -> str:
    if found := vocabulary.choice(field, text):
        return found
    raise Refusal(
        _(
            '"{text}" is not understood. Type {choices}.',
            text=excerpt(text),
            choices=alternatives(map(_, (field.choices or {}).values())),
        )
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
    count = count_in(text)
    return read_count(text if count is None else count, what, lowest, highest)


def amounts(value: Value) -> list[Decimal]:
    """Each number that the cell could mean, whichever mark its writer uses for decimals."""
    if not isinstance(value, str):
        is_number = isinstance(value, int | float) and abs(value) < 1e15
        return [Decimal(f"{value:.15g}")] if is_number else []
    if (whole := parse_whole(value)) is not None:
        return [Decimal(whole)]
    digits = "".join(value.split())
    styles = (digits.replace(",", ""), digits.replace(".", "").replace(",", "."))
    return [Decimal(it) for it in styles if it.replace(".", "", 1).isdecimal()]
