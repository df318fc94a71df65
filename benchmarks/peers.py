"""MeCab-ko and Kiwi as Whoosh tokenizers: content words and compound parts, with positions and offsets."""

from collections.abc import Iterator
from functools import cache

import kiwipiepy
import mecab_ko
from whoosh.analysis import Token, Tokenizer

_CONTENT = frozenset(["NNG", "NNP", "NNB", "NNBC", "NR", "NP", "VV", "VA", "XR", "MAG", "SL", "SH", "SN"])


@cache
def mecab() -> mecab_ko.Tagger:
    return mecab_ko.Tagger()


@cache
def kiwi() -> kiwipiepy.Kiwi:
    return kiwipiepy.Kiwi(num_workers=1)


class MecabTokenizer(Tokenizer):
    def __call__(self, value: str, **options: object) -> Iterator[Token]:
        token, position, end = Token(**options), 0, 0
        for row in mecab().parse(value).split("\n")[:-2]:
            surface, _, features = row.partition("\t")
            start = value.find(surface, end)
            end = start + len(surface)
            tag = features[: features.find(",")]
            if tag not in _CONTENT and tag.partition("+")[0] not in _CONTENT:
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
        token = Token(**options)
        words = (word for word in kiwi().tokenize(value) if word.tag.partition("-")[0] in _CONTENT)
        for token.pos, word in enumerate(words):
            token.text, token.startchar, token.endchar = word.form.lower(), word.start, word.end
            yield token
