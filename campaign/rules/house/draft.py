"""Rules in the making: changes are laid over them, and every problem is noted under its key."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from decimal import Decimal
from difflib import get_close_matches
from typing import NamedTuple

from pydantic import ValidationError

from campaign.base.errors import Refusal
from campaign.base.files import decode_text
from campaign.base.i18n import _
from campaign.base.language import alternatives, listed
from campaign.base.text import excerpt, nearest
from campaign.base.vocabulary import term_key
from campaign.rules.house import upgrade
from campaign.rules.house.bundled import Document, Key, document_of, look_up
from campaign.rules.house.shape import (
    GLOSSARY,
    WORDS,
    Catalogue,
    Flag,
    Id,
    Shape,
    Table,
    Text,
    dotted,
    fixed_keys,
    in_english,
    spellings_of,
    table_of,
)
from campaign.rules.ruleset import FORMAT, Rules, Term
from campaign.rules.terms import find_meaning, means_none, spellings

MAX_ENTRIES = 100
MAX_WORDS = 1000
MAX_PROBLEMS = 50
_SLIP_OF_THE_FINGER = 0.85

_DEFAULT = object()

MAX_BYTES = 1_000_000
# The cost of reading a dotted key grows with the square of its length.
_MAX_DOTS_IN_A_LINE = 1000

Problems = Iterator[tuple[Key, str]]

ATTRIBUTES = ("agility", "smarts", "spirit", "strength", "vigor")


class RulesFile(NamedTuple):
    whole: bool
    """Whether the file replaces the rules, or changes only the keys that it names."""
    given: Document
    format: int = FORMAT
    """The first release did not ask for one, so a file that gives none is in format 1."""


class Draft:
    def __init__(self, rules: Rules, defaults: Rules) -> None:
        self.problems: dict[Key, str] = {}
        self._shape = table_of(Rules)
        self._document = document_of(rules)
        self._defaults = document_of(defaults)
        self._spellings: dict[Key, dict[str, str]] = {
            (name,): spellings(getattr(defaults, name)) | spellings(getattr(rules, name))
            for name in catalogues(rules)
        }
        self._new_entries: dict[Key, str] = {}
        """Each with its id as it was typed, which names it until it is given a name."""
        self._new_words: dict[str, str] = {}

    def set(self, key: str, typed: str) -> None:
        value: object = _DEFAULT if in_english(typed) == "default" else typed
        if value is _DEFAULT and in_english(key) == "all":
            self._document = deepcopy(self._defaults)
            return
        first, *others = key.split(".")[:10]
        if others and in_english(first) == "words":
            # A word may have dots of its own, and in a file "none" is a meaning like any other.
            others, value = [key.partition(".")[2]], _DEFAULT if _takes_away(value) else value
            if value is not _DEFAULT:
                self._new_words[others[0]] = typed
        for word in reversed(others):
            value = {word: value}
        self.amend({first: value})

    def load(self, file: RulesFile) -> None:
        if file.whole:
            self.replace(file.given, file.format)
        else:
            self.amend(file.given)

    def amend(self, given: Document) -> None:
        """Changes the keys given, and no other."""
        self._lay(self._shape, self._document, given, ())

    def replace(self, given: Document, version: int = FORMAT) -> None:
        """Starts over from the defaults. A list or an inner table that is given is all there is.

        What a file in an older format could not hold stays as it was.
        """
        before, self._document = self._document, deepcopy(self._defaults)
        for later in range(version + 1, FORMAT + 1):
            upgrade.copy_new_settings(later, before, self._document)
        if version == 1:
            upgrade.strip_entries(self._document)
        self._spellings = {}
        for typed, value in given.items():
            name = in_english(typed)
            shape = self._shape.fields.get(name)
            if isinstance(shape, Catalogue) and isinstance(value, dict):
                self._document[name] = {}
            elif isinstance(shape, Table) and isinstance(value, dict):
                for inner in map(in_english, value):
                    if isinstance(shape.fields.get(inner), Table):
                        self._document[name][inner] = {}
        self.amend(given)
        if version == 1:
            upgrade.complete_entries(before, self._document)

    def finish(self) -> Rules | None:
        """The rules as far as they could be read. They stand only if there are no `problems`."""
        self._name_new_entries()
        self._complete(self._shape, self._document, ())
        self._resolve_references()
        try:
            rules = Rules.model_validate(self._document)
        except ValidationError:
            if not self.problems:
                raise
            return None
        self.note(contradictions(rules))
        for word, meaning in self._new_words.items():
            try:
                find_meaning(rules, meaning)
            except Refusal as refusal:
                self.note([(("words", excerpt(word)), refusal.message)])
        return rules

    def note(self, problems: Iterable[tuple[Key, str]]) -> None:
        """A key keeps its first problem, of which any later one is a consequence."""
        for key, reason in problems:
            self.problems.setdefault(key, reason)

    def _lay(self, shape: Table | Catalogue, into: Document, given: Document, at: Key) -> None:
        seen: set[str] = set()
        for typed, value in given.items():
            if len(self.problems) > MAX_PROBLEMS:
                return
            key = (*at, excerpt(typed))
            try:
                if isinstance(shape, Table):
                    name = self._field(shape, typed, at)
                    inner, clearable = shape.fields[name], name in shape.clearable
                elif shape is GLOSSARY:
                    name, inner, clearable = _word(into, typed, value), shape.entry, False
                else:
                    name = self._entry(into, typed, at, adding=not _takes_away(value))
                    inner, clearable = shape.entry, True
                key = (*at, name)
                if name in seen:
                    raise Refusal(_("This key is given twice. Keep one."))
                seen.add(name)
                if value is _DEFAULT:
                    self._restore(into, key)
                elif clearable and _takes_away(value):
                    into.pop(name, None)
                else:
                    self._put(inner, into, value, key)
            except Refusal as refusal:
                self.note([(key, refusal.message)])

    def _put(self, shape: Shape, into: Document, value: object, key: Key) -> None:
        if shape is WORDS and not isinstance(value, dict):
            into[key[-1]] = dict.fromkeys(WORDS.fields, Text().read(value))
        elif not isinstance(shape, Table | Catalogue):
            into[key[-1]] = shape.read(value)
        elif isinstance(value, dict):
            self._lay(shape, into.setdefault(key[-1], {}), value, key)
        else:
            inside = shape.fields if isinstance(shape, Table) else into.get(key[-1]) or ["ID"]
            raise Refusal(
                _(
                    "This is a group of keys. Name one of them: {keys}.",
                    keys=alternatives(dotted((*key, name)) for name in inside),
                )
            )

    def _field(self, table: Table, typed: str, at: Key) -> str:
        for name in table.fields:
            if in_english(name) == in_english(typed):
                return name
        known = {it: (*at, name) for name in table.fields for it in spellings_of(name)}
        close = [known[it] for it in nearest(typed, known)]
        misplaced = [it for it in fixed_keys(self._shape) if it[-1] == in_english(typed)]
        if meant := dict.fromkeys(misplaced + close):
            way_out = _("Did you mean {names}?", names=alternatives(map(dotted, meant)))
        else:
            way_out = _("Choose from {names}.", names=alternatives(table.fields))
        raise _no_such_key(way_out)

    def _entry(self, entries: Document, typed: str, at: Key, adding: bool) -> str:
        known = self._spellings.get(at, {})
        name = typed if typed in entries else known.get(term_key(typed)) or Id().read(typed)
        if name in entries:
            return name
        if not adding and look_up(self._defaults, (*at, name)) is None:
            choices = alternatives(nearest(typed, entries) or entries)
            raise _no_such_key(_("Choose from {names}.", names=choices))
        if adding and len(entries) >= MAX_ENTRIES:
            raise Refusal(
                _("A list holds at most {limit} entries. Remove one first.", limit=MAX_ENTRIES)
            )
        if adding and len(at) == 1:
            self._new_entries[*at, name] = Text().read(typed)
        return name

    def _restore(self, into: Document, key: Key) -> None:
        default = look_up(self._defaults, key)
        if default is None:
            into.pop(key[-1], None)
            return
        into[key[-1]] = deepcopy(default)
        # What comes back takes its old place, since ranks are in order.
        order = [*look_up(self._defaults, key[:-1]), *into]
        for name in sorted(into, key=order.index):
            into[name] = into.pop(name)

    def _name_new_entries(self) -> None:
        for key, typed in self._new_entries.items():
            entry = look_up(self._document, key)
            if entry is None:
                continue
            name = entry.get("name")
            title = " ".join(typed.replace("-", " ").replace("_", " ").split())
            if name is None or typed != key[1]:
                usual = look_up(self._defaults, (*key, "name"))
                from_id = dict.fromkeys(WORDS.fields, title[0].upper() + title[1:])
                entry["name"] = (usual or from_id) | (name or {})
            known = self._spellings.get(key[:1], {})
            close = get_close_matches(term_key(typed), known, n=1, cutoff=_SLIP_OF_THE_FINGER)
            if name is None and close and known[close[0]] != key[1]:
                reason = _(
                    "Did you mean {meant}? If this one is new, give {name} too.",
                    meant=dotted((key[0], known[close[0]])),
                    name=dotted((*key, "name")),
                )
                self.note([(key, reason)])

    def _complete(self, shape: Shape, document: Document, at: Key) -> None:
        """Notes what is missing, and stands a default in for it so that the checks can go on."""
        if shape is WORDS:
            if not document and not any(key[: len(at)] == at for key in self.problems):
                self.note([(at, _("This key is missing. Give it a value."))])
            for code in WORDS.fields:
                document.setdefault(code, next(iter(document.values()), at[1]))
        elif isinstance(shape, Catalogue):
            for name, entry in document.items():
                self._complete(shape.entry, entry, (*at, name))
        elif isinstance(shape, Table):
            for name, inner in shape.fields.items():
                key = (*at, name)
                if name in document:
                    self._complete(inner, document[name], key)
                elif name in shape.required or key in self.problems:
                    self.note([(key, _("This key is missing. Give it a value."))])
                    if (default := look_up(self._defaults, key)) is not None:
                        document[name] = default

    def _resolve_references(self) -> None:
        """One entry may refer to another by its name, in either language."""
        holders = [(it, "archetype", "archetypes") for it in self._document["types"].values()]
        holders += [(it, "counters", "manoeuvres") for it in self._document["manoeuvres"].values()]
        for holder, field, table in [(self._document["character"], "rank", "ranks"), *holders]:
            if field in holder and holder[field] not in self._document[table]:
                for name, entry in self._document[table].items():
                    if term_key(holder[field]) in map(term_key, entry.get("name", {}).values()):
                        holder[field] = name


def _word(words: Document, typed: str, value: object) -> str:
    wanted = term_key(typed)
    if found := next((word for word in words if term_key(word) == wanted), None):
        return found
    if value is _DEFAULT:
        raise _no_such_key(_("To see the words: {command}", command="campaign rules show words"))
    if len(words) >= MAX_WORDS:
        raise Refusal(_("A list holds at most {limit} entries. Remove one first.", limit=MAX_WORDS))
    return Text().read(typed)


def _no_such_key(way_out: str) -> Refusal:
    return Refusal(_("There is no such key. {way_out}", way_out=way_out))


def _takes_away(value: object) -> bool:
    return value is _DEFAULT or (isinstance(value, str) and bool(value) and means_none(value))


def parse(content: bytes, name: str) -> RulesFile:
    """`name` is the file's, for the refusals."""
    if len(content) > MAX_BYTES:
        raise Refusal(
            _("{path} is over 1 MB, too large for a rules file. Check its name.", path=name)
        )
    if (text := decode_text(content)) is None:
        raise _not_rules(name)
    given = _toml(re.sub("\r\n?", "\n", text), name)
    version = given.get("format", 1)
    if isinstance(version, int) and version > FORMAT:
        raise Refusal(
            _(
                "{path} is in format {format}, from a newer release. "
                "Upgrade this program to load it.",
                path=name,
                format=excerpt(str(version)),
            )
        )
    older = next((it for it in range(1, FORMAT) if str(it) == str(version)), None)
    if older:
        given.pop("format", None)
    try:
        return RulesFile(Flag().read(given.pop("whole", False)), given, older or FORMAT)
    except Refusal as refusal:
        raise Refusal(f"{name}: whole: {refusal.message}") from refusal


