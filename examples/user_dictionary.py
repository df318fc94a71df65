"""Teach an index a synonym after it has been built."""

from tempfile import TemporaryDirectory

from whoosh import index
from whoosh.fields import Schema

from whoosh_ko import KoreanParser, KoreanText, rebuild

with TemporaryDirectory() as folder:
    ix = index.create_in(folder, Schema(body=KoreanText(stored=True)))
    with ix.writer() as writer:
        writer.add_document(body="핸드폰을 잃어버렸어요")

    rebuild(ix, Schema(body=KoreanText(stored=True, user_dictionary=["휴대폰, 핸드폰, 휴대 전화"])))
    with ix.searcher() as searcher:
        print([hit["body"] for hit in searcher.search(KoreanParser("body", ix.schema).parse("휴대전화"))])

# Prints: ['핸드폰을 잃어버렸어요']
