"""Archives, mail, subtitles and the other text formats."""

import base64
from email.message import EmailMessage
from pathlib import Path

import pytest
from files import write_hancom, zipped
from helpers import hits

from whoosh_ko import InputError
from whoosh_ko.readers import ReadOptions, read_documents


def test_each_file_in_an_archive_is_a_hit(run):
    write_hancom("inner.hwp", "마스크 과태료")
    members = {
        "a/XXXX.hwp": Path("inner.hwp").read_bytes(),
        "도면.dwg": b"\0",
        "깨짐.docx": b"PK",
        "__MACOSX/._a.txt": "우산",
        "안쪽.zip": zipped({"메모.txt": "장화"}),
    }
    # zipfile cannot write a name in CP949 itself.
    Path("자료.zip").write_bytes(zipped(members).replace(b"XXXX", "방역".encode("cp949")))
    assert "자료.zip/깨짐.docx: damaged" in run("index", "ix", "자료.zip").stderr
    names = [hit["name"] for query in ("방역 과태료", "도면", "깨짐", "장화", "우산") for hit in hits(run, query)]
    assert names == ["자료.zip/a/방역.hwp", "자료.zip/도면.dwg", "자료.zip/깨짐.docx", "자료.zip/안쪽.zip/메모.txt"]
    assert [len(hits(run, "과태료", "--type", kind)) for kind in ("hwp", "zip", "txt")] == [1, 1, 0]
    run("index", "ix", "--exclude", "메모.*")
    assert not hits(run, "장화")


def test_the_limits_of_an_archive_hold_for_all_that_is_inside(tmp_path, monkeypatch):
    monkeypatch.setattr("whoosh_ko.readers.source.LARGEST_UNPACKED", 1 << 20)
    monkeypatch.setattr("whoosh_ko.readers.registry.MOST_MEMBERS", 10)
    half = zipped({"a.txt": b" " * 600_000})
    many = zipped({f"{number}.txt": "" for number in range(6)})
    for inner, cause in [(half, "unpacks to more"), (many, "more than the limit of 10 files")]:
        (tmp_path / "a.zip").write_bytes(zipped({"a.zip": inner, "b.zip": inner}))
        with pytest.raises(InputError, match=cause):
            list(read_documents(tmp_path / "a.zip"))
    nested = zipped({"a.txt": "우산"})
    for _ in range(4):
        nested = zipped({"a.zip": nested})
    (tmp_path / "a.zip").write_bytes(nested)
    messages = []
    assert [document.text for document in read_documents(tmp_path / "a.zip", on_left_out=messages.append)] == [""]
    assert "inside more than 3 archives" in messages[0]


def test_a_mail_with_its_attachments(run):
    mail, forwarded = EmailMessage(), EmailMessage()
    mail["Subject"], mail["From"], mail["Date"] = "견적 요청", "이누리 <nuri@example.org>", "5 Mar 2024 12:00 +0000"
    mail.set_content("납기는 금요일입니다.")
    mail.add_alternative("<p>납기는 <b>금요일</b>입니다.", subtype="html")
    mail.add_attachment("품명,수량\n우산,3".encode("cp949"), "application", "octet-stream", filename="견적서.csv")
    forwarded.set_content("장화도 필요합니다.")
    mail.add_attachment(forwarded)
    Path("a.eml").write_bytes(mail.as_bytes())
    run("index", "ix", ".")
    [hit] = hits(run, "이누리 납기")
    assert (hit["title"], hit["date"][:7]) == ("견적 요청", "2024-03")
    assert next(read_documents("a.eml")).text.count("납기는 금요일") == 1
    assert [hit["name"] for word in ("우산", "장화") for hit in hits(run, word)] == [
        "a.eml/견적서.csv",
        "a.eml/message.eml",
    ]


@pytest.mark.parametrize("charset", ["ks_c_5601-1987", "euc-kr"])
def test_a_mail_from_a_korean_mailer(tmp_path, charset):
    text = "똠방각하".encode("cp949")
    subject = b"=?%s?B?%s?=" % (charset.encode(), base64.b64encode(text))
    lines = [
        b"Subject: " + subject,
        b"From: " + text + b" <a@example.org>",
        b"Content-Type: text/plain; charset=" + charset.encode(),
    ]
    (tmp_path / "a.eml").write_bytes(b"\r\n".join([*lines, b"", text]))
    [mail] = read_documents(tmp_path / "a.eml")
    assert (mail.title, mail.text) == ("똠방각하", "From: 똠방각하 <a@example.org>\n\n똠방각하")


@pytest.mark.parametrize(
    ("name", "content", "encoding", "text"),
    [
        (
            "a.srt",
            "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>비가</i> 온다\r\n\r\n2\r\n00:00:03,000 --> 00:00:04,000\r\n7",
            "cp949",
            "비가 온다\n\n7",
        ),
        (
            "a.smi",
            "<SAMI><STYLE><!--P{}--></STYLE><SYNC Start=1><P Class=KR>비가<br>온다<SYNC Start=2>&nbsp;<SYNC>눈",
            "utf-16",
            "비가\n온다\n\n눈",
        ),
        ("a.html", "<meta charset='Shift_JIS'><p>東京の天気", "shift_jis", "東京の天気"),
        ("a.html", "<meta http-equiv=content-type content='text/html; charset=iso-8859-1'>café", "latin-1", "café"),
        (
            "a.md",
            '# 가\n**"나"**는 [다](http://a.kr) `라` List<Item>\n- ![마](a.png)',
            "utf-8",
            '가\n\n"나"는 다 라 List<Item>\n\n마',
        ),
    ],
)
def test_text_is_read_as_it_is_shown(tmp_path, name, content, encoding, text):
    (tmp_path / name).write_bytes(content.encode(encoding))
    assert [document.text for document in read_documents(tmp_path / name)] == [text]


@pytest.mark.parametrize("encoding", [None, "cp949"])
def test_a_user_defined_character_does_not_refuse_its_file(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes("김".encode("cp949") + b"\xc9\xa1" + "수 과장".encode("cp949"))
    assert next(read_documents(tmp_path / "a.txt", ReadOptions(encoding))).text == "김\ue000수 과장"


def test_text_right_under_a_markdown_heading_has_that_heading(run):
    Path("a.md").write_text("## 날씨\n비가 온다.\n## 준비물\n우산을 챙긴다.", "utf-8")
    run("index", "ix", "a.md")
    assert [(hit["heading"], hit["paragraph"]) for hit in hits(run, "우산")] == [("준비물", "우산을 챙긴다.")]