def _toml(text: str, name: str) -> Document:
    lines = text.split("\n")
    if any(line.count(".") > _MAX_DOTS_IN_A_LINE for line in lines):
        raise _not_rules(name)
    try:
        document = tomllib.loads(text, parse_float=Decimal)
        repr(document)  # Fails on a number too long to be written out.
    except tomllib.TOMLDecodeError as error:
        raise _bad_toml(error, lines, name) from error
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise _not_rules(name) from error
    return document


def _bad_toml(error: tomllib.TOMLDecodeError, lines: list[str], name: str) -> Refusal:
    place = re.search(r"at line (\d+), column \d+\)$", str(error))
    line = int(place[1]) if place else len("\n".join(lines).rstrip().split("\n"))
    if re.match("Cannot (overwrite|declare|mutate|redefine)|Duplicate", str(error)):
        way_out = _("This key is given twice. Keep one.")
    else:
        way_out = _(
            'Write key = value, with text between straight quotes ("like this"), decimals '
            "with a point (1.5), and true or false in lower case."
        )
    return Refusal(
        _("{path} is not valid TOML, at line {line}:", path=name, line=str(line)),
        [excerpt(lines[line - 1].strip()), way_out],
    )


def _not_rules(name: str) -> Refusal:
    return Refusal(
        _(
            "{path} is not a rules file, which is plain text in TOML. For one to start from: "
            "campaign rules export rules.toml",
            path=name,
        )
    )


