"""Find documents that share no word with the query."""

from tempfile import TemporaryDirectory

from whoosh import index
from whoosh.fields import Schema

from whoosh_ko import BulkWriter, ConceptFilter, ConceptModel, Concepts, KoreanAnalyzer, KoreanText

TEXTS = [
    "자동차의 엔진과 타이어를 점검했다.",
    "자동차 타이어를 갈고 브레이크를 점검했다.",
    "승용차 엔진과 브레이크를 점검했다.",
    "김치와 두부를 넣고 찌개를 끓였다.",
    "된장과 두부로 국을 끓였다.",
    "김치와 된장을 담갔다.",
]

analyzer = KoreanAnalyzer() | ConceptFilter(ConceptModel.bundled())
with TemporaryDirectory() as folder:
    ix = index.create_in(folder, Schema(body=KoreanText(analyzer, stored=True)))
    with BulkWriter(ix) as writer:
        for text in TEXTS:
            writer.add_document(body=text)
    with ix.searcher() as searcher:
        print([hit["body"] for hit in Concepts(searcher, "body").related("자동차")])

# Prints: ['승용차 엔진과 브레이크를 점검했다.']
