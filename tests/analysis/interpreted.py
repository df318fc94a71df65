"""A process that runs the package's source, whatever was compiled. It answers each line of JSON with `describe`."""

import json
import sys
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, SourceFileLoader
from pathlib import Path


def describe(text):
    from whoosh.fields import Schema

    from whoosh_ko import KoreanParser, KoreanText, space

    field = KoreanText(user_dictionary=["카카오페이 카카오 페이", "갤탭 => 갤럭시탭"])
    tokens = [
        [token.text, token.pos, token.startchar, token.endchar, token.boost]
        for mode in ("index", "query")
        for token in field.analyzer(text, positions=True, chars=mode == "index", mode=mode)
    ]
    postings = [[term.hex(), value.hex()] for term, _, _, value in field.index(text)]
    return [tokens, postings, ascii(space(text)), str(KoreanParser("body", Schema(body=field)).parse(text))]


def source_only(folder):
    if "whoosh_ko" not in Path(folder).parts[-3:]:
        raise ImportError
    return FileFinder(folder, (SourceFileLoader, SOURCE_SUFFIXES))


if __name__ == "__main__":
    sys.path_hooks.insert(0, source_only)
    from whoosh_ko import is_compiled

    assert not is_compiled()
    for line in sys.stdin:
        print(json.dumps(describe(json.loads(line))), flush=True)
