"""Add Korean to a Whoosh program by changing one line of its schema."""

from tempfile import TemporaryDirectory

from whoosh import index
from whoosh.fields import ID, TEXT, Schema
from whoosh.qparser import QueryParser

from whoosh_ko import KoreanAnalyzer

schema = Schema(id=ID(stored=True), body=TEXT(analyzer=KoreanAnalyzer()))

with TemporaryDirectory() as folder:
    ix = index.create_in(folder, schema)
    with ix.writer() as writer:
        writer.add_document(id="guide", body="비밀번호는 설정 화면에서 변경합니다.")
        writer.add_document(id="news", body="도서관이 새로 문을 열었습니다.")
    with ix.searcher() as searcher:
        print([hit["id"] for hit in searcher.search(QueryParser("body", ix.schema).parse("비밀번호변경"))])

# Prints: ['guide']
