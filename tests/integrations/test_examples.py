import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("script", sorted(Path(__file__).parents[2].glob("examples/*.py")), ids=lambda path: path.name)
def test_an_example_prints_what_it_says(script, tmp_path):
    result = subprocess.run([sys.executable, "-X", "utf8", script], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert result.stdout == script.read_text("utf-8").split("# Prints: ")[1].replace("\n# ", "\n"), result.stderr
