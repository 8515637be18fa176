"""Which column holds the soldiers. A wrong guess here does the most harm, so none is made."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import combinations

from campaign.rules.glossary import Glossary
from campaign.sheets import vocabulary
from campaign.sheets.answers import Pick
from campaign.sheets.cells import Cells, Value, shown
from campaign.sheets.headers import Recipe
from campaign.sheets.numbers import amount_in, count_in
from campaign.sheets.weighing import Weighing

# "(of 100)", "(1 = 10)", "100s": it may say that each counts for so many.
_ROUND_NUMBER = re.compile(r"(?<![\d.,])1(?:0|00|[.,]?000)(?!\d)")
_LARGEST_TRAIT = 12
_MOST_OFFERED = 8


def choose_soldiers(table: Weighing, counted: Sequence[int]) -> None:
    """`counted` are further rivals, whose header would do for the units' names too."""
    loose = [
        at
        for at in table.spare()
        if table.sense(at) in ("full", "possible") and _could_be_counts(table, at)
    ]
    rivals = [*table.rivals("soldiers"), *counted, *loose]
    if rivals and "soldiers" not in table.settled:
        _choose(table, rivals)
    if "soldiers" in table.columns and not table.doubts:
        _read_engines(table)


def _choose(table: Weighing, rivals: list[int]) -> None:
    counts = [at for at in rivals if len(rivals) < 2 or _could_be_counts(table, at)]
    if not counts:  # Each cell is then refused, with its cause.
        table.read("soldiers", Pick((min(rivals, key=lambda at: table.sense(at) != "sure"),)))
        return
    column = _by_evidence(table, counts)
    # Under "Soldiers" there may be words or blanks, and then "Size" is no better for it.
    passed_over = [at for at in rivals if at not in counts and table.sense(at) == "sure"]
    is_weak = column is not None and table.sense(column) in ("weak", "current")
    is_outranked = is_weak and passed_over and column in table.rivals("soldiers")
    if column is None or is_outranked or (not counts[1:] and _looks_like_a_trait(table, column)):
        others = [
            at for at in _unnamed(table, rivals) if not counts[1:] and _could_be_counts(table, at)
        ]
        table.doubt("soldiers", _choices(table, [*counts, *passed_over, *others[:_MOST_OFFERED]]))
        return
    header = table.header(column)
    if not vocabulary.scale(header) and (found := _ROUND_NUMBER.search(header)):
        factor = int(re.sub(r"\D", "", found[0]))
        table.doubt("soldiers", [Pick((column,)), Pick((column,), factor)])
        return
    if table.sense(column) in ("sure", "weak") and (
        followers := [at for at in _unnamed(table, rivals) if _follows(table, at, column)]
    ):
        table.doubt("soldiers", [Pick((at,)) for at in (column, *followers)])
        return
    is_telling = len(rivals) > 1 or vocabulary.scale(header)
    table.read("soldiers", Pick((column,)), say="column-read" if is_telling else "")


def _by_evidence(table: Weighing, counts: Sequence[int]) -> int | None:
    survivors = [at for at in counts if table.sense(at) == "survivors"]
    if survivors:
        is_flag = len(counts) > 1 and all(
            count_in(it) in (0, 1) for it in table.cells(survivors[0])
        )
        return None if is_flag or _disagree(table, survivors) else survivors[0]
    current = [at for at in counts if table.sense(at) == "current"]
    limits = [at for at in counts if table.sense(at) == "full"]
    full = [at for at in counts if at not in (*current, *limits)] or limits[:1]
    if _disagree(table, current) or _disagree(table, full):
        return None
    if current:
        return current[0] if not full or _is_what_is_left(table, current[0], full[0]) else None
    return None if table.sense(full[0]) in ("full", "possible") else full[0]


def _could_be_counts(table: Weighing, column: int) -> bool:
    """Dice, words and shares are no count. An error or a date may be one that went wrong."""
    cells = list(table.cells(column))
    numbers = [it for it in cells if not isinstance(it, bool | str) or amount_in(it) is not None]
    if not cells or 2 * len(numbers) < len(cells) or "%" in table.header(column):
        return False
    numbers_the_rows = list(map(count_in, cells)) == list(range(1, len(cells) + 1))
    return not (
        numbers_the_rows and vocabulary.is_listed(table.header(column), "soldiers", "numbering")
    )


