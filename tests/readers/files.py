"""Writes small files of each format."""

import io
import zipfile
from pathlib import Path

import docx
import openpyxl
import pypdfium2
from hwpx import HwpxDocument
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas

pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HYSMyeongJo-Medium"))


def write_pdf(path, *pages, **options):
    """A page is a list of lines: a size, an indent, the drop from the line before, and a text."""
    canvas = Canvas(path if isinstance(path, io.BytesIO) else str(path), **options)
    for lines in pages:
        y = 800
        for size, indent, drop, text in lines:
            y -= drop
            canvas.setFont("HYSMyeongJo-Medium", size)
            canvas.drawString(50 + indent, y, text)
        canvas.rect(10, 10, 20, 20)
        canvas.showPage()
    canvas.save()


def write_docx(path, heading, text, cell):
    document = docx.Document()
    document.add_heading(heading)
    document.add_paragraph(text[:2]).add_run(text[2:])
    document.add_table(1, 2).cell(0, 1).text = cell
    document.sections[0].footer.paragraphs[0].text = "대외비"
    document.save(path)


def write_xlsx(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def write_hancom(path, *paragraphs):
    document = HwpxDocument.new()
    for text in paragraphs:
        document.add_paragraph(text)
    document.save_to_path(path)


def page_image(lines):
    """Takes a page as `write_pdf` does, and gives it as a scanner would."""
    file = io.BytesIO()
    write_pdf(file, lines)
    return pypdfium2.PdfDocument(file)[0].render(3).to_pil()


def write_scan(path, *pages):
    """A page that is a text has a text layer, and the others are images."""
    canvas = Canvas(str(path))
    for page in pages:
        if isinstance(page, str):
            canvas.setFont("HYSMyeongJo-Medium", 12)
            canvas.drawString(50, 700, page)
        else:
            canvas.drawImage(ImageReader(page_image(page)), 0, 0, 595, 842)
        canvas.showPage()
    canvas.save()


def rewrite_member(path, name, *replacements):
    """Each old text is followed by its replacement."""
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old.encode() in members[name]
        members[name] = members[name].replace(old.encode(), new.encode())
    Path(path).write_bytes(zipped(members))


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()
