"""Retrieve the passages for a language model's prompt with LangChain. It needs the extra `langchain`."""

from langchain_core.prompts import PromptTemplate
from langchain_core.runnables import RunnablePassthrough

from whoosh_ko.langchain import KoreanRetriever

RULES = {
    "연차는 입사 1년 후 15일이 생긴다.": {"year": 2026},
    "연차는 입사 1년 후 10일이 생긴다.": {"year": 2020},
    "출장비는 영수증을 첨부하여 정산한다.": {"year": 2026},
}

retriever = KoreanRetriever.from_texts(RULES, RULES.values(), k=1, filter={"year": {"$gte": 2025}})
passages = retriever | (lambda documents: " ".join(document.page_content for document in documents))
prompt = {"passages": passages, "question": RunnablePassthrough()} | PromptTemplate.from_template(
    "규정: {passages} 질문: {question}"
)
# Add `| your_model` to get the answer.
print(prompt.invoke("연차가 며칠인지 알려주세요").text)

# Prints: 규정: 연차는 입사 1년 후 15일이 생긴다. 질문: 연차가 며칠인지 알려주세요
