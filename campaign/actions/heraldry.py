"""An army's or a faction's colour and coat of arms."""

import io
import re
import struct
import warnings
from base64 import b64encode
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from campaign.actions.fields import Typed
from campaign.errors import Refusal
from campaign.files import cannot_read
from campaign.i18n import _, alternatives, every_language
from campaign.rules.terms import means_none
from campaign.store.tables.roster import Picture
from campaign.store.transaction import Change
from campaign.text import excerpt, fold
from campaign.vocabulary import stem
from campaign.wording.colours import COLOURS

if TYPE_CHECKING:
    from PIL.Image import Image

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
    try:
        with path.open("rb") as file:
            content = file.read(MAX_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise cannot_read(path, error) from error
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
