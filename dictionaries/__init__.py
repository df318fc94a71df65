"""The bundled model, word lists and concept space."""

from pathlib import Path

BUNDLED_MODEL = Path(__file__).parent / "model"
BUNDLED_LISTS = Path(__file__).parent / "lists"
BUNDLED_CONCEPTS = Path(__file__).parent / "concepts"
