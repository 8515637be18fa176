"""Choosing each field's column by the GM's answers, the headers and the cells, or doubting."""

from collections.abc import Callable, Sequence

from campaign.records.fields import EVERY_FIELD
from campaign.records.sheets import LONG_TEXTS
from campaign.sheets import other_columns, vocabulary
from campaign.sheets.answers import Answers, Pick
from campaign.sheets.cells import Value, shown
from campaign.sheets.numbers import count_in
from campaign.sheets.soldiers import choose_soldiers
from campaign.sheets.weighing import Weighing
from campaign.text import fold
from campaign.vocabulary import words_of


def choose_columns(table: Weighing, answers: Answers) -> None:
    for field, (pick, is_remembered) in answers.for_table(table.row).items():
        say = "column-remembered" if pick.columns else "column-unread"
        table.read(field, pick, say=say if is_remembered else "")
    _choose_army(table)
    if table.row.kind == "unit":
        other_columns.read_status(table)
        counted = _counts_among_names(table)
        _choose_type(table)
        _choose_name(table)
        choose_soldiers(table, counted)
    for field in table.row.rivals:
        _choose(table, field, table.rivals(field))
    if table.row.kind == "unit":
        other_columns.read_by_cells(table)
    if "id" in table.columns:  # Our own formula, which is not somebody's column.
        _choose(table, "upkeep", [at for at in table.spare() if table.field(at) == "upkeep"])


def _choose(table: Weighing, field: str, rivals: Sequence[int]) -> None:
    """Of the columns that hold such values, the fullest, unless two of them disagree."""
    read = _reader(table, field)
    rivals = [at for at in rivals if not _is_belied(table, field, at)]
    if len(rivals) > 1 and field in (*LONG_TEXTS, "power", "id"):
        # Either would do, so only the very same header twice is worth a question.
        first = words_of(table.header(rivals[0]))
        rivals = [at for at in rivals if words_of(table.header(at)) == first]
    if len(rivals) < 2:
        if rivals:
            table.read(field, Pick((rivals[0],)))
        return
    fits = {at: sum(read(it) is not None for it in table.cells(at)) for at in rivals}
    fitting = [at for at in rivals if fits[at]]
    if table.disagree(fitting, read):
        table.doubt(field, [Pick((at,)) for at in fitting])
    else:
        table.read(field, Pick((max(rivals, key=fits.__getitem__),)), say="column-read")


def _reader(table: Weighing, field: str) -> Callable[[Value], object]:
    """Gives None for a cell that cannot be the field's."""
    glossary = table.glossary
    holds = EVERY_FIELD[field].holds if field in EVERY_FIELD else ""
    readers: dict[str, Callable[[str], object]] = {
        "type": lambda it: (kind := glossary.kind(it)) and kind.type,
        "ranged": glossary.training,
        "quality": glossary.quality,
        "rank": glossary.rank,
    }
    read = readers.get(field, vocabulary.truth if holds == "flag" else fold)
    return count_in if holds == "count" else lambda value: read(shown(value))


def _is_belied(table: Weighing, field: str, column: int) -> bool:
    """A "Level" of 3 is no quality, and a "Status" of "on leave" is no hero's state."""
    known = EVERY_FIELD.get(field)
    if known and known.choices and "id" not in table.row.rivals:
        choices = [vocabulary.choice(known, shown(it)) for it in table.cells(column)]
        return bool(choices) and not any(choices)
    if table.sense(column) != "weak" or field not in ("type", "ranged", "quality", "missions"):
        return False
    texts = [shown(it) for it in table.cells(column)]
    if field == "quality" and other_columns.is_everyday(table, column):
        return bool(texts)
    if field == "missions":
        return bool(texts) and all(count_in(it) is None for it in texts)
    return bool(texts) and not any(letter.isalpha() for it in texts for letter in it)


def _choose_army(table: Weighing) -> None:
    rivals = table.rivals("army")
    filled = [at for at in rivals if len(rivals) < 2 or any(table.cells(at))]
    _choose(
        table, "army", [at for at in filled if table.sense(at) == "sure"] or filled or rivals[:1]
    )


def _counts_among_names(table: Weighing) -> list[int]:
    """A column of numbers under "Troops" is a count. So is one under "Units", beside the names."""
    names = table.rivals("name")
    may_be_names = len(names) < 2 and "soldiers" in table.row.rivals
    return [
        at
        for at in names
        if vocabulary.is_listed(table.header(at), "soldiers", "counted")
        and (table.sense(at) == "weak" or not may_be_names)
        and _is_numbers(table, at)
    ]


def _choose_type(table: Weighing) -> None:
    if "type" in table.settled:
        return
    rivals = [at for at in table.rivals("type") if not _is_belied(table, "type", at)]
    names = [at for at in table.rivals("name") if not _is_numbers(table, at)]
    if not rivals and len({words_of(table.header(at)) for at in names}) > 1:
        # Of "Name" and "Troop", one is the type.
        column = max(names[::-1], key=lambda at: _count_types(table, at))
        table.read("type", Pick((column,)), say="column-read")
    elif rivals and (joined := _halves_of_a_type(table, rivals)):
        if len(joined) > 1:
            table.doubt("type", [Pick(it) for it in joined])
        else:
            table.read("type", Pick(joined[0]), say="column-read")
    else:
        _choose(table, "type", rivals)


def _halves_of_a_type(table: Weighing, rivals: Sequence[int]) -> list[tuple[int, int]]:
    """The pairs of columns that make a type together, as `Infantry` and `Heavy` do."""
    first, glossary = rivals[0], table.glossary
    partial = {it for it in set(map(shown, table.cells(first))) if not glossary.standard_kind(it)}
    rows = [row for row in table.rows if shown(row.get(first, "")) in partial] if partial else []
    named = {at for it, columns in table.row.rivals.items() if it != "type" for at in columns}
    return [
        (first, other)
        for other in (table.spare() if rows else ())
        if other != first
        and other not in named
        and not vocabulary.listed_words(table.header(other), "columns", "unrelated")
        and any(
            glossary.standard_kind(f"{own} {half}") and not glossary.standard_kind(half)
            for own, half in {(shown(it[first]), shown(it[other])) for it in rows if other in it}
        )
    ]


def _choose_name(table: Weighing) -> None:
    counted = _counts_among_names(table)
    rivals = [at for at in table.rivals("name") if at not in counted]
    if len(rivals) > 1:
        weak = [at for at in rivals if table.sense(at) == "weak"]
        # "Name" alone may be a commander's, so it outweighs nothing.
        is_sure = any(
            at not in weak and fold(table.header(at)) not in ("name", "nome") for at in rivals
        )
        rivals = [
            at
            for at in rivals
            if at not in weak or not (is_sure or _is_numbers(table, at) or _repeats(table, at))
        ] or rivals
    _choose(table, "name", rivals)
    table.settled.add("name")


def _is_numbers(table: Weighing, column: int) -> bool:
    cells = table.cells(column)
    return count_in(next(cells, None)) is not None and all(count_in(it) is not None for it in cells)


def _repeats(table: Weighing, column: int) -> bool:
    """It groups the units, since two of one army have the same value in it."""
    army = table.columns.get("army", 0)
    names = [(row.get(army), fold(shown(row[column]))) for row in table.rows if column in row]
    return len(set(names)) < len(names)


def _count_types(table: Weighing, column: int) -> int:
    return sum(table.glossary.kind(shown(it)) is not None for it in table.cells(column))