def catalogues(rules: Rules) -> dict[str, Mapping[str, Term]]:
    return {name: terms for name, terms in rules if isinstance(terms, dict) and name != "words"}


def contradictions(rules: Rules) -> Problems:
    for name in ("types", "ranks", "effects"):
        if not getattr(rules, name):
            yield (name,), _("This list cannot be empty. Keep at least one entry.")
    for name, terms in catalogues(rules).items():
        yield from _shared_names(name, terms)
    yield from _ladder(rules)
    yield from _references(rules)
    yield from _effects(rules)
    yield from _casualties(rules)
    for name, archetype in rules.archetypes.items():
        if sorted(archetype.attributes) != sorted(ATTRIBUTES):
            reason = _("Give exactly these: {names}.", names=listed(ATTRIBUTES))
            yield ("archetypes", name, "attributes"), reason


def _shared_names(catalogue: str, terms: Mapping[str, Term]) -> Problems:
    owners = {term_key(term_id): term_id for term_id in terms}
    for term_id, term in terms.items():
        key = (catalogue, term_id, "name")
        for name in (term_id, term.name.en, term.name.pt_br):
            owner = owners.setdefault(term_key(name), term_id)
            if means_none(name):
                yield key, _('"{name}" is the word for having none. Choose another.', name=name)
            elif owner != term_id:
                other = dotted((catalogue, owner))
                yield key, _('"{name}" also names {key}. Choose another.', name=name, key=other)


