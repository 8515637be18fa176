"""Which keys the rules have, how people type them, and what each may hold."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin

from campaign.base.counts import parse_whole
from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.language import alternatives, fold
from campaign.base.text import clean_name, excerpt, read_yes_no
from campaign.rules.house.bundled import Key
from campaign.rules.ruleset import Section, Trait, Words
from campaign.rules.terms import means_none

_FROM_PORTUGUESE = {
    "tudo": "all",
    "padrao": "default",
    "marcadores": "tokens",
    "dados": "dice",
    "personagem": "character",
    "batalha": "battle",
    "herois": "heroes",
    "moral": "morale",
    "desfecho": "aftermath",
    "tipos": "types",
    "treinos": "ranged",
    "qualidades": "qualities",
    "estagios": "ranks",
    "condicoes": "conditions",
    "arquetipos": "archetypes",
    "ajustes": "settings",
    "nome": "name",
    "pt": "pt_br",
    "valor": "value",
    "custo": "cost",
    "arquetipo": "archetype",
    "equipamento": "gear",
    "missoes": "missions",
    "percentual": "percent",
    "estagio": "rank",
    "grupo": "group",
    "batalha_do_inimigo": "enemy_battle",
    "benes": "bennies",
    "baixas": "losses",
    "recuperacao": "recovery",
    "ambos_falham": "both_fail",
    "pior": "worse",
    "empate": "draw",
    "continuar": "fight_on",
    "oposta": "opposed",
    "suporte": "support",
    "lideranca": "leading",
    "cura": "healing",
    "feridos": "casualties",
    "cofre": "treasury",
    "cerco": "siege",
    "efeitos": "effects",
    "manobras": "manoeuvres",
    "maneuvers": "manoeuvres",
    "guerra": "war",
    "palavras": "words",
    "ligado": "enabled",
    "moeda": "coin",
    "etiquetas": "tags",
    "dado": "die",
    "poder": "power",
    "rolagem": "roll",
    "afeta": "affects",
    "quanto": "amount",
    "exige": "needs",
    "sucesso": "success",
    "com_ampliacao": "with_raise",
    "anula": "counters",
    "risco": "risk",
    "moral_do_inimigo": "enemy_morale",
}
_TAGS = {
    "cavalaria": "cavalry",
    "infantaria": "infantry",
    **dict.fromkeys(("leve", "ligeira", "ligeiro"), "light"),
    **dict.fromkeys(("engines", "maquina", "maquinas"), "engine"),
    **dict.fromkeys(("atirador", "atiradores"), "ranged"),
}

MAX_ID = 60
MAX_TAGS = 20

_WITH_CENTS = re.compile(r"\+?([0-9][0-9., ]*)?([.,])([0-9]{1,2})")


def in_english(word: str) -> str:
    """The one form in which a word of a key, or a keyword, is compared."""
    plain = re.sub(r"[ -]", "_", fold(word))
    return _FROM_PORTUGUESE.get(plain, plain)


def tag_in_english(tag: str) -> str:
    return _TAGS.get(tag, tag)


def spellings_of(word: str) -> list[str]:
    return [word, *(other for other, english in _FROM_PORTUGUESE.items() if english == word)]


def dotted(key: Key) -> str:
    return ".".join(key)


@immutable()
class Whole:
    """`unit` is what may be typed beside the number: the d of `d8`, the % of `25%`."""

    lowest: int
    highest: int
    unit: str = ""

    def read(self, value: object) -> int:
        count = parse_whole(str(value).lower().strip(self.unit))
        # TOML's 1.000 is one, and a Brazilian's is a thousand.
        ambiguous = isinstance(value, Decimal) and value != count
        if count is None or ambiguous or not self.lowest <= count <= self.highest:
            wanted = _("a whole number from {lowest} to {highest}", **vars(self))
            raise will_not_do(value, wanted)
        return count


@immutable()
class Amount:
    lowest: int
    highest: int

    def read(self, value: object) -> Decimal:
        amount = _parse_amount(str(value).strip())
        ambiguous = isinstance(value, Decimal) and value != amount
        if amount is None or ambiguous or not self.lowest <= amount <= self.highest:
            wanted = _(
                "a number from {lowest} to {highest}, with at most two decimal places",
                lowest=self.lowest,
                highest=str(self.highest),
            )
            raise will_not_do(value, wanted)
        return Decimal(f"{amount.normalize():f}")


@immutable()
class Flag:
    def read(self, value: object) -> bool:
        if (flag := read_yes_no(str(value))) is None:
            raise will_not_do(value, _("true or false"))
        return flag


@immutable()
class OneOf:
    choices: tuple[str | int, ...]

    def read(self, value: object) -> str | int:
        for choice in self.choices:
            if in_english(str(value)) == in_english(str(choice)):
                return choice
        raise will_not_do(value, alternatives(f'"{choice}"' for choice in self.choices))


@immutable()
class Die:
    def read(self, value: object) -> str:
        return str(Trait.parse(written(value)))


@immutable()
class Text:
    def read(self, value: object) -> str:
        if not isinstance(value, str):
            raise will_not_do(value, _("a text between quotes"))
        return clean_name(value)


@immutable()
class Id:
    def read(self, value: object) -> str:
        """`Elefante de Guerra` is `elefante-de-guerra`."""
        made = re.sub(r"[\W_]+", "-", fold(Text().read(value))).strip("-")
        if not made or not made.isascii() or len(made) > MAX_ID:
            wanted = _(
                'an id of up to {limit} letters (a-z) and digits, such as "war-elephant"',
                limit=MAX_ID,
            )
            raise will_not_do(value, wanted)
        return made


@immutable()
class Tags:
    def read(self, value: object) -> tuple[str, ...]:
        """A TOML list, or words with commas or spaces between them."""
        words = re.findall(r"[^\s,;]+", value) if isinstance(value, str) else value
        if not isinstance(words, list) or len(words) > MAX_TAGS:
            wanted = _('up to {limit} tags, such as "cavalry, light"', limit=MAX_TAGS)
            raise will_not_do(value, wanted)
        tags = (Id().read(word) for word in words)
        return tuple(dict.fromkeys(tag_in_english(it) for it in tags if not means_none(it)))


Value = Whole | Amount | Flag | OneOf | Die | Text | Id | Tags


def will_not_do(value: object, wanted: str) -> Refusal:
    return Refusal(
        _('"{value}" will not do. Give {wanted}.', value=excerpt(written(value)), wanted=wanted)
    )


def written(value: object) -> str:
    """Near enough to how the GM wrote it to be recognised."""
    if isinstance(value, dict | list):
        return "{...}" if isinstance(value, dict) else "[...]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _parse_amount(text: str) -> Decimal | None:
    """`1.000` and `1,000` are a thousand; `1,5` and `1.50` are one and a half."""
    if (whole := parse_whole(text)) is not None:
        return Decimal(whole)
    found = _WITH_CENTS.fullmatch(text)
    if not found or found[2] in (found[1] or ""):
        return None
    whole = parse_whole(found[1] or "0")
    return None if whole is None else Decimal(f"{whole}.{found[3]}")


@immutable()
class Table:
    """Fixed keys. The `clearable` ones may be "none"."""

    fields: dict[str, "Shape"]
    required: tuple[str, ...]
    clearable: tuple[str, ...] = ()


@immutable()
class Catalogue:
    """Entries under ids of the GM's choosing."""

    entry: "Shape"


