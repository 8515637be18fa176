"""A table whose columns are being chosen: the evidence, and the GM's answers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property, partial
from itertools import islice
from math import prod
from typing import NamedTuple

from campaign.base.counts import parse_whole
from campaign.base.errors import Refusal
from campaign.base.i18n import _, pgettext
from campaign.base.language import alternatives, fold
from campaign.base.text import excerpt
from campaign.base.vocabulary import words_of
from campaign.members.show import field_label
from campaign.rules.terms import Glossary, means_none
from campaign.sheets import vocabulary
from campaign.sheets.cells import MAX_COLUMNS, Cells, Sheet, Value, shown
from campaign.sheets.reading.rows import READ, HeaderRow, Recipe, SheetTable
from campaign.sheets.records import (
    FIELDS,
    ColumnAnswer,
    ColumnChoice,
    ColumnDoubt,
    ReadOptions,
    Remark,
    column_letters,
)
from campaign.sheets.vocabulary import amount_in, count_in

_SAMPLES = 3

_ANSWERABLE = set().union(*READ.values()) - {"id", "purse"}
# The fields that may be made from several columns, with the sign that is typed between them.
SIGNS = {"soldiers": "*", "type": "+"}


class Pick(NamedTuple):
    """The columns that a field is read from. With none, it is not read."""

    columns: tuple[int, ...]
    factor: int | None = None


class Weighing:
    def __init__(
        self, sheet: Sheet, number: int, row: HeaderRow, body: Iterable[Cells], glossary: Glossary
    ) -> None:
        """`number` is that of the headers' row, and `body` the rows below it."""
        self.row = row
        self.glossary = glossary
        self.columns: dict[str, int] = {}
        self.recipes: dict[str, Recipe] = {}
        self.settled: set[str] = set()
        """The fields that need no more weighing, whether they have a column or not."""
        self.taken: set[int] = set()
        self.remarks: list[Remark] = []
        self.doubts: list[ColumnDoubt] = []
        self._sheet = sheet
        self._number = number
        self._body = body

    @cached_property
    def rows(self) -> list[Cells]:
        """Those that look like a unit or a hero, and not like a heading or a total."""
        naming = [*self.row.rivals.get("type", ()), *self.row.rivals.get("name", ())]
        naming += [self.columns[it] for it in ("type", "name") if it in self.columns]
        rows = [it for it in self._body if len(it) > 1]
        if "type" in self.row.rivals and (typed := [it for it in rows if naming[0] in it]):
            return typed
        labels = ((row, [str(row[at]) for at in naming if at in row]) for row in rows)
        return [
            row for row, texts in labels if texts and not vocabulary.is_bare_total(texts[0], ())
        ]

    def cells(self, column: int) -> Iterator[Value]:
        """Of one column, those that say something."""
        values = (row[column] for row in self.rows if column in row)
        return (it for it in values if not isinstance(it, str) or not vocabulary.is_nothing(it))

    def header(self, column: int) -> str:
        return self.row.texts.get(column, "")

    def field(self, column: int) -> str | None:
        """What the header names, whether or not this kind of table has such a field."""
        found = vocabulary.read_header(self.header(column))
        return found.field if found else None

    def sense(self, column: int) -> vocabulary.Sense:
        found = vocabulary.read_header(self.header(column))
        return found.sense if found else vocabulary.loose_sense(self.header(column)) or "weak"

    def rivals(self, field: str) -> list[int]:
        free = [at for at in self.row.rivals.get(field, ()) if at not in self.taken]
        return [] if field in self.settled else free

    def spare(self) -> list[int]:
        """The columns that nothing is read from, those with no header among them."""
        last = max(self.row.texts)
        every = sorted({*self.row.texts, *(at + 1 for at in self.row.texts), last + 1})
        return [at for at in every if at not in self.taken]

    def disagree(self, columns: Sequence[int], read: Callable[[Value], object]) -> bool:
        """Whether any row has two values in these columns. `read` gives None for no value."""
        return len(columns) > 1 and any(
            len({read(row[at]) for at in columns if at in row} - {None}) > 1 for row in self.rows
        )

    def read(self, field: str, pick: Pick, recipe: Recipe | None = None, say: str = "") -> None:
        """`say` is the kind of remark that tells the GM of it."""
        self.settled.add(field)
        self.taken.update(pick.columns)
        if pick.columns:
            self.columns[field] = pick.columns[0]
        if recipe := recipe or self._recipe(field, pick):
            self.recipes[field] = recipe
        if say:
            sign = " × " if field == "soldiers" else " + "
            parts = [excerpt(self.header(at)) or column_letters(at) for at in pick.columns]
            text = sign.join([*parts, *([str(pick.factor)] if pick.factor else [])])
            where = self.cell(pick.columns[0] if pick.columns else min(self.row.texts))
            self.remarks.append(Remark(say, where, {"field": field, "text": text}))

    def doubt(self, field: str, picks: Sequence[Pick]) -> None:
        among = {*self.row.rivals.get(field, ()), *(at for it in picks for at in it.columns)}
        rows = list(islice((it for it in self.rows if among & it.keys()), _SAMPLES))
        choices = tuple(
            ColumnChoice(
                typed=as_typed(self.row, field, pick),
                samples=tuple(self._sample(field, pick, it) for it in rows if pick.columns),
                answer=answer_of(self.row, field, among, pick),
                hidden=bool(pick.columns) and self._sheet.hidden_columns.issuperset(pick.columns),
            )
            for pick in picks
        )
        self.doubts.append(ColumnDoubt(self.cell(min(among)), field, choices))
        self.read(field, picks[0])
        self.taken |= among

    def cell(self, column: int) -> str:
        return self._sheet.origin.cell(self._number, column)

    def table(self) -> SheetTable:
        soldiers = self.columns.get("soldiers")
        return SheetTable(
            kind=self.row.kind,
            columns=self.columns,
            recipes=self.recipes,
            unread={at: text for at, text in self.row.texts.items() if at not in self.taken},
            doubted=frozenset(it.field for it in self.doubts),
            counts_soldiers=soldiers is not None and self.sense(soldiers) in ("sure", "survivors"),
        )

    def _recipe(self, field: str, pick: Pick) -> Recipe | None:
        if field == "soldiers" and pick.columns:
            factor = pick.factor or prod(
                vocabulary.scale(self.header(it)) or 1 for it in pick.columns
            )
            return (
                partial(_product, pick.columns, factor) if factor > 1 or pick.columns[1:] else None
            )
        return partial(_joined_type, self.glossary, pick.columns) if pick.columns[1:] else None

    def _sample(self, field: str, pick: Pick, row: Cells) -> str:
        recipe = self._recipe(field, pick)
        value = recipe(row) if recipe else row.get(pick.columns[0])
        return "—" if value is None else excerpt(shown(value))


