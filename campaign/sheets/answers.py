"""The GM's word on which column a field is in: typed with --column, or remembered."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from campaign.counts import parse_whole
from campaign.errors import Refusal
from campaign.i18n import _, alternatives, pgettext
from campaign.records.doubts import ColumnAnswer, ReadOptions
from campaign.records.sheets import FIELDS, column_letters
from campaign.rules.terms import means_none
from campaign.sheets import vocabulary
from campaign.sheets.cells import MAX_COLUMNS, Cells, shown
from campaign.sheets.headers import READ, HeaderRow
from campaign.sheets.numbers import count_in
from campaign.text import excerpt, fold
from campaign.vocabulary import words_of
from campaign.wording.fields import field_label

_ANSWERABLE = set().union(*READ.values()) - {"id", "purse"}
# The fields that may be made from several columns, with the sign that is typed between them.
SIGNS = {"soldiers": "*", "type": "+"}


class Pick(NamedTuple):
    """The columns that a field is read from. With none, it is not read."""

    columns: tuple[int, ...]
    factor: int | None = None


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
    header = vocabulary.header(name)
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
