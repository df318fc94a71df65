"""Word, PowerPoint, Hancom and PDF files keep their text, their headings and their tables."""

import os
import shutil
import struct
from pathlib import Path

import docx
import pptx
import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from files import page_image, rewrite_member, write_hancom, write_pdf, write_scan
from helpers import hits
from hwpx import HwpxDocument
from hwpx.hwp5.cfb import CompoundFile, build_compound_file, read_all_streams
from reportlab.pdfgen.canvas import Canvas
from syhwp._crypt import section_key

from whoosh_ko.readers import read_documents

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract") and "CI" not in os.environ, reason="needs Tesseract")
NOTICE = [
    (14, 0, 60, "도서관 주차장은 다음 주부터 공사를 시작합니다."),
    (14, 0, 24, "차량은 정문 옆에 세우기 바랍니다."),
]


def only(path):
    [document] = read_documents(path)
    return document


def headings(document):
    return [document.text[start:end] for start, end in document.headings]


def tables(document):
    return [[row.split("\t") for row in document.text[start:end].split("\n\n")] for start, end in document.tables]


def test_a_word_file_has_each_word_once_and_apart(tmp_path):
    document = docx.Document()
    document.add_paragraph("자리")
    document.save(path := tmp_path / "a.docx")
    runs = (
        "<w:r><w:ruby><w:rt><w:r><w:t>한자</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>漢字</w:t></w:r></w:rubyBase></w:ruby>"
        "<w:t>교육</w:t><w:ptab/><w:t>쪽수</w:t></w:r><w:moveFrom><w:r><w:t>옮긴 글</w:t></w:r></w:moveFrom>"
        "<w:moveTo><w:r><w:tab/><w:t>옮긴 글</w:t></w:r></w:moveTo>"
    )
    rewrite_member(path, "word/document.xml", "<w:r><w:t>자리</w:t></w:r>", runs)
    assert only(path).text == "漢字교육 쪽수 옮긴 글\n\n한자"


def test_tables_keep_their_rows_and_their_empty_cells(tmp_path):
    rows = [["구분", "", "일수"], ["", "", ""], ["", "경조사", "5"]]
    word, hancom = docx.Document(), HwpxDocument.new()
    for table in (word.add_table(3, 3), hancom.add_table(3, 3)):
        for number, row in enumerate(rows):
            for column, text in enumerate(row):
                table.cell(number, column).text = text
    word.save(tmp_path / "a.docx")
    hancom.save_to_path(tmp_path / "a.hwpx")
    hancom.save_to_path(tmp_path / "a.hwp")
    markup = "".join(f"<tr>{''.join(f'<td>{text}' for text in row)}" for row in rows)
    (tmp_path / "a.html").write_text(f"<table><tr><td><table>{markup}</table><td>&nbsp;</table>", "utf-8")
    (tmp_path / "a.md").write_text("|구분||일수|\n|-|-|-|\n| | | |\n||**경조사**|5|", "utf-8")
    assert [tables(only(path)) for path in tmp_path.iterdir()] == [[rows]] * 5


@pytest.mark.parametrize("name", ["a.hwp", "a.hwpx"])
def test_a_hancom_file_has_its_header_and_its_headings(tmp_path, name):
    document = HwpxDocument.new()
    document.add_paragraph("복무 규정", char_pr_id_ref=document.styles.ensure_run(size=18))
    document.add_heading("적용 범위", 1)
    for text in [
        "제1장 총칙",
        "제3조(휴가) 직원은 해마다 보름을 쉴 수 있다.",
        "제3조에 따라 신청서를 낸다.",
        "Ⅱ. 추진 배경",
    ]:
        document.add_paragraph(text)
    document.add_paragraph("\uf06c 제1장 총칙 ···· 3")
    document.page.set_header(text="대외주의")
    document.page.set_footer(text="총무과")
    document.save_to_path(tmp_path / name)
    found = only(tmp_path / name)
    assert headings(found) == ["복무 규정", "적용 범위", "제1장 총칙", "제3조(휴가)", "Ⅱ. 추진 배경"]
    assert "대외주의" in found.text and "총무과" in found.text and "• 제1장" in found.text


def test_a_distribution_file_reads_like_its_original(tmp_path):
    write_hancom(path := tmp_path / "a.hwp", "제1장 총칙", "입찰에 부치는 사항")
    original, streams = only(path).text, dict(read_all_streams(CompoundFile(path.read_bytes())))
    body, seed = streams.pop("BodyText/Section0"), bytes(range(256))
    encryptor = Cipher(algorithms.AES(section_key(seed)), modes.ECB()).encryptor()
    streams["ViewText/Section0"] = struct.pack("<I", 28 | 256 << 20) + seed + encryptor.update(body + bytes(16))
    header = bytearray(streams["FileHeader"])
    header[36] |= 4
    path.write_bytes(build_compound_file((streams | {"FileHeader": bytes(header)}).items()))
    assert only(path).text == original == "제1장 총칙\n\n입찰에 부치는 사항"


