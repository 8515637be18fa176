"""From what the GM typed for an army, a unit or a hero to the values that are stored."""

import io
import re
import struct
import warnings
from base64 import b64encode
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlmodel import select

from campaign.base import grammar
from campaign.base.counts import read_count, without_armour
from campaign.base.errors import Refusal
from campaign.base.files import read_up_to
from campaign.base.grammar import ARTICLES
from campaign.base.i18n import N_, _, every_language
from campaign.base.language import alternatives, fold
from campaign.base.text import clean_line, clean_notes, excerpt
from campaign.base.vocabulary import stem
from campaign.members.records import FIELDS, Field, Kind
from campaign.rules import terms
from campaign.rules.ruleset import Rules, Trait
from campaign.rules.terms import means_none
from campaign.store.tables.roster import Article, Named, Picture
from campaign.store.transaction import Change

if TYPE_CHECKING:
    from PIL.Image import Image


Typed = Mapping[str, Any]
"""By field. One that is absent or None stays as it is."""

_ARTICLE_WORDS = {
    **dict.fromkeys(("nenhum", "singular", "masculine", "masculino", "m", "he", "ele"), "none"),
    **dict.fromkeys(("feminino", "f", "she", "ela"), "feminine"),
}
_FINDERS = {"types": terms.find_type, "ranged": terms.find_ranged, "ranks": terms.find_rank}

MAX_MEGABYTES = 10
MAX_MEGAPIXELS = 50
_KEPT_PIXELS = 600  # Sharp on paper at the size of a shield, and light in the campaign file.
_PNG_DEPTH = 24  # The byte of a PNG file that gives the bits of each sample.
# How a camera was held. Pillow's exif_transpose rewrites every tag, and fails on a bad one.
_ORIENTATION = 0x0112
_TURNS = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_270",
    7: "TRANSVERSE",
    8: "ROTATE_90",
}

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


def read_fields(rules: Rules, kind: Kind, typed: Typed, now: object = None) -> dict[str, Any]:
    """An edit gives the unit or hero as it is `now`, whose counts a number with a sign changes."""
    values = {
        name: _read(rules, field, typed[name], getattr(now, name, None))
        for name, field in FIELDS[kind].items()
        if typed.get(name) is not None
    }
    if typed.get("conditions"):
        values["conditions"] = _standing_conditions(rules, typed["conditions"])
    return values


def set_article(tx: Change, name: str, typed: str | None) -> None:
    """Keeps the GM's word on a name's article or gender, wherever that name is written."""
    if typed is None:
        return
    key, article = fold(name), _read_article(typed)
    row = tx.session.exec(select(Article).filter_by(name_key=key)).first()
    others = {it: value for it, value in grammar.corrections.get().items() if it != key}
    if article:
        row = row or Article(name_key=key, article=article)
        row.article = others[key] = article
        tx.add(row)
    elif row:
        tx.session.delete(row)
    grammar.corrections.set(others)


def describe_edit(tx: Change, row: Named, values: dict[str, Any]) -> None:
    """Notes in the log each field that is about to change, as [old, new]; but no note's text."""
    tx.describe(
        changes={
            field: None if field in ("notes", "secret") else [getattr(row, field), value]
            for field, value in values.items()
            if field != "name_key" and getattr(row, field) != value
        }
    )


def _read(rules: Rules, field: Field, typed: Any, now: Any) -> Any:
    if field.blank is None and means_none(str(typed)):
        return None
    match field.holds:
        case "term":
            return _FINDERS[field.terms](rules, typed)
        case "choice":
            return _choice(field, typed)
        case "count":
            typed = without_armour(str(typed)) if field.name == "toughness" else typed
            return read_count(typed, _(field.label), *field.limits(rules), now)
        case "trait":
            return str(Trait.parse(typed))
        case "line":
            return clean_line(typed)
        case "text":
            return clean_notes(typed)
        case "flag":
            return typed


def _choice(field: Field, typed: str) -> str:
    choices = field.choices or {}
    for value, label in choices.items():
        if stem(fold(typed)) in (stem(fold(it)) for it in every_language(label)):
            return value
    raise Refusal(
        _(
            '{what}: "{value}" will not do. Choose from {names}.',
            what=_(field.label),
            value=excerpt(typed),
            names=alternatives(_(label).lower() for label in choices.values()),
        )
    )


