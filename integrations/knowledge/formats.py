"""Each kind of file as an outline: a paragraph a line, `#` before a heading, `-` before a list item."""

import io
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import regex

from flows.base.files import FileError, decode
from integrations.knowledge import tables
from integrations.knowledge.words import PATTERNS

MAX_PAGES = 2000
MAX_UNPACKED_BYTES = 100_000_000
# Word keeps both its old format and a password-protected .docx in this container.
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
PAGE_NUMBER = regex.compile(rf"(?i)({PATTERNS.page} )?[-– ]*\d{{1,4}}( ?({PATTERNS.out_of}|/) ?\d+)?[-– ]*")


class BadDocument(ValueError):
    """The message names the cause, and what to do about it."""


def plain(data: bytes) -> str:
    if not data.startswith((b"%PDF", b"PK\x03\x04", COMPOUND_FILE, b"{\\rtf")):
        with suppress(FileError):
            return decode(data)
    raise BadDocument("This isn't plain text. Give the file its real extension, or save it as UTF-8 text.")


def markdown(data: bytes) -> str:
    from markdown_it import MarkdownIt

    source = regex.sub(r"(?s)\A---\r?\n\w+:.*?\n---\r?\n", "", plain(data))  # Front matter
    lines: list[str] = []
    rows: list[tables.Row] = []
    mark, in_table = "", False
    for token in MarkdownIt().enable("table").parse(source):
        match token.type:
            case "heading_open":
                mark = "#" * int(token.tag[1]) + " "
            case "list_item_open":
                mark = "- "
            case "tr_open":
                in_table = True
                rows.append([])
            case "table_close":
                lines += tables.lines_of(rows)
                rows, in_table = [], False
            case "inline" if in_table:
                rows[-1].append(tables.Cell(" ".join(_inline(token).split())))
            case "inline":
                lines.append(mark + _inline(token))
                mark = ""
            case "fence" | "code_block":
                lines.append(token.content)
            case "html_block":
                lines.append(
                    regex.sub(r"(?s)<!--.*?-->|<(script|style).*?</\1>|<[^<>]*>", " ", token.content)
                )
    return "\n\n".join(lines)


def _inline(token: Any) -> str:
    return "".join(
        "\n" if child.type.endswith("break") else child.content
        for child in token.children
        if child.type in ("text", "code_inline", "softbreak", "hardbreak")
    )


def pdf(data: bytes) -> str:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise BadDocument("This PDF is encrypted. Save a copy without the password.") from error
        raise BadDocument("This PDF is damaged, or isn't a PDF. Export it again.") from error
    if len(document) > MAX_PAGES:
        raise BadDocument(f"This PDF has {len(document):,} pages, and the limit is {MAX_PAGES:,}. Split it.")

    pages, scanned = [], 0
    for page in document:
        # PDFium marks a word that was hyphenated across two lines with one of these.
        text = regex.sub("[\x02\ufffe]", "", page.get_textpage().get_text_range())
        pages.append([line.strip() for line in text.splitlines() if line.strip()])
        scanned += len(text.strip()) < 30 and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
        page.close()
    if scanned > len(pages) / 2:
        raise BadDocument(
            "This PDF is scanned: its pages are pictures, with no text. Run it through OCR first."
        )
    return "\n".join(_without_margins(pages))


def _without_margins(pages: list[list[str]]) -> Iterator[str]:
    """Drops page numbers, and running headers and footers, which would land in the middle of a sentence."""
    at_edge = Counter(line for lines in pages for line in {*lines[:2], *lines[-2:]})
    running = {line for line, count in at_edge.items() if count >= max(3, 0.8 * len(pages))}
    for lines in pages:
        for position, line in enumerate(lines):
            if 2 <= position < len(lines) - 2 or not (line in running or PAGE_NUMBER.fullmatch(line)):
                yield line


def word(data: bytes) -> str:
    import docx

    from integrations.knowledge.word_body import Body

    if data.startswith(COMPOUND_FILE):
        raise BadDocument(
            "This Word file is encrypted, or in the old .doc format. Save it as .docx, with no password."
        )
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        document = docx.Document(io.BytesIO(data)) if unpacked <= MAX_UNPACKED_BYTES else None
    except MemoryError:
        raise
    except Exception as error:  # From the archive, the XML parser or the library's own look-ups.
        raise BadDocument(
            "This Word file is damaged, or isn't a Word file. Save it again as .docx."
        ) from error
    if document is None:
        raise BadDocument(f"This Word file unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. Split it.")

    text = "\n\n".join(line for line in Body(document).lines() if line.strip("#- "))
    if not text.strip() and document.inline_shapes:
        raise BadDocument(
            "This Word file holds only pictures, as a scanned one does. Run it through OCR first."
        )
    return text


READERS: dict[str, Callable[[bytes], str]] = {
    ".txt": plain,
    ".md": markdown,
    ".markdown": markdown,
    ".pdf": pdf,
    ".docx": word,
}
