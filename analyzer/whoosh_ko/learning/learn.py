"""Learns a model from a site's own text."""

import hashlib
import os
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from itertools import islice
from pathlib import Path

from ..korean import respace
from ..korean.blocks import SEPARATOR, block_spans, packs
from ..korean.lexicon.variants import variants_of
from ..korean.loaded_model import LoadedModel
from ..korean.text.sounds import glossed_pairs
from ..resources.korean_model import (
    SPACING_FILE,
    WORDS_FILE,
    KoreanModel,
    ModelSource,
    model_in,
    pack_spacing,
    unpack_spacing,
    waiting_words_file,
    words_file,
)
from ..resources.user_dictionary import UserDictionary
from ..support.atomic_write import write_whole
from ..support.errors import InputError
from ..support.progress import Progress, ignore_progress
from .mining import NewWord, borne_out, mine
from .spacing import NOTHING, ROUNDS, LearnedSpacing, learn_spacing
from .word_counts import count_words

# Beyond these, a random sample is learned from.
MOST_CHARACTERS = 50_000_000
_SPACING_CHARACTERS = 10_000_000
_FEWEST_CHARACTERS = 500
_HELD_BACK = 0.1
_EXAMPLES = 5
_LONGEST_EXAMPLE = 20
# What a short string weighs beyond its letters, in characters.
_PASSAGE_OVERHEAD = 50
_EXAMPLE_LINES = 300


@dataclass
class Learned:
    """What `learn` found.

    `words` and `compounds` are the new entries, the best attested first. `examples` are pieces of held-back text as the
    base model and this one space them. `notes` say where and why the base model's behaviour was kept.
    `spellings` are the new pairs that the text gives as 나이키(Nike).
    """

    words: list[NewWord]
    compounds: list[NewWord]
    spacing: LearnedSpacing
    examples: list[tuple[str, str]]
    notes: list[str]
    base: LoadedModel
    spellings: list[tuple[str, str]] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        """Whether nothing was learned."""
        return not (self.words or self.compounds or self.spellings or len(self.spacing.rows))

    @cached_property
    def model(self) -> KoreanModel:
        """The result, to pass as `model=`."""
        return KoreanModel.from_parts(self._packed_spacing(), UserDictionary(self._lines()))

    def summary(self) -> list[str]:
        """What has changed, with examples."""
        lines, spacing = list(self.notes), self.spacing
        if len(spacing.rows):
            lines.append(
                f"Spacing: {len(spacing.rows):,} corrections explain held-back text {spacing.gain:.1%} better. "
                f"The writers drop {spacing.drop_rate:.0%} of spaces, "
                f"and add one in {spacing.add_rate:.0%} of other gaps."
            )
            lines += [f"  {before} → {after}" for before, after in self.examples]
        for label, entries in (("New words", self.words), ("New compounds", self.compounds)):
            if entries:
                lines.append(f"{label}: {len(entries):,}, such as {', '.join(e.word for e in entries[:10])}")
        if self.spellings:
            pairs = ", ".join(f"{hangul} ({latin})" for hangul, latin in self.spellings[:_EXAMPLES])
            lines.append(f"New spellings: {len(self.spellings):,}, such as {pairs}")
        return lines

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes to a new or empty folder, or over an earlier result that has not been edited.

        An earlier result is replaced whole or not at all. If nothing was learned, it stays.
        """
        path = Path(folder)
        self.check_folder(path)
        if not self.would_write(path):
            return
        path.mkdir(parents=True, exist_ok=True)
        words = _as_file(self._lines())
        try:
            write_whole(waiting_words_file(path, _digest(words)), words)
            # This one rename changes the model, because the spacing file names its words.
            write_whole(path / SPACING_FILE, self._packed_spacing())
        finally:
            _settle(path)

    @staticmethod
    def check_folder(folder: str | os.PathLike[str]) -> None:
        """Raises the `InputError` that `save` would, so that it can be known before learning."""
        folder = Path(folder)
        if not folder.exists() or (folder.is_dir() and set(folder.iterdir()) <= set(_unfinished_files(folder))):
            return
        if not (folder / SPACING_FILE).is_file():
            raise InputError(f"{folder}: exists and is not a learned model; name a new or empty folder")
        fingerprint = _words_fingerprint(folder)
        words = words_file(folder, fingerprint)
        if words.exists() and _digest(words.read_bytes()) != fingerprint:
            raise InputError(f"{words}: has been edited, and would be lost; name another folder, or move the file away")

    def would_write(self, folder: str | os.PathLike[str]) -> bool:
        """False if nothing was learned and the folder has an earlier result, which `save` then leaves alone."""
        return not (self.is_empty and Path(folder, SPACING_FILE).exists())

    def _packed_spacing(self) -> bytes:
        return pack_spacing(self.base, self.spacing.rows, self.spacing.weights, _digest(_as_file(self._lines())))

    def _lines(self) -> Iterator[str]:
        yield "# A user dictionary: edit it freely. After each entry is how often the text has it."
        yield "# New words, the best attested first"
        yield from (f"{entry.word}  # {entry.uses}" for entry in self.words)
        yield from ("", "# Compounds and their parts, the commonest first")
        yield from (f"{entry.word} {' '.join(entry.parts)}  # {entry.uses}" for entry in self.compounds)
        if self.spellings:
            yield from ("", "# Words in Hangul and in Latin letters, the commonest first")
            yield from (f"{hangul} ~ {latin}" for hangul, latin in self.spellings)


def _settle(folder: Path) -> None:
    """Puts the current spacing file's words in their place, and removes what interrupted saves have left."""
    if (folder / SPACING_FILE).exists() and (words := words_file(folder, _words_fingerprint(folder))).exists():
        words.replace(folder / WORDS_FILE)
    for path in _unfinished_files(folder):
        path.unlink()


