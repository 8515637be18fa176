"""Columns whose header names no field, but whose cells give a training, a quality or a fate."""

from collections.abc import Callable, Mapping
from functools import partial

from campaign.rules.glossary import Glossary
from campaign.sheets import vocabulary
from campaign.sheets.answers import Pick
from campaign.sheets.cells import Cells, Value, shown
from campaign.sheets.numbers import count_in
from campaign.sheets.weighing import Weighing
from campaign.yes_no import read_yes_no

FALLEN = "fallen"
"""Stands in a row's cells as a field would, with the words that say that the unit is no more."""


def read_status(table: Weighing) -> None:
    for column in table.spare():
        header = table.header(column)
        if table.field(column) == "state":
            recipe = partial(_status, column)
        elif vocabulary.says_fallen(header):
            recipe = partial(_ticked, column, header)
        elif vocabulary.is_listed(header, "fallen", "standing"):
            recipe = partial(_denied, column, header)
        else:
            continue
        if any(map(recipe, table.rows)):
            table.read(FALLEN, Pick((column,)), recipe)
            # What a fallen unit has left is no evidence of what a column means.
            table.rows = [row for row in table.rows if not recipe(row)] or table.rows
            return


def read_by_cells(table: Weighing) -> None:
    for attempt in (_read_ticks, _read_weapons, _read_terms):
        attempt(table, _candidates(table))


def _candidates(table: Weighing) -> list[int]:
    return [
        at
        for at in table.spare()
        if not vocabulary.listed_words(table.header(at), "columns", "unrelated")
        and next(table.cells(at), None) is not None
    ]


def _read_ticks(table: Weighing, columns: list[int]) -> None:
    """`Archer?`, with yes or no below it."""
    ticks = {
        at: table.header(at)
        for at in columns
        if (training := table.glossary.training(table.header(at)))
        and training.ranged
        and _holds_ticks(table, at)
    }
    if ticks and "ranged" not in table.settled:
        table.read("ranged", Pick(tuple(ticks)), partial(_headers_ticked, ticks), "column-read")


def _holds_ticks(table: Weighing, column: int) -> bool:
    """Numbers alone count the archers, unless they are all 1 or 0."""
    texts = set(map(shown, table.cells(column)))
    are_ticks = all(vocabulary.truth(it) is not None for it in texts)
    return are_ticks or any(count_in(it) is None for it in texts)


def _read_weapons(table: Weighing, columns: list[int]) -> None:
    weapons = tuple(
        at for at in columns if vocabulary.is_listed(table.header(at), "columns", "weapon")
    )
    recipe = partial(_training_for, table.glossary, weapons)
    if weapons and "ranged" not in table.settled and any(map(recipe, table.rows)):
        table.read("ranged", Pick(weapons), recipe, "column-read")


def _read_terms(table: Weighing, columns: list[int]) -> None:
    """Whatever its header, a column of nothing but trainings, or qualities, is that."""
    glossary = table.glossary
    readers = {"ranged": lambda it: (found := glossary.training(it)) and found.ranged}
    for field, read in (readers | {"quality": glossary.quality}).items():
        found = [at for at in columns if all(read(shown(it)) for it in table.cells(at))]
        if field in table.settled:
            continue
        if not found and (nearly := [at for at in columns if _is_nearly(table, at, read)]):
            table.doubt(field, [*(Pick((at,)) for at in nearly), Pick(())])
        telling = [at for at in found if not is_everyday(table, at)]
        if len(telling) == 1:
            table.read(field, Pick((telling[0],)), say="column-read")
        elif telling or any(_would_change_a_unit(table, at) for at in found):
            table.doubt(field, [*(Pick((at,)) for at in telling or found), Pick(())])


def _is_nearly(table: Weighing, column: int, read: Callable[[str], object]) -> bool:
    """Whether it would be read but for one unknown word, or a few among many known ones."""
    texts = set(map(shown, table.cells(column)))
    known = {it for it in texts if read(it)}
    is_telling = any(not vocabulary.is_listed(it, "columns", "everyday") for it in known)
    return is_telling and column not in table.taken and 2 * len(known) >= len(texts)


def is_everyday(table: Weighing, column: int) -> bool:
    """Words such as "Normal" or "Green" name a quality, but may be about anything."""
    return all(vocabulary.is_listed(shown(it), "columns", "everyday") for it in table.cells(column))


def _would_change_a_unit(table: Weighing, column: int) -> bool:
    """Beside a count of missions, a quality matters only where it says "untrained"."""
    qualities, missions = table.glossary.rules.qualities, table.columns.get("missions", 0)
    return any(
        missions not in row or qualities[quality].untrained
        for row in table.rows
        if (quality := table.glossary.quality(shown(row.get(column, ""))))
    )


def _status(column: int, row: Cells) -> str | None:
    text = shown(row.get(column, ""))
    return text if vocabulary.says_fallen(text, as_status=True) else None


def _ticked(column: int, header: str, row: Cells) -> str | None:
    """A number under "Dead" counts soldiers, and is no yes."""
    value = row.get(column, "")
    return header if count_in(value) is None and vocabulary.truth(shown(value)) else None


def _denied(column: int, header: str, row: Cells) -> str | None:
    value = row.get(column, "")
    is_no = count_in(value) is None and read_yes_no(shown(value)) is False
    return f"{header} {shown(value)}" if is_no else None


def _headers_ticked(headers: Mapping[int, str], row: Cells) -> Value | None:
    """Two that are ticked, or any other word, may be no training. The GM is then asked."""
    cells = {header: shown(row.get(at, "")) for at, header in headers.items()}
    truths = ((header, text, vocabulary.truth(text)) for header, text in cells.items())
    ticked = [header if truth else text for header, text, truth in truths if truth is not False]
    return " + ".join(ticked) or None


def _training_for(glossary: Glossary, columns: tuple[int, ...], row: Cells) -> Value | None:
    """A bow or a sling gives its training, and a sword none. A crossbow is left to the GM."""
    text = " ".join(shown(row[at]) for at in columns if at in row)
    if (whole := glossary.training(text)) is not None:
        return whole.ranged
    others = vocabulary.listed_words(text, "columns", "shooting")
    if others or not vocabulary.listed_words(text, "columns", "bows"):
        return others[0] if others else None
    return glossary.training_among(text) or text
