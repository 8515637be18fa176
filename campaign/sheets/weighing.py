"""A table whose columns are being chosen: the evidence, and what has been decided so far."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property, partial
from itertools import islice
from math import prod

from campaign.records.doubts import Choice, ColumnDoubt
from campaign.records.sheets import Remark, column_letters
from campaign.rules.glossary import Glossary
from campaign.sheets import vocabulary
from campaign.sheets.answers import Pick, answer_of, as_typed
from campaign.sheets.cells import Cells, Sheet, Value, shown
from campaign.sheets.headers import HeaderRow, Recipe, SheetTable
from campaign.sheets.numbers import amount_in
from campaign.text import excerpt

_SAMPLES = 3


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
        found = vocabulary.header(self.header(column))
        return found.field if found else None

    def sense(self, column: int) -> vocabulary.Sense:
        found = vocabulary.header(self.header(column))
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
            Choice(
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
