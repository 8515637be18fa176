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

Key = tuple[str, ...]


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