def _ladder(rules: Rules) -> Problems:
    untrained = [name for name, it in rules.qualities.items() if it.untrained]
    if not untrained:
        yield (
            ("qualities", "*", "untrained"),
            _("No quality is for the untrained. Give one of them untrained = true."),
        )
    for name in untrained[1:]:
        first = dotted(("qualities", untrained[0]))
        yield (
            ("qualities", name, "untrained"),
            _("{key} is already for the untrained. Keep one.", key=first),
        )
    starts: dict[int, str] = {}
    for name, quality in rules.qualities.items():
        if not quality.untrained and starts.setdefault(quality.missions, name) != name:
            yield (
                ("qualities", name, "missions"),
                _(
                    "{key} also starts at {count}. Give each quality a count of its own.",
                    key=dotted(("qualities", starts[quality.missions])),
                    count=quality.missions,
                ),
            )
    if 0 not in starts:
        yield (
            ("qualities", starts[min(starts)] if starts else "*", "missions"),
            _("There is a gap: no quality is for a unit with 0 missions. Start the lowest at 0."),
        )


def _references(rules: Rules) -> Problems:
    if rules.ranks and rules.character.rank not in rules.ranks:
        missing = _('There is no rank "{name}".', name=rules.character.rank)
        choices = _("Choose from {names}.", names=alternatives(rules.ranks))
        yield ("character", "rank"), f"{missing} {choices}"
    for name, troop in rules.types.items():
        if troop.archetype and troop.archetype not in rules.archetypes:
            missing = _('There is no archetype "{name}".', name=troop.archetype)
            choices = _("Choose from {names}.", names=alternatives([*rules.archetypes, "none"]))
            yield ("types", name, "archetype"), f"{missing} {choices}"
    for name, manoeuvre in rules.manoeuvres.items():
        if manoeuvre.counters and manoeuvre.counters not in rules.manoeuvres:
            missing = _('There is no manoeuvre "{name}".', name=manoeuvre.counters)
            choices = _("Choose from {names}.", names=alternatives([*rules.manoeuvres, "none"]))
            yield ("manoeuvres", name, "counters"), f"{missing} {choices}"


def _effects(rules: Rules) -> Problems:
    starts: dict[int, str] = {}
    for name, effect in rules.effects.items():
        if starts.setdefault(effect.roll, name) != name:
            reason = _(
                "{key} also starts at {count}. Give each effect a roll of its own.",
                key=dotted(("effects", starts[effect.roll])),
                count=effect.roll,
            )
            yield ("effects", name, "roll"), reason
        if effect.affects in ("tokens_back", "tokens_taken") and effect.amount < 0:
            yield ("effects", name, "amount"), _("This is a number of tokens. Give 0 or more.")


def _casualties(rules: Rules) -> Problems:
    for fate, wounded in rules.casualties.wounded_percent.items():
        if wounded + rules.casualties.captured_percent[fate] > 100:
            reason = _(
                "With {key}, this is over 100%. Lower one of them.",
                key=dotted(("casualties", "captured_percent", fate)),
            )
            yield ("casualties", "wounded_percent", fate), reason
