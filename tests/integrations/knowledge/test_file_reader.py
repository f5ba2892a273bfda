import io
import zipfile

import docx
import pytest
from docx.oxml import OxmlElement

from integrations.knowledge import file_reader
from integrations.knowledge.file_reader import passages_of, read
from integrations.knowledge.formats import BadDocument
from tests.integrations.knowledge.files import FAQ, MARKDOWN, TEXT, pdf, saved, word

SAME = {
    "faq.txt": TEXT.encode(),
    "notepad.txt": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "unicode.txt": TEXT.encode("utf-16"),
    "ansi.txt": TEXT.encode("cp1252"),
    "padded.txt": TEXT.encode() + bytes(8),
    "faq.md": MARKDOWN.encode(),
    "windows.md": MARKDOWN.replace("\n", "\r\n").encode("utf-8-sig"),
    "FAQ.PDF": pdf(TEXT),
    "faq.docx": word(),
}


def bomb():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(101_000_000))
    return buffer.getvalue()


@pytest.mark.parametrize("name", SAME)
def test_every_format_gives_the_same_passages(name):
    assert read(name, SAME[name]) == FAQ


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.txt", bytes, "empty"),
        ("a.txt", lambda: b" \n\n---\n", "empty"),
        ("a.txt", lambda: bytes(range(256)) * 9, "isn't plain text"),
        ("a.txt", lambda: pdf(TEXT), "isn't plain text"),
        ("a.txt", lambda: b"a" * 20_000_001, "20 MB"),
        ("a.txt", lambda: b"Some words. " * 260_000, "3,000,000 characters"),
        ("a.pdf", lambda: pdf(None, None, "Scanned with Acme"), "scanned"),
        ("a.pdf", lambda: pdf(""), "empty"),
        ("a.pdf", lambda: pdf(TEXT, encrypted=True), "encrypted"),
        ("a.pdf", lambda: pdf(TEXT)[:200], "damaged"),
        ("a.docx", lambda: saved(docx.Document()), "empty"),
        ("a.docx", lambda: word()[:5000], "damaged"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        ("a.docx", bomb, "unpacks to more than 100 MB"),
        ("a.doc", word, "Save it as .docx"),
        ("a.xlsx", word, "Only text"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(name, make, cause):
    with pytest.raises(BadDocument, match=cause):
        read(name, make())


def test_a_file_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(file_reader, "MAX_SECONDS", 0.001)
    with pytest.raises(BadDocument, match="too much time"):
        read("faq.docx", word())


def test_a_sentence_crosses_a_pdfs_pages_without_their_margins():
    pages = ["Refunds are paid to the card", "that was used.", "Shipping is free."]
    data = pdf(*(f"Acme handbook\n{text}\nPage {number} of 3" for number, text in enumerate(pages, 1)))
    assert passages_of(".pdf", data) == ["Refunds are paid to the card that was used.", "Shipping is free."]


def test_a_tables_row_stands_alone():
    rows = [["Plan", "Price", "Users"], ["Basic", "$9", "1"], ["Team", "$49", "5"]]
    document = docx.Document()
    for cells, row in zip(document.add_table(3, 3).rows, rows, strict=True):
        for cell, text in zip(cells.cells, row, strict=True):
            cell.text = text
    markdown = "\n".join("|".join(row) for row in [rows[0], ["---"] * 3, *rows[1:]])
    wanted = ["Plan: Basic; Price: $9; Users: 1.", "Plan: Team; Price: $49; Users: 5."]
    assert passages_of(".docx", saved(document)) == passages_of(".md", markdown.encode()) == wanted


def test_tracked_changes_read_as_accepted():
    document = docx.Document()
    paragraph = document.add_paragraph("Returns take ")
    for tag, text in [("w:del", "14"), ("w:ins", "30")]:
        change = OxmlElement(tag)
        change.append(paragraph.add_run(text)._r)
        paragraph._p.append(change)
    paragraph.add_run(" days.")
    assert passages_of(".docx", saved(document)) == ["Returns take 30 days."]


@pytest.mark.parametrize("extension", [".txt", ".md"])
@pytest.mark.parametrize("price", ["₹199", "€5", "£5"])
def test_one_currency_sign_is_read_as_written(extension, price):
    assert passages_of(extension, f"Delivery costs {price}.".encode()) == [f"Delivery costs {price}."]