Shape = Table | Catalogue | Value

GLOSSARY = Catalogue(Text())
"""The one list whose keys are free text and not ids."""

WORDS = Table({"en": Text(), "pt-BR": Text()}, required=())


@cache
def table_of(model: type[Section]) -> Table:
    fields = model.model_fields
    return Table(
        {name: _shape(name, it.annotation, it.metadata) for name, it in fields.items()},
        required=tuple(name for name, it in fields.items() if it.is_required()),
        clearable=tuple(name for name, it in fields.items() if it.default is None),
    )


def fixed_keys(table: Table, within: Key = ()) -> Iterator[Key]:
    """Every key that is the same in all campaigns."""
    for name, shape in table.fields.items():
        yield (*within, name)
        if isinstance(shape, Table):
            yield from fixed_keys(shape, (*within, name))


def _shape(name: str, kind: Any, limits: list[Any]) -> Shape:
    inner = get_args(kind)
    if inner == (str, str):
        return GLOSSARY
    if NoneType in inner:
        return _shape(name, inner[0], limits)
    if get_origin(kind) is Annotated:
        return _shape(name, inner[0], inner[1].metadata)
    if get_origin(kind) is Literal:
        return OneOf(inner)
    if get_origin(kind) is dict:
        entry, keys = _shape(name, inner[1], []), get_args(inner[0])
        return Table(dict.fromkeys(keys, entry), required=keys) if keys else Catalogue(entry)
    if get_origin(kind) is tuple:
        return Tags()
    if kind is int:
        unit = "d" if name.endswith("_die") else "%" if "percent" in name else ""
        return Whole(_limit(limits, "ge"), _limit(limits, "le"), unit)
    if kind is Decimal:
        return Amount(_limit(limits, "ge"), _limit(limits, "le"))
    plain: dict[type, Shape] = {
        bool: Flag(),
        str: Id(),
        Trait: Die(),
        Words: WORDS,
    }
    return plain.get(kind) or table_of(kind)


def _limit(limits: list[Any], name: str) -> int:
    return int(next(getattr(it, name) for it in limits if hasattr(it, name)))
