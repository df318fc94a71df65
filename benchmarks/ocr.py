"""How much of real PDFs `--ocr` reads, when their pages are rendered as a scanner would give them.

python benchmarks/ocr.py DATA
"""

import re
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2
from report import print_table

from whoosh_ko.readers import ReadOptions, read_documents
from whoosh_ko.readers.scans import tesseract

DOTS_AN_INCH = 200
MODES = (tesseract.PAGE_MODE, 3, 6)


def row(path: Path, scratch: Path) -> list[str]:
    pdf, scan = pypdfium2.PdfDocument(path), scratch / "scan.pdf"
    words = re.findall(r"\w{2,}", " ".join(page.get_textpage().get_text_range() for page in pdf))
    first, *others = (page.render(DOTS_AN_INCH / 72).to_pil().convert("L") for page in pdf)
    first.save(scan, save_all=True, append_images=others, resolution=DOTS_AN_INCH, quality=90)
    cells = [f"{path.name}, {len(words):,} words"]
    for mode in MODES:
        tesseract.PAGE_MODE, start = mode, time.perf_counter()
        [document] = read_documents(scan, ReadOptions(ocr=True))
        letters, seconds = "".join(document.text.split()), (time.perf_counter() - start) / len(pdf)
        cells.append(f"{sum(word in letters for word in words) / len(words):.3f} ({seconds:.1f} s a page)")
    return cells


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with TemporaryDirectory() as folder:
        paths = sorted(Path(sys.argv[1], "documents").glob("*.pdf"))
        print_table(
            ["Words read", *(f"Page mode {mode}" for mode in MODES)], (row(path, Path(folder)) for path in paths)
        )
