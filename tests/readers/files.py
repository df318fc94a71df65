"""Writes small files of each format."""

import docx
import openpyxl
from hwpx import HwpxDocument
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas

pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HYSMyeongJo-Medium"))


def write_pdf(path, *pages, **options):
    """A page is a list of lines: a size, an indent, the drop from the line before, and a text."""
    canvas = Canvas(str(path), **options)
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
