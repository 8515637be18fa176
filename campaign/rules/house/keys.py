"""Keys as people type them: in any case, with any separator, in either language."""

import re

from campaign.text import fold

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
}

Key = tuple[str, ...]


def in_english(word: str) -> str:
    """The one form in which a word of a key, or a keyword, is compared."""
    plain = re.sub(r"[ -]", "_", fold(word))
    return _FROM_PORTUGUESE.get(plain, plain)


def spellings_of(word: str) -> list[str]:
    return [word, *(other for other, english in _FROM_PORTUGUESE.items() if english == word)]


def dotted(key: Key) -> str:
    return ".".join(key)
