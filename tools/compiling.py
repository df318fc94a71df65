"""Compiles the analysis with mypyc when the package is built. Without a compiler, the same source is interpreted."""

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from setuptools import Extension
from setuptools.command.build_ext import build_ext

LIBRARY = Path("analyzer/whoosh_ko")
# The modules that loop over letters and words. The others would gain nothing, and take time to compile.
COMPILED = """
    support/array_cache support/memo support/runs
    korean/text/cuts korean/text/hangul korean/text/letters korean/text/normalize korean/text/scripts korean/text/tags
    korean/text/words korean/text/particles
    korean/lexicon/nouns korean/lexicon/verbs korean/lexicon/word_parts
    korean/spacing/lattice korean/spacing/network korean/spacing/spacer
    korean/blocks korean/codes korean/compounds korean/content_words korean/grams korean/inner_words korean/notations
    korean/query_weights korean/query_words korean/respace
    analysis/block_stream search/query_builder indexing/korean_inverter
    segments/array_field segments/byte_strings segments/field segments/number_lists segments/segment_file
    segments/stock_field
    search/document_sets search/executor search/reranking search/term_scores search/written_matching
""".split()  # noqa: SIM905
# The types are checked in CI. Here other packages stay unread, so that none of their releases can fail a build.
_MYPY_OPTIONS = ["--config-file=", "--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent"]
# It makes setuptools call `CompileIfPossible`, which finds the real extensions.
PLACEHOLDER = Extension("whoosh_ko.compiled", [])


class CompileIfPossible(build_ext):
    def run(self) -> None:
        self.extensions = []
        # In an editable install, compiled modules would hide every edit of their source.
        if self.editable_mode:
            return
        self._remove_binaries()
        try:
            self._compile()
        except (Exception, SystemExit) as error:
            self._remove_binaries()
            self.warn(f"whoosh-ko could not be compiled, and will run more slowly: {error}")

    def _remove_binaries(self) -> None:
        """The modules work only together, so none may be left of an earlier or a failed build."""
        for suffix in EXTENSION_SUFFIXES:
            for path in Path(self.build_lib).rglob(f"*{suffix}"):
                path.unlink()

    def _compile(self) -> None:
        from mypyc.build import mypycify

        extensions = self.distribution.ext_modules = mypycify(
            [*_MYPY_OPTIONS, f"--cache-dir={os.devnull}", *(f"{LIBRARY / name}.py" for name in COMPILED)],
            opt_level="2",
            debug_level="0",
            target_dir=self.build_temp,
            group_name="whoosh_ko.compiled",
        )
        if sys.platform == "linux":
            # Otherwise no function of a shared library is inlined.
            for extension in extensions:
                extension.extra_compile_args = [
                    *extension.extra_compile_args,
                    "-fno-semantic-interposition",
                    "-fno-plt",
                ]
        command = build_ext(self.distribution)
        command.build_lib, command.build_temp, command.parallel = self.build_lib, self.build_temp, os.cpu_count()
        command.ensure_finalized()
        command.run()
