"""The bundled model and word lists."""

from pathlib import Path

BUNDLED_MODEL = Path(__file__).parent / "model"
BUNDLED_LISTS = Path(__file__).parent / "lists"