def _joined_type(glossary: Glossary, columns: Sequence[int], row: Cells) -> Value | None:
    """`Infantry` and `Heavy` together; but the first alone where it is a whole type."""
    first = row.get(columns[0])
    whole = " ".join(shown(row[at]) for at in columns if at in row)
    is_whole = first is not None and glossary.standard_kind(shown(first))
    return whole if not is_whole and glossary.kind(whole) else first


def _product(columns: Sequence[int], factor: int, row: Cells) -> Value | None:
    """A cell that is no number is given as it is, to be refused as any such cell is."""
    product = Decimal(factor)
    for column in columns:
        if (amount := amount_in(row.get(column))) is None:
            return row.get(column)
        product *= amount
    return float(product)


class Answered(NamedTuple):
    pick: Pick
    is_remembered: bool = False


class Answers:
    """All the answers that may bear on one file."""

    def __init__(self, options: ReadOptions) -> None:
        self._typed = {text: _split(text) for text in options.columns}
        self._stored = (*options.remembered, *options.answers)
        self._fresh = options.answers
        self.unmatched = list(self._typed)
        self.given: list[ColumnAnswer] = []
        """What was typed or chosen just now and did fit a table, in the form that is kept."""

    def named_in(self, cells: Cells, by_letter: bool) -> dict[str, int]:
        """The fields that the answers would find, if this were a row of headers."""
        if not self._typed and not self._stored:
            return {}
        texts = {at: shown(it) for at, it in cells.items() if count_in(it) is None}
        picks = [(it.field, _recalled(it, texts, ())) for it in self._stored]
        picks += [(it, _resolved(it, spec, texts, by_letter)) for it, spec in self._typed.values()]
        return {it: pick.columns[0] for it, pick in picks if pick and texts.keys() & pick.columns}

    def for_table(self, row: HeaderRow) -> dict[str, Answered]:
        found = {}
        for answer in self._stored:
            pick = _recalled(answer, row.texts, row.rivals.get(answer.field, ()))
            if pick and answer.field in READ[row.kind]:
                found[answer.field] = Answered(pick, is_remembered=answer not in self._fresh)
                self.given += [answer] if answer in self._fresh else []
        for text, (field, spec) in self._typed.items():
            if field in READ[row.kind] and (pick := _resolved(field, spec, row.texts, True)):
                found[field] = Answered(pick)
                self.given.append(answer_of(row, field, row.rivals.get(field, ()), pick))
                self.unmatched = [it for it in self.unmatched if it != text]
        return found


