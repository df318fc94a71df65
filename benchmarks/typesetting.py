"""Sets text on pages of varied fonts, sizes and layouts, and spoils them a little, as a scanner does."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

FONT_PACKAGES = "fonts-nanum, fonts-unfonts-core, fonts-baekmuk and fonts-noto-cjk"
FONTS = [
    *["NanumGothic.ttf", "NanumMyeongjo.ttf", "NanumBarunGothic.ttf", "UnBatang.ttf", "UnDotum.ttf"],
    *["batang.ttf", "gulim.ttf", "NotoSansCJK-Regular.ttc", "NotoSerifCJK-Regular.ttc"],
]


class TrueLine(NamedTuple):
    box: tuple[float, float, float, float]
    paragraph: int
    is_heading: bool


class Page(NamedTuple):
    image: Image.Image
    dpi: int
    lines: list[TrueLine]
    paragraphs: list[str]


class _Block(NamedTuple):
    text: str
    scale: float
    first_indent: float  # all in body sizes
    indent: float
    gap_before: float


def typeset(texts: Iterator[str], chance: random.Random) -> Page:
    dpi = chance.choice([200, 240, 300])
    image = Image.new("L", (int(8.27 * dpi), int(11.69 * dpi)), 255)
    draw = ImageDraw.Draw(image)
    font_file = _font_file(chance.choice(FONTS))
    size, leading = chance.uniform(9.5, 13) * dpi / 72, chance.uniform(1.35, 1.9)
    margin, columns = chance.uniform(0.7, 1.2) * dpi, chance.choice([1, 1, 2])
    width = (image.width - 2 * margin - (columns - 1) * 3 * size) / columns
    is_justified, keeps_words = chance.random() < 0.6, chance.random() < 0.5
    lines, paragraphs = [], []
    column, y = 0, margin
    for block in _blocks(texts, chance):
        font = ImageFont.truetype(font_file, round(size * block.scale))
        rest, indent, shown = block.text, block.first_indent * size, ""
        y += block.gap_before * size
        while rest:
            if y + font.size > image.height - margin:
                column, y = column + 1, margin
            if column == columns:
                return Page(_scanned(image, chance), dpi, lines, [*paragraphs, shown])
            cut = _cut(rest, font, width - indent, keeps_words)
            words, shown, rest = rest[:cut].split(), shown + rest[:cut], rest[cut:]
            left = x = margin + column * (width + 3 * size) + indent
            slack = (width - indent - font.getlength(" ".join(words))) * (is_justified and bool(rest))
            for word in words:
                draw.text((x, y + font.size), word, 0, font, anchor="ls")
                x += font.getlength(f"{word} ") + slack / max(len(words) - 1, 1)
            lines.append(TrueLine((left, y, x, y + 1.2 * font.size), len(paragraphs), block.scale > 1))
            y, indent = y + leading * font.size, block.indent * size
        paragraphs.append(shown)
    raise AssertionError("the text ran out")


def _font_file(name: str) -> Path:
    found = next(Path("/usr/share/fonts").rglob(name), None)
    if found is None:
        raise SystemExit(f"The font {name} is missing. Install Debian's {FONT_PACKAGES}.")
    return found


def _blocks(texts: Iterator[str], chance: random.Random) -> Iterator[_Block]:
    indent, gap = chance.choice([(1, 0), (2, 0), (0, 0.6), (0, 1.4), (1, 0.5)])
    while True:
        words = [word for word in next(texts).split() if word.isalpha()]
        yield _Block(" ".join(words[: chance.randint(2, 4)]), chance.uniform(1.25, 1.9), 0, 0, gap + chance.random())
        for _ in range(chance.randint(2, 4)):
            kind = chance.choices(["body", "list", "note"], [8, 1, 1])[0]
            if kind == "body":
                yield _Block(next(texts), 1, indent, 0, gap)
            elif kind == "note":
                yield _Block(next(texts), 0.8, 0, 0, gap)
            else:
                for number in range(1, 4):
                    item = " ".join(next(texts).split()[: chance.randint(4, 20)])
                    yield _Block(f"{number}. {item}", 1, 0, 1.2, gap * (number == 1))


def _cut(text: str, font: ImageFont.FreeTypeFont, width: float, keeps_words: bool) -> int:
    cut = int(np.cumsum([font.getlength(letter) for letter in text[:120]]).searchsorted(width))
    if cut < len(text) and keeps_words and " " in text[1 : cut + 1]:
        return text.rindex(" ", 0, cut + 1) + 1
    while text[cut : cut + 1] in (" ", ".", ",", ")"):
        cut += 1
    return cut


def _scanned(image: Image.Image, chance: random.Random) -> Image.Image:
    tilted = image.rotate(chance.uniform(-0.4, 0.4), Image.Resampling.BILINEAR, fillcolor=255)
    pixels = np.asarray(tilted.filter(ImageFilter.GaussianBlur(chance.uniform(0.3, 0.9))))
    noise = np.random.default_rng(chance.getrandbits(32)).normal(0, 8, pixels.shape)
    return Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8))
