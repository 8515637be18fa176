"""A table with a column for each troop type, or for each army, as a table with a row per unit."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from campaign.rules.own_words import sounds_like_troops
from campaign.rules.terms import Glossary
from campaign.sheets import vocabulary
from campaign.sheets.cells import MAX_COLUMNS, Cells, Place, Sheet, Value, check_rows, shown
from campaign.sheets.vocabulary import count_in

_ROWS_TO_TRY = 20
_HEADERS = {"army": "Army", "name": "Unit", "type": "Type", "soldiers": "Soldiers"}
_SAME_FOR_A_ROW = {"faction": "Faction", "quality": "Quality", "missions": "Missions"}
_LARGEST_STATISTIC = 20


def by_type(sheet: Sheet, glossary: Glossary) -> Sheet | None:
    """None unless its headers name troop types, above counts."""
    for number, headers in islice(sorted(sheet.rows.items()), _ROWS_TO_TRY):
        if _fields(headers).keys() & {"type", "soldiers"}:
            return None
        named = [at for at, it in headers.items() if _names_troops(glossary, it)]
        rows = dict(_body(sheet, number, named)) if named else {}
        counted = [at for at in named if _holds_counts(rows, at)]
        largest = max(
            (count_in(it.get(at)) or 0 for it in rows.values() for at in counted), default=0
        )
        # A table of the types' statistics has this shape too, with small numbers.
        is_roster = (
            largest if "army" in _fields(headers) else counted[1:] and largest > _LARGEST_STATISTIC
        )
        if is_roster and not _is_titled_otherwise(sheet, number):
            if _fields({at: it[min(it)] for at, it in rows.items()}).keys() & {"type", "soldiers"}:
                return None  # The headers run down its side, and these are the names of units.
            return _row_per_unit(sheet, number, rows, _with_neighbours(headers, rows, counted))
    return None


def by_army(sheet: Sheet, glossary: Glossary) -> Sheet | None:
    """None unless its first column names troop types, and its headers could name armies."""
    body = {at: it for at, it in sheet.rows.items() if len(it) > 1}
    if not body or len(body) > MAX_COLUMNS:
        return None
    top, corner = min(body), min(min(it) for it in body.values())
    armies = {at for at, it in body[top].items() if at != corner and not _is_no_army(shown(it))}
    counts = (count_in(row.get(it)) or 0 for at, row in body.items() if at != top for it in armies)
    if max(counts, default=0) <= _LARGEST_STATISTIC or _is_titled_otherwise(sheet, top):
        return None
    body[top] = body[top] | {corner: _HEADERS["army"]}
    return by_type(Sheet(sheet.name, body, is_text=sheet.is_text).transposed(), glossary)


def _is_titled_otherwise(sheet: Sheet, header: int) -> bool:
    """Whether the line above the headers says that these are prices, or losses."""
    above = [at for at in sheet.rows if header - 3 < at < header]
    titles = [shown(it) for at in above for it in sheet.rows[at].values()]
    return any(vocabulary.listed_words(it, "no_roster") for it in titles)


def _is_no_army(text: str) -> bool:
    """It heads a value, a statistic, losses or a date."""
    header = vocabulary.read_header(text)
    is_other = vocabulary.is_legend(text) or vocabulary.counts_something_else(text)
    is_other |= any(vocabulary.begins_with(text, it) for it in ("no_roster", "occasions"))
    return bool(header or is_other or count_in(text) is not None)


def _is_no_unit(label: Value) -> bool:
    """Of a row. An army may well be called "The Lost Legion", so the whole label must say so."""
    text = shown(label)
    is_other = len(text.split()) < 2 and _is_no_army(text) and not text.isdigit()
    is_other |= any(vocabulary.begins_with(text, it) for it in ("no_roster", "occasions"))
    return is_other or vocabulary.is_bare_total(text, ())


def _fields(headers: Cells) -> dict[str, int]:
    """The first column of each field that the headers name."""
    texts = ((shown(it), at) for at, it in sorted(headers.items(), reverse=True))
    read = ((vocabulary.read_header(it), at) for it, at in texts if not vocabulary.is_total(it))
    return {header.field: at for header, at in read if header}


def _names_troops(glossary: Glossary, header: Value) -> bool:
    text = shown(header)
    is_other = vocabulary.counts_something_else(text) or vocabulary.is_total(text)
    return not is_other and not text[:1].isdigit() and sounds_like_troops(glossary, text)


def _body(sheet: Sheet, header: int, columns: Sequence[int]) -> Iterator[tuple[int, Cells]]:
    """The rows below the headers, up to those of another table."""
    previous = header
    for number, cells in sorted(sheet.rows.items()):
        if number > header:
            texts = [shown(cells[at]) for at in columns if at in cells]
            are_words = all(it[:1].isalpha() and not vocabulary.is_nothing(it) for it in texts)
            if texts and are_words and (number > previous + 1 or len(texts) == len(columns)):
                return
            yield number, cells
            previous = number if len(cells) > 1 else previous


def _holds_counts(rows: dict[int, Cells], column: int) -> bool:
    """One is enough, so that a bad cell beside it is refused and not passed over."""
    cells = [it[column] for it in rows.values() if not _is_blank(it.get(column, ""))]
    return any(count_in(it) is not None for it in cells) or not cells


def _is_blank(value: Value) -> bool:
    return isinstance(value, str) and vocabulary.is_nothing(value)


def _with_neighbours(headers: Cells, rows: dict[int, Cells], counted: list[int]) -> list[int]:
    """A column of counts beside those of the types may be a type that we have no word for."""

    def may_be_troops(column: int) -> bool:
        text = shown(headers.get(column, ""))
        is_other = _is_no_army(text) or vocabulary.is_total(text)
        is_other |= vocabulary.is_listed(text, "no_troops")
        cells = (it[column] for it in rows.values() if not _is_blank(it.get(column, "")))
        return column in counted or (not is_other and None not in map(count_in, cells))

    before = takewhile(may_be_troops, range(counted[0], min(headers), -1))
    after = takewhile(may_be_troops, range(counted[-1], max(headers) + 1))
    return sorted({*before, *filter(may_be_troops, range(counted[0], counted[-1])), *after})


def _labels(headers: Cells, rows: dict[int, Cells], types: Sequence[int]) -> dict[str, int]:
    """The columns that say whose the counts are, and how good."""
    fields = {name: at for name, at in _fields(headers).items() if at not in types}
    first = min(min(it) for it in rows.values())
    # Where nothing else names the army, "State" is a country and not a unit's condition.
    others = [
        fields.pop(it) for it in ("faction", "state") if it in fields and "army" not in fields
    ]
    if "army" not in fields and (others or first not in (*types, *fields.values())):
        fields["army"] = others[0] if others else first
    return {name: at for name, at in fields.items() if name in (*_HEADERS, *_SAME_FOR_A_ROW)}


def _row_per_unit(sheet: Sheet, header: int, rows: dict[int, Cells], types: list[int]) -> Sheet:
    headers = sheet.rows[header]
    labels = _labels(headers, rows, types) if rows else {}
    columns = {name: at for at, name in enumerate((*labels, "type", "soldiers"), 1)}
    places: dict[int, Place] = {}
    found = Sheet(
        sheet.name,
        is_text=sheet.is_text,
        titles_are_armies=sheet.titles_are_armies,
        turned=sheet.turned,
        places=places,
    )

    def add(place: Place, cells: Cells) -> int:
        check_rows(number := len(places) + 1)
        places[number], found.rows[number] = place, cells
        return number

    for number, cells in sorted(sheet.rows.items()):
        said = {name: cells[at] for name, at in labels.items() if at in cells}
        if number == header:
            add(
                (number, min(cells)),
                {columns[it]: (_HEADERS | _SAME_FOR_A_ROW)[it] for it in columns},
            )
            for at in sorted(headers.keys() - {*types, *labels.values()}):
                found.unread[add((number, at), {})] = shown(headers[at])
        elif len(cells) == 1 and (number < header or "army" not in labels):
            add((number, min(cells)), {1: cells[min(cells)]})
        elif number not in rows or any(_is_no_unit(said[it]) for it in said.keys() & _HEADERS):
            found.asides[add((number, min(cells)), {})] = shown(cells[min(cells)])
        else:
            for at in types:
                if not _is_blank(count := cells.get(at, "")) and count_in(count) != 0:
                    unit = said | {"type": headers[at], "soldiers": count}
                    if "name" in said:
                        unit["name"] = f"{shown(said['name'])}: {shown(headers[at])}"
                    row = add((number, at), {columns[name]: it for name, it in unit.items()})
                    if sheet.struck & {(number, it) for it in (at, *labels.values())}:
                        found.struck.add((row, columns.get("name") or columns["type"]))
    return found
