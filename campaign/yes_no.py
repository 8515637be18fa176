"""The one reader of yes and no, in both languages."""

from campaign.text import fold

_YES = ("yes", "y", "true", "on", "sim", "s", "verdadeiro", "ligado", "1", "x", "✓", "✔")
_NO = ("no", "n", "false", "off", "nao", "falso", "desligado", "0")


def read_yes_no(text: str) -> bool | None:
    """None for anything else, a blank included."""
    word = fold(text)
    return True if word in _YES else False if word in _NO else None