def _standing_conditions(rules: Rules, typed: Iterable[str]) -> list[str]:
    """One of the rules is kept by its id, and the GM's own as it was typed."""
    from campaign.rules.notation import parse_condition

    parsed = {text: parse_condition(rules, text) for text in typed if not means_none(text)}
    for text, condition in parsed.items():
        if condition.power:
            raise Refusal(
                _(
                    '"{name}" is for one battle or siege, and cannot be carried. Give it with -d, '
                    "or with: campaign siege start",
                    name=excerpt(text),
                )
            )
    kept = (clean_line(text) if it.custom else it.name for text, it in parsed.items())
    return list(dict.fromkeys(kept))


def read_heraldry(tx: Change, typed: Typed) -> dict[str, Any]:
    """The `colour` and `arms` to store. "none" clears either."""
    values: dict[str, Any] = {}
    if (colour := typed.get("colour")) is not None:
        values["colour"] = None if means_none(colour) else _read_colour(colour)
    if (arms := typed.get("arms")) is not None:
        values["arms"] = None
        if not means_none(str(arms)):
            tx.add(picture := _read_picture(Path(arms)))
            values["arms"] = picture.id
    return values


def _read_colour(typed: str) -> str:
    word = fold(typed)
    if re.fullmatch("#?[0-9a-f]{6}", word):
        return "#" + word[-6:]
    if re.fullmatch("#[0-9a-f]{3}", word):
        return "#" + "".join(digit * 2 for digit in word[1:])
    for code, name in COLOURS.items():
        if stem(word.replace("gray", "grey")) in (stem(fold(it)) for it in every_language(name)):
            return code
    raise Refusal(
        _(
            'There is no colour "{name}". Give a code such as "#8b1a1a", in quotes, or {names}.',
            name=excerpt(typed),
            names=alternatives(map(_, COLOURS.values())),
        )
    )


def _read_picture(path: Path) -> Picture:
    """Drawn anew, so that a handout carries nothing else that the file held, such as a place."""
    from PIL import Image, ImageFile

    # WeasyPrint turns this on when it is imported, and half a picture would pass for a whole one.
    ImageFile.LOAD_TRUNCATED_IMAGES = False
    content = read_up_to(path, MAX_MEGABYTES * 2**20)
    too_large = Refusal(
        _(
            "{path} is too large for a coat of arms. Use one of at most {size} MB and "
            "{pixels} megapixels.",
            path=path,
            size=MAX_MEGABYTES,
            pixels=MAX_MEGAPIXELS,
        )
    )
    if len(content) > MAX_MEGABYTES * 2**20:
        raise too_large
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # Pillow warns of sizes that we refuse.
            Image.open(io.BytesIO(content), formats=("PNG", "JPEG")) as opened,
        ):
            if opened.width * opened.height > MAX_MEGAPIXELS * 10**6:
                raise too_large
            kind = "png" if opened.format == "PNG" else "jpeg"
            image = (
                _as_rgba(opened, content[_PNG_DEPTH]) if kind == "png" else opened.convert("RGB")
            )
            with suppress(KeyError, SyntaxError, struct.error):  # A damaged tag turns nothing.
                image = image.transpose(Image.Transpose[_TURNS[opened.getexif()[_ORIENTATION]]])
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError) as error:
        raise Refusal(
            _("{path} is not a whole PNG or JPEG picture. Save it again as one.", path=path)
        ) from error
    image.thumbnail((_KEPT_PIXELS, _KEPT_PIXELS))
    image.info.clear()
    image.save(kept := io.BytesIO(), kind, quality=90)
    return Picture(media_type=f"image/{kind}", data=b64encode(kept.getvalue()).decode())


def _as_rgba(png: "Image", depth: int) -> "Image":
    """Pillow scales neither 16-bit grey nor the transparent colour to the 8 bits that it draws."""
    clear = png.info.get("transparency")
    if png.mode == "I;16":
        png = png.point(lambda grey: grey / 256).convert("L")
    if clear is not None and png.mode == "L":
        png.info["transparency"] = clear >> 8 if depth == 16 else clear * 255 // (2**depth - 1)
    elif clear is not None and png.mode == "RGB" and depth == 16:
        png.info["transparency"] = tuple(sample >> 8 for sample in clear)
    return png.convert("RGBA")


def colour_name(code: str) -> str:
    return _(COLOURS[code]) if code in COLOURS else code


def _read_article(typed: str) -> str | None:
    """A key of ARTICLES, or None to go back to the guess."""
    word = fold(typed)
    if word in ("auto", ""):
        return None
    if (article := _ARTICLE_WORDS.get(word, word)) in ARTICLES:
        return article
    raise Refusal(
        _(
            '"{text}" is no article or gender. Give o, a, os or as; for a name with no article, '
            "masculine, feminine or plural; or auto.",
            text=excerpt(typed),
        )
    )
