"""Choosing each field's column by the GM's answers, the headers and the cells, or doubting."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import combinations

from campaign.base.language import fold
from campaign.base.text import read_yes_no
from campaign.base.vocabulary import words_of
from campaign.members.records import EVERY_FIELD
from campaign.rules.terms import Glossary
from campaign.sheets import vocabulary
from campaign.sheets.cells import Cells, Value, shown
from campaign.sheets.reading.rows import FALLEN, Recipe
from campaign.sheets.reading.weighing import Answers, Pick, Weighing
from campaign.sheets.records import LONG_TEXTS
from campaign.sheets.vocabulary import amount_in, count_in, worth_of

# "(of 100)", "(1 = 10)", "100s": it may say that each counts for so many.
_ROUND_NUMBER = re.compile(r"(?<![\d.,])1(?:0|00|[.,]?000)(?!\d)")
_LARGEST_TRAIT = 12
_MOST_OFFERED = 8


def choose_columns(table: Weighing, answers: Answers) -> None:
    for field, (pick, is_remembered) in answers.for_table(table.row).items():
        say = "column-remembered" if pick.columns else "column-unread"
        table.read(field, pick, say=say if is_remembered else "")
    _choose_army(table)
    if table.row.kind == "unit":
        read_status(table)
        counted = _counts_among_names(table)
        _choose_type(table)
        _choose_name(table)
        choose_soldiers(table, counted)
    elif table.row.kind == "hero":
        _read_players(table)
        _read_arcane_skills(table)
    for field in table.row.rivals:
        _choose(table, field, table.rivals(field))
    if table.row.kind == "unit":
        read_by_cells(table)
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
    if field == "quality" and is_everyday(table, column):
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
    first = min(table.row.texts) - 1
    texts = [shown(it) for it in table.cells(first)] if "name" not in table.settled else []
    if texts and all(any(map(str.isalpha, it)) for it in texts) and not _repeats(table, first):
        table.read("name", Pick((first,)), say="column-read")  # The corner is often left empty.
    table.settled.add("name")


def _read_players(table: Weighing) -> None:
    """Under "Player" there may be the players' names, and not only yes or no."""
    for column in table.rivals("player")[:1] if not table.rivals("played_by") else ():
        if any(vocabulary.truth(shown(it)) is None for it in table.cells(column)):
            table.read("player", Pick((column,)), partial(_is_played, column))
            table.read("played_by", Pick((column,)), partial(_player_name, column), "column-read")


def _is_played(column: int, row: Cells) -> str:
    is_played = _player_name(column, row) or vocabulary.truth(shown(row.get(column, "")))
    return "yes" if is_played else "no"


def _player_name(column: int, row: Cells) -> str | None:
    text = shown(row.get(column, ""))
    is_name = vocabulary.truth(text) is None and not vocabulary.is_listed(text, "no_player")
    return text if is_name else None


def _read_arcane_skills(table: Weighing) -> None:
    """With a column for each, a hero has the best of them."""
    if len(columns := tuple(table.rivals("arcane"))) > 1:
        table.read("arcane", Pick(columns), partial(_best_die, columns), "column-read")


def _best_die(columns: Sequence[int], row: Cells) -> str | None:
    dice = (shown(row.get(at, "")) for at in columns)
    return max((it for it in dice if not vocabulary.is_nothing(it)), key=worth_of, default=None)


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


def choose_soldiers(table: Weighing, counted: Sequence[int]) -> None:
    """`counted` are further rivals, whose header would do for the units' names too."""
    loose = [
        at
        for at in table.spare()
        if table.sense(at) in ("full", "possible") and _could_be_counts(table, at)
    ]
    rivals = [*table.rivals("soldiers"), *counted, *loose]
    if rivals and "soldiers" not in table.settled:
        _choose_soldiers(table, rivals)
    elif "soldiers" not in table.settled and "type" in table.columns:
        # "No." may count the soldiers, or number the regiments.
        numbers = [
            at
            for at in table.spare()
            if vocabulary.is_listed(table.header(at), "counting", "words")
        ]
        if picks := [Pick((at,)) for at in numbers if _could_be_counts(table, at)]:
            table.doubt("soldiers", [*picks, Pick(())])
    if "soldiers" in table.columns and not table.doubts:
        _read_engines(table)


def _choose_soldiers(table: Weighing, rivals: list[int]) -> None:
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
