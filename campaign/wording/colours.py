"""The colours that an army can be given by name."""

from campaign.i18n import N_, _

COLOURS = {
    "#a31f1f": N_("red"),
    "#6d1a36": N_("maroon"),
    "#c2571a": N_("orange"),
    "#d9b300": N_("yellow"),
    "#b8860b": N_("gold"),
    "#2b6a35": N_("green"),
    "#17707a": N_("teal"),
    "#1f4a8f": N_("blue"),
    "#5b2d86": N_("purple"),
    "#c2527f": N_("pink"),
    "#6b4423": N_("brown"),
    "#222222": N_("black"),
    "#6b6f75": N_("grey"),
    "#b8bcc2": N_("silver"),
    "#f4f1e8": N_("white"),
}


def colour_name(code: str) -> str:
    return _(COLOURS[code]) if code in COLOURS else code
