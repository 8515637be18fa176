"""An army's or a faction's colour and coat of arms."""

import io
import re
import warnings
from base64 import b64encode
from pathlib import Path
from typing import Any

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

MAX_MEGABYTES = 10
MAX_MEGAPIXELS = 50
_KEPT_PIXELS = 600  # Sharp on paper at the size of a shield, and light in the campaign file.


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
    from PIL import Image, ImageOps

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
            kind, mode = ("png", "RGBA") if opened.format == "PNG" else ("jpeg", "RGB")
            image = ImageOps.exif_transpose(opened).convert(mode)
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
