"""What pyproject.toml cannot say."""

import re
import runpy
from pathlib import Path

from setuptools import setup

ROOT = Path(__file__).parent
for_pypi = runpy.run_path(str(ROOT / "tools/pypi_readme.py"))["for_pypi"]
compiling = runpy.run_path(str(ROOT / "tools/compiling.py"))
repository = re.search(r'^Repository = "(.+?)/?"', (ROOT / "pyproject.toml").read_text("utf-8"), re.M)

setup(
    long_description=for_pypi((ROOT / "README.md").read_text("utf-8"), repository[1] if repository else None),
    long_description_content_type="text/markdown",
    ext_modules=[compiling["PLACEHOLDER"]],
    cmdclass={"build_ext": compiling["CompileIfPossible"]},
)