def _words_fingerprint(folder: Path) -> str:
    facts, _ = unpack_spacing((folder / SPACING_FILE).read_bytes())
    return facts["words"]


def _unfinished_files(folder: Path) -> list[Path]:
    return [path for name in (SPACING_FILE, WORDS_FILE) for path in folder.glob(f"{name}.*.part")]


def learn(texts: Iterable[str], *, model: ModelSource | None = None, progress: Progress | None = None) -> Learned:
    """Learns the spacing, nouns and compounds that `model`, or the bundled one, lacks. The result is repeatable."""
    if isinstance(texts, str):
        raise TypeError("learn takes a list of texts, not one text")
    report = progress or ignore_progress
    base = model_in(KoreanModel.of(model)).base
    passages = _sample(texts)
    if sum(map(len, passages)) < _FEWEST_CHARACTERS:
        return Learned([], [], NOTHING, [], ["There is too little text to learn from, so nothing changes."], base)
    cut = round(len(passages) * _HELD_BACK)
    held_back, passages = passages[:cut], passages[cut:]

    # A line that is repeated says no more about its spacing, and must not be on both sides of the check.
    seen: set[str] = set()
    check = _packed(_new_lines(held_back, seen, int(_SPACING_CHARACTERS * _HELD_BACK)))
    sample = _packed(_new_lines(passages, seen, _SPACING_CHARACTERS))
    spacing = learn_spacing(sample, check, base.spacer, lambda done: report("Learning spacing", done, ROUNDS))
    learned = Learned([], [], spacing or NOTHING, [], [], base)
    if spacing is None:
        learned.notes.append("There is too little text to learn spacing from, so it stays as it was.")
    elif not len(spacing.rows):
        learned.notes.append("Learned spacing was no better on held-back text, so it stays as it was.")
    respaced = base.with_learned(learned.spacing.rows, learned.spacing.weights, {})
    learned.examples = _examples(held_back, base, respaced) if len(learned.spacing.rows) else []

    words, learned.compounds = mine(count_words(_reported(_packed(passages), report), respaced), respaced)
    learned.words = borne_out(words, count_words(_packed(held_back), respaced))
    glosses = Counter(pair for passage in (*passages, *held_back) for pair in glossed_pairs(passage))
    learned.spellings = [pair for pair, _ in glosses.most_common() if pair[1] not in variants_of(pair[0])]
    if not (learned.words or learned.compounds):
        learned.notes.append("No new word is common enough, so the lexicon stays as it was.")
    return learned


def _sample(texts: Iterable[str]) -> list[str]:
    """Passages in a seeded random order."""
    chance = random.Random(0)
    keyed: list[tuple[float, str]] = []
    size, share = 0, 1.0
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"learn takes texts, not {type(text).__name__}")
        for start, end in block_spans(text):
            if (key := chance.random()) < share:
                keyed.append((key, text[start:end]))
                size += end - start + _PASSAGE_OVERHEAD
            if size > MOST_CHARACTERS:
                share *= 0.9
                keyed = [(key, passage) for key, passage in keyed if key < share]
                size = sum(len(passage) + _PASSAGE_OVERHEAD for _, passage in keyed)
    return [passage for _, passage in sorted(keyed)]


def _new_lines(passages: list[str], seen: set[str], room: int) -> Iterator[str]:
    for line in (line for passage in passages for line in passage.splitlines()):
        if room <= 0:
            return
        if line not in seen:
            seen.add(line)
            room -= len(line) + len(SEPARATOR)
            yield line


def _packed(texts: Iterable[str]) -> list[str]:
    return [SEPARATOR.join(pack) for pack in packs(texts)]


def _reported(texts: list[str], report: Progress) -> Iterator[str]:
    for done, text in enumerate(texts):
        report("Counting words", done, len(texts))
        yield text


def _examples(passages: list[str], base: LoadedModel, learned: LoadedModel) -> list[tuple[str, str]]:
    """The commonest changes."""
    changes: Counter[tuple[str, str]] = Counter()
    for line in islice(_new_lines(passages, set(), MOST_CHARACTERS), _EXAMPLE_LINES):
        before, after = (
            respace.corrected_spacing("".join(line.split()), model.spacer).split() for model in (base, learned)
        )
        differences = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        for kind, old_start, old_end, new_start, new_end in differences:
            old, new = " ".join(before[old_start:old_end]), " ".join(after[new_start:new_end])
            if kind == "replace" and len(old) <= _LONGEST_EXAMPLE and old.replace(" ", "") == new.replace(" ", ""):
                changes[old, new] += 1
    return [pair for pair, _ in changes.most_common(_EXAMPLES)]


def _as_file(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
