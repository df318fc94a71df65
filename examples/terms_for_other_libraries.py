"""Hand our terms to bm25s and scikit-learn."""

import bm25s
from sklearn.feature_extraction.text import TfidfVectorizer

from whoosh_ko import terms, terms_of_each

TEXTS = ["도서관에서 책을 빌렸다.", "정보 검색을 공부했다."]

retriever = bm25s.BM25()
retriever.index(terms_of_each(TEXTS), show_progress=False)
best = retriever.get_scores(terms("정보검색")).argmax()

vectorizer = TfidfVectorizer(analyzer=terms).fit(TEXTS)
print(TEXTS[best], "정보검색" in vectorizer.vocabulary_)

# Prints: 정보 검색을 공부했다. True