def _unnamed(table: Weighing, rivals: Sequence[int]) -> list[int]:
    """The other columns, whose header says nothing of what they count."""
    return [
        at
        for at in table.spare()
        if at not in rivals
        and table.header(at)
        and not table.field(at)
        and not vocabulary.counts_something_else(table.header(at))
    ]


def _follows(table: Weighing, column: int, soldiers: int) -> bool:
    """Row after row it is most of the count, as what is left after a battle would be."""
    pairs = ((count_in(row.get(column)), count_in(row.get(soldiers))) for row in table.rows)
    is_most = all(part and whole and whole / 2 <= part <= whole for part, whole in pairs)
    return is_most and len(table.rows) > 2 and _disagree(table, (column, soldiers))


def _looks_like_a_trait(table: Weighing, column: int) -> bool:
    """A "Size" of 0 or 3 is more likely a creature's than a unit's."""
    if not vocabulary.is_listed(table.header(column), "soldiers", "traits"):
        return False
    troops = [row for row in table.rows if not _is_engine(table.glossary, _kind_column(table), row)]
    counts = [count for row in troops if (count := count_in(row.get(column))) is not None]
    return bool(counts) and max(counts) <= _LARGEST_TRAIT


def _disagree(table: Weighing, columns: Sequence[int]) -> bool:
    scales = {vocabulary.scale(table.header(at)) for at in columns}
    return len(scales) > 1 or table.disagree(columns, lambda it: amount_in(it) or shown(it))


def _is_what_is_left(table: Weighing, current: int, full: int) -> bool:
    if vocabulary.scale(table.header(current)) != vocabulary.scale(table.header(full)):
        return False
    pairs = ((amount_in(row.get(current)), amount_in(row.get(full))) for row in table.rows)
    return all(
        whole is None or (left is not None and whole / 10 <= left <= whole) for left, whole in pairs
    )


def _choices(table: Weighing, columns: Sequence[int]) -> list[Pick]:
    """Each column; and "Qty" times "Size", where the headers leave room for that."""
    columns = sorted(columns)
    factors = [at for at in columns if table.sense(at) in ("weak", "sure", "possible")]
    pairs = [
        Pick(pair)
        for pair in combinations(factors, 2)
        if len(factors) < 4
        and "weak" in map(table.sense, pair)
        and not any(vocabulary.is_total(table.header(at)) for at in pair)
        and all(count_in(it) for at in pair for it in table.cells(at))
    ]
    return [*(Pick((at,)) for at in columns), *pairs]


def _read_engines(table: Weighing) -> None:
    """Engines are counted in machines, so their own column outweighs that of their crew."""
    soldiers = table.columns["soldiers"]
    others = table.recipes.get("soldiers") or partial(_cell, soldiers)
    for column in table.spare():
        names_one = _is_engine(table.glossary, column, dict(table.row.texts))
        engines = partial(_engines, table.glossary, _kind_column(table), column)
        if (names_one or table.field(column) == "engines") and any(
            count_in(engines(row)) is not None for row in table.rows
        ):
            others = partial(_either, engines, others)
            table.read("soldiers", Pick((column,)), others, say="column-engines")
            table.columns["soldiers"] = soldiers


def _kind_column(table: Weighing) -> int:
    return table.columns.get("type") or table.columns.get("name", 0)


def _is_engine(glossary: Glossary, kind_column: int, row: Cells) -> bool:
    kind = glossary.kind(shown(row.get(kind_column, "")))
    return kind is not None and glossary.rules.types[kind.type].is_engine


def _engines(glossary: Glossary, kind_column: int, column: int, row: Cells) -> Value | None:
    return row.get(column) if _is_engine(glossary, kind_column, row) else None


def _cell(column: int, row: Cells) -> Value | None:
    return row.get(column)


def _either(first: Recipe, second: Recipe, row: Cells) -> Value | None:
    return second(row) if (value := first(row)) is None else value
