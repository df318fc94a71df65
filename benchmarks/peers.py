"""MeCab-ko, Kiwi and Nori as Whoosh tokenizers: content words and compound parts, with positions and offsets."""

import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import kiwipiepy
import mecab_ko
from whoosh.analysis import Token, Tokenizer

from whoosh_ko.analysis.fast_token import FastToken

CONTENT_TAGS = frozenset(["NNG", "NNP", "NNB", "NNBC", "NR", "NP", "VV", "VA", "XR", "MAG", "SL", "SH", "SN"])


@cache
def mecab() -> mecab_ko.Tagger:
    return mecab_ko.Tagger()


@cache
def kiwi() -> kiwipiepy.Kiwi:
    return kiwipiepy.Kiwi(num_workers=1)


def lucene_command(*arguments: str) -> list[str]:
    """Needs a JDK and Debian's liblucene8-java."""
    jars = [
        next(Path("/usr/share/java").glob(f"lucene-{name}-8*.jar"))
        for name in ("core", "analyzers-common", "analyzers-nori")
    ]
    source = Path(__file__).parent / "NoriPeer.java"
    return ["java", "-Dfile.encoding=UTF-8", "-cp", ":".join(map(str, jars)), str(source), *arguments]


@cache
def nori() -> subprocess.Popen[str]:
    return subprocess.Popen(lucene_command("tokenize"), stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


class NoriTokenizer(Tokenizer):
    def __call__(self, value: str, **options: object) -> Iterator[Token]:
        print(*value.split(), file=nori().stdin, flush=True)
        token = FastToken(**options)
        for token.pos, token.text in enumerate(nori().stdout.readline().split()):
            yield token


class MecabTokenizer(Tokenizer):
    def __call__(self, value: str, **options: object) -> Iterator[Token]:
        token, position, end = FastToken(**options), 0, 0
        for row in mecab().parse(value).split("\n")[:-2]:
            surface, _, features = row.partition("\t")
            start = value.find(surface, end)
            end = start + len(surface)
            tag = features[: features.find(",")]
            if tag not in CONTENT_TAGS and tag.partition("+")[0] not in CONTENT_TAGS:
                continue
            token.text, token.pos, token.startchar, token.endchar = surface.lower(), position, start, end
            position += 1
            if features[-2:] == ",*":
                yield token
                continue
            parts = [part.partition("/")[0] for part in features.rpartition(",")[2].split("+")]
            if ",Inflect," in features:
                token.text = parts[0]
                yield token
                continue
            yield token
            for part in parts:
                token.text, token.startchar, token.endchar = part, start, start + len(part)
                start += len(part)
                yield token


class KiwiTokenizer(Tokenizer):
    def __call__(self, value: str, **options: object) -> Iterator[Token]:
        token = FastToken(**options)
        words = (word for word in kiwi().tokenize(value) if word.tag.partition("-")[0] in CONTENT_TAGS)
        for token.pos, word in enumerate(words):
            token.text, token.startchar, token.endchar = word.form.lower(), word.start, word.end
            yield token
