"""A coat of arms looks as its file did, whichever program saved it."""

import base64
import io
import struct
import zlib
from pathlib import Path

import pytest
from PIL import Image, ImageFile, ImageOps

from tests.support.cli import contents

GREY, RGB, GREY_ALPHA, RGBA = 0, 2, 4, 6


def kept(cli, name):
    cli(f"army add Avelar --arms {name}")
    (row,) = contents()["picture"]
    return Image.open(io.BytesIO(base64.b64decode(row[-1])))


def write_png(depth, colours, row, **chunks):
    """Two pixels side by side. Pillow cannot write most of these."""
    header = struct.pack(">IIBBBBB", 2, 1, depth, colours, 0, 0, 0)
    parts = {"IHDR": header, **{name: bytes.fromhex(it) for name, it in chunks.items()}}
    parts |= {"IDAT": zlib.compress(bytes.fromhex(f"00{row}")), "IEND": b""}
    content = b"\x89PNG\r\n\x1a\n"
    for name, data in parts.items():
        named = name.encode() + data
        content += len(data).to_bytes(4) + named + zlib.crc32(named).to_bytes(4)
    Path("arms.png").write_bytes(content)


@pytest.fixture(autouse=True)
def _campaign(cli):
    cli("init War")


@pytest.mark.parametrize(
    ("depth", "colours", "row", "chunks", "pixels"),
    [
        (16, GREY, "4000 ffff", {}, "404040ff ffffffff"),
        (16, GREY, "4000 8000", {"tRNS": "8000"}, "404040ff 80808000"),
        (8, GREY, "40 80", {"tRNS": "0080"}, "404040ff 80808000"),
        (4, GREY, "4f", {"tRNS": "000f"}, "444444ff ffffff00"),
        (2, GREY, "70", {"tRNS": "0003"}, "555555ff ffffff00"),
        (1, GREY, "40", {"tRNS": "0001"}, "000000ff ffffff00"),
        (16, GREY_ALPHA, "4000ffff 80008000", {}, "404040ff 80808080"),
        (16, RGB, "000000000000 800040002000", {"tRNS": "800040002000"}, "000000ff 80402000"),
        (16, RGBA, "800040002000ffff 0000000000000000", {}, "804020ff 00000000"),
        (8, 3, "00 01", {"PLTE": "ff0000 0000ff", "tRNS": "80"}, "ff000080 0000ffff"),
        (8, GREY, "40 80", {"eXIf": "0badc0de0badc0de"}, "404040ff 808080ff"),
        (8, GREY, "40 80", {"eXIf": "4d4d002a"}, "404040ff 808080ff"),
    ],
)
def test_every_kind_of_png_keeps_its_colours_and_holes(cli, depth, colours, row, chunks, pixels):
    write_png(depth, colours, row, **chunks)
    assert kept(cli, "arms.png").tobytes().hex(" ", 4) == pixels


@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK"])
def test_every_kind_of_jpeg_keeps_its_colours(cli, mode):
    Image.new("RGB", (8, 8), "#404040").convert(mode).save("arms.jpg")
    assert kept(cli, "arms.jpg").getpixel((4, 4)) == (64, 64, 64)


@pytest.mark.parametrize("orientation", range(10))
def test_a_picture_is_turned_as_the_camera_was_held(cli, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.frombytes("L", (3, 2), bytes(range(6))).save("arms.png", exif=exif)
    with Image.open("arms.png") as source:
        upright = ImageOps.exif_transpose(source).convert("RGBA")
    picture = kept(cli, "arms.png")
    assert (picture.size, picture.tobytes()) == (upright.size, upright.tobytes())


def test_one_bad_tag_spoils_no_photograph(cli):
    turned = struct.pack(">HHIHH", 0x0112, 3, 1, 6, 0)
    text_for_a_resolution = struct.pack(">HHI4s", 0x011A, 2, 4, b"abc")
    exif = b"Exif\0\0MM\0*\0\0\0\x08\0\x02" + turned + text_for_a_resolution + bytes(4)
    Image.new("RGB", (40, 20), "red").save("arms.jpg", exif=exif)
    assert kept(cli, "arms.jpg").size == (20, 40)


@pytest.mark.parametrize("name", ["arms.png", "arms.jpg"])
def test_a_cut_picture_is_refused_after_a_pdf_too(cli, monkeypatch, name):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)  # As WeasyPrint leaves it.
    Image.effect_noise((200, 200), 50).save(name)
    Path(name).write_bytes(Path(name).read_bytes()[:5000])
    assert "not a whole PNG or JPEG" in cli.refused(f"army add Avelar --arms {name}")
