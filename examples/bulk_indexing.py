"""Index many documents on two cores."""

from tempfile import TemporaryDirectory

from whoosh import index
from whoosh.fields import ID, Schema

from whoosh_ko import BulkWriter, KoreanParser, KoreanText

# Worker processes import this file again, on Windows and macOS.
if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        ix = index.create_in(folder, Schema(id=ID(stored=True), body=KoreanText()))
        with BulkWriter(ix, jobs=2) as writer:
            for number in range(10_000):
                writer.add_document(id=str(number), body=f"{number % 12 + 1}월 주문은 배송을 마쳤습니다.")
        with ix.searcher() as searcher:
            print(len(searcher.search(KoreanParser("body", ix.schema).parse("3월 배송"))))

# Prints: 834
