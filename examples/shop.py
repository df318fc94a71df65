"""A shop's search box: two fields, a filter, sorting, facets and completion."""

from whoosh import fields, index
from whoosh.query import NumericRange, Term

from whoosh_ko import BulkWriter, KoreanSearch, KoreanText

PRODUCTS = [
    {"name": "딸기우유 200ml", "about": "달콤한 간식", "brand": "목장", "price": 1200, "on_sale": True},
    {"name": "저지방 우유 1L", "about": "아침에 한 잔", "brand": "들판", "price": 2900, "on_sale": True},
    {"name": "시리얼 500g", "about": "우유에 타 먹는다", "brand": "들판", "price": 5400, "on_sale": True},
    {"name": "우유 거품기", "about": "단종", "brand": "주방", "price": 1900, "on_sale": False},
]

schema = fields.Schema(
    name=KoreanText(stored=True),
    about=KoreanText(stored=True),
    brand=fields.ID(stored=True, sortable=True),
    price=fields.NUMERIC(stored=True, sortable=True),
    on_sale=fields.BOOLEAN,
)
shop = index.create_in(".", schema)
with BulkWriter(shop) as writer:
    for product in PRODUCTS:
        writer.add_document(**product)

with shop.searcher() as searcher:
    box = KoreanSearch(searcher, ["name", "about"], fieldboosts={"name": 3})
    on_sale = Term("on_sale", True)
    answer = box.search("우유", filter=on_sale, groupedby="brand")
    cheap = box.search("ㅇㅇ", filter=on_sale & NumericRange("price", None, 3000), sortedby="price", reverse=True)
    print(answer.total, answer.groups["brand"], [found.hit["price"] for found in cheap.found])
    print(box.complete("저지방 ㅇ", 1, filter=on_sale), box.complete("딸ㄱ", values="name", filter=on_sale))

# Prints: 3 {'들판': 2, '목장': 1} [2900, 1200]
# ['저지방 우유'] ['딸기우유 200ml']