def test_slides_are_pages(run):
    slides = pptx.Presentation()
    slides.slides.add_slide(slides.slide_layouts[6])
    slide = slides.slides.add_slide(slides.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "하반기 계획", "신제품을 낸다"
    slide.notes_slide.notes_text_frame.text = "예산은 말하지 않는다"
    slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "경쟁사"
    slides.save("a.pptx")
    run("index", "ix", "a.pptx")
    found = [hit for word in ("신제품", "예산", "경쟁사") for hit in hits(run, word)]
    assert [(hit["page"], hit["heading"]) for hit in found] == [(2, "하반기 계획")] * 3


def test_an_old_word_file(tmp_path):
    text = "제1장 총칙\r연차는 보름이다.\r"
    header = bytearray(1024)
    struct.pack_into("<HH", header, 0, 0xA5EC, 0xC1)
    struct.pack_into("<II", header, 24, len(header), len(header) + 2 * len(text))
    pieces = struct.pack("<BIIIHIH", 2, 16, 0, len(text), 0, len(header), 0)
    struct.pack_into("<II", header, 0x1A2, 0, len(pieces))
    streams = {"WordDocument": (header + text.encode("utf-16-le")).ljust(4096, b"\0"), "0Table": pieces.ljust(4096)}
    (tmp_path / "a.doc").write_bytes(build_compound_file((name, bytes(data)) for name, data in streams.items()))
    found = only(tmp_path / "a.doc")
    assert (found.text, headings(found)) == ("제1장 총칙\n\n연차는 보름이다.", ["제1장 총칙"])


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
@pytest.mark.parametrize("is_drawn_turned", [False, True])
def test_a_turned_page_reads_forwards(tmp_path, turn, is_drawn_turned):
    canvas = Canvas(str(tmp_path / "a.pdf"), pagesize=(600, 600))
    canvas.setPageRotation(turn)
    canvas.translate(300, 300)
    canvas.rotate(turn * is_drawn_turned)
    canvas.setFont("HYSMyeongJo-Medium", 12)
    canvas.drawString(-200, 0, "우산은 3층 현관에 둔다.")
    canvas.save()
    assert only(tmp_path / "a.pdf").text == "우산은 3층 현관에 둔다."


def test_a_forms_values_follow_their_labels(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    for y, label, value, flags in [
        (700, "Name", "Nuri", ""),
        (600, "Code", "secret", "password"),
        (500, "City", "Jeju", ""),
    ]:
        canvas.drawString(50, y, label)
        canvas.acroForm.textfield(value=value, x=150, y=y - 5, height=20, fieldFlags=flags)
    canvas.showPage()
    canvas.save()
    assert only(tmp_path / "a.pdf").text.split() == ["Name", "Nuri", "Code", "City", "Jeju"]


def test_scanned_pages_are_named_and_blank_files_are_not(run):
    write_scan("mixed.pdf", "우산", NOTICE, NOTICE, "장화", NOTICE)
    write_pdf("blank.pdf", [])
    write_hancom("blank.hwpx")
    result = run("index", "ix", ".")
    assert result.exit_code == 0 and "blank" not in result.stderr
    for output in (result.stderr, run("status", "ix").stdout):
        assert "mixed.pdf: has only images on 3 pages (2-3, 5); index it with --ocr" in output


@needs_tesseract
@pytest.mark.slow
def test_ocr_reads_images_and_scanned_pages_and_is_remembered(run):
    write_scan("a.pdf", "우산", NOTICE)
    page_image(NOTICE).save("b.png")
    Path("c.txt").write_text("장화", "utf-8")
    run("index", "ix", ".")
    assert not hits(run, "주차장")
    assert "1 added, 1 updated, 0 removed, 1 unchanged" in run("index", "ix", "--ocr").stdout
    page_image(NOTICE).save("d.jpg")
    run("index", "ix")
    assert sorted((hit["title"], hit["page"]) for hit in hits(run, "주차장 공사")) == [("a", 2), ("b", 1), ("d", 1)]
    assert hits(run, "우산")[0]["page"] == 1
    run("index", "ix", "--no-ocr")
    assert not hits(run, "주차장")


def test_ocr_without_its_program_says_so_and_takes_no_list_of_files_for_an_image(run, monkeypatch):
    monkeypatch.setenv("PATH", "")
    page_image(NOTICE).save("a.png")
    Path("b.png").write_text("a.png\n", "utf-8")
    errors = run("index", "ix", ".", "--ocr").stderr
    assert "a.png: --ocr needs the program `tesseract`" in errors and "b.png: damaged" in errors


def test_hocr_has_only_the_chosen_reading_with_its_spaces(tmp_path):
    line = "<span class=ocr_line title='bbox 0 0 300 20'>old <b>red</b> barn <ins>door</ins><del>boor</del></span>"
    choices = "<span class=ocrx_cinfo id=lstm_choices_1><span id=choice_1>x</span><span id=choice_2>y</span></span>"
    word = f"<span class=ocr_line title='bbox 0 90 99 110'><span class=ocrx_word title='bbox 0 90 99 110'>key{choices}"
    (tmp_path / "a.hocr").write_text(f"<div class=ocr_page>{line}{word}", "utf-8")
    assert only(tmp_path / "a.hocr").text.split() == ["old", "red", "barn", "door", "key"]