def answer_of(row: HeaderRow, field: str, rivals: Iterable[int], pick: Pick) -> ColumnAnswer:
    """A choice between rivals holds wherever they meet. Any other needs all the same headers."""
    among = set(rivals)
    if len(among) < 2 or not pick.columns or not among.issuperset(pick.columns):
        among = {*row.texts, *pick.columns}
    keys = _keys(row.texts)
    factor = [f"*{pick.factor}"] if pick.factor else []
    return ColumnAnswer(
        field,
        among=tuple(sorted(keys.get(at, f"@{at}") for at in among)),
        chosen=(*(keys.get(at, f"@{at}") for at in pick.columns), *factor),
    )


def as_typed(row: HeaderRow, field: str, pick: Pick) -> str:
    """What --column takes for it: each column's header or, where that would not do, its letter."""
    headers = Counter(map(fold, row.texts.values()))
    parts = [
        text if headers[fold(text)] == 1 and re.fullmatch(r"[^\"$`!*+\\]{1,40}", text) else letters
        for text, letters in ((row.texts.get(at, ""), column_letters(at)) for at in pick.columns)
    ]
    parts += [str(pick.factor)] if pick.factor else []
    return SIGNS.get(field, "").join(parts) or pgettext("rule", "none")


def _split(text: str) -> tuple[str, str]:
    name, _equals, spec = text.partition("=")
    header = vocabulary.read_header(name)
    field = header and {"hero": "name"}.get(header.field, header.field)
    if not field or field not in _ANSWERABLE or not spec.strip():
        usual = ("army", "name", *FIELDS["unit"], "quality")
        raise Refusal(
            _(
                '"{text}" does not name a field and a column. Write it like this: --column '
                '"soldiers=Men". The fields of a unit are {fields}.',
                text=excerpt(text),
                fields=alternatives(field_label(it).lower() for it in usual),
            )
        )
    return field, spec.strip()


def _resolved(field: str, spec: str, texts: Mapping[int, str], by_letter: bool) -> Pick | None:
    if means_none(spec):
        return Pick(())
    signs = {"soldiers": "[*×]", "type": "[+]"}.get(field)
    is_header = fold(spec) in map(fold, texts.values())
    columns, factor = [], None
    for part in re.split(signs, spec) if signs and not is_header else [spec]:
        if column := _column(part.strip(), texts, by_letter):
            columns.append(column)
        elif field != "soldiers" or factor or (factor := parse_whole(part) or 0) < 1:
            return None
    return Pick(tuple(columns), factor) if columns else None


def _column(name: str, texts: Mapping[int, str], by_letter: bool) -> int | None:
    for form in (fold, words_of):
        if form(name) and (found := [at for at, it in texts.items() if form(it) == form(name)]):
            return found[0] if len(found) == 1 else None
    # One past the last header, since the last column may have none.
    last = min(max(texts, default=0) + 1, MAX_COLUMNS) if by_letter else 0
    return next((at for at in range(1, last + 1) if column_letters(at) == name.upper()), None)


def _recalled(answer: ColumnAnswer, texts: Mapping[int, str], rivals: Iterable[int]) -> Pick | None:
    """None unless the table has the headers that the choice was made among, and no new rival."""
    keys = _keys(texts)
    columns = {key: at for at, key in keys.items()}
    columns |= {it: int(it[1:]) for it in answer.among if it[0] == "@" and int(it[1:]) not in keys}
    needed = [keys[at] for at in rivals] if answer.chosen else keys.values()
    if not set(needed) <= set(answer.among) <= columns.keys():
        return None
    factor = next((int(it[1:]) for it in answer.chosen if it[0] == "*"), None)
    return Pick(tuple(columns[it] for it in answer.chosen if it[0] != "*"), factor)


def _keys(texts: Mapping[int, str]) -> dict[int, str]:
    """Each header folded, after a number that tells it from an earlier one of the same words."""
    seen: Counter[str] = Counter()
    keys = {}
    for column, text in sorted(texts.items()):
        seen[fold(text)] += 1
        keys[column] = f"{seen[fold(text)]} {fold(text)}"
    return keys
