"""Reading files as people save them: JSON, and the one decoder for all other text."""

import codecs
import json
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from flows.spec import limits

# Indentation and UTF-16 make a file several times the size of the flow in it, which Check measures.
FILE_BYTES = 8 * limits.FLOW_BYTES
ENCODINGS = ["utf-8", "cp1252"]  # In this order, because nearly any bytes pass for Windows-1252.
# A NUL after a value is an export's padding. Before a letter, it is binary data or UTF-16 with no mark.
NOT_TEXT = re.compile(r"\0\w")
_UTF8_PAIR = re.compile(rb"[\xc2-\xf4][\x80-\xbf]")
# Windows-1252 can pass for the letters left out here, as with É or ß before a closing quote.
_LIKELY_MEANT = re.compile("[\x80-\u017f\u0370-\u06ff\u0900-\U0010ffff]")


class FileError(ValueError):
    """The message names the cause, and not the file."""


class MixedEncodings(FileError):
    pass


def refuse_utf8_lines(data: bytes) -> None:
    """For text that isn't UTF-8 as a whole. Read in another encoding, such a line would turn ₹ into â‚¹."""
    for line in filter(_UTF8_PAIR.search, data.splitlines() if b"\0" not in data else ()):
        with suppress(UnicodeDecodeError):
            if _LIKELY_MEANT.search(line.decode()):
                raise MixedEncodings("The file mixes text encodings. Save it in UTF-8.")


def decode(data: bytes) -> str:
    """Raises FileError for what isn't text in UTF-8, UTF-16 or Windows-1252."""
    return decode_with_encoding(data)[0]


def decode_with_encoding(data: bytes) -> tuple[str, str]:
    """For a file that is too long to hold: the encoding of a stretch of it reads the rest."""
    from bs4 import UnicodeDammit  # Here, because most commands decode nothing.

    if data in (b"", codecs.BOM_UTF16_LE):  # An empty file, as Notepad may save it.
        return "", ENCODINGS[0]
    read = UnicodeDammit(data, user_encodings=ENCODINGS)
    text, encoding = read.unicode_markup or "", read.original_encoding or ""
    if not encoding.startswith("utf"):
        refuse_utf8_lines(data)
    # Any other encoding is the library's guess, and a wrong one would change names without a sign.
    is_guess = not encoding.startswith(("utf", "cp1252")) or (text and read.contains_replacement_characters)
    if is_guess or read.detector.sniffed_encoding not in (None, encoding) or NOT_TEXT.search(text):
        raise FileError("The file isn't text in an encoding that can be read. Save it in UTF-8.")
    return text, encoding


def read_json(source: str | Path | bytes, *, max_bytes: int = FILE_BYTES) -> Any:
    """The JSON in a file, given by its path or as its bytes."""
    data = source if isinstance(source, bytes) else read_at_most(Path(source), max_bytes + 1)
    if len(data) > max_bytes:
        raise FileError(
            f"The file is larger than {limits.size(max_bytes)}. "
            f"A flow can hold {limits.size(limits.FLOW_BYTES)}."
        )
    return parse_json(data, "The file")


def parse_json(text: str | bytes, what: str) -> Any:
    """Strict JSON. `what` is the subject of the error's sentence."""

    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            near = f" (the one with id {json.dumps(found['id'])})" if isinstance(found.get("id"), str) else ""
            raise FileError(f"{what} has the key {json.dumps(key)} twice in one object{near}. Keep one.")
        return found

    def refuse(word: str) -> None:
        raise FileError(f"{what} isn't valid JSON: {word} isn't a number.")

    try:
        return json.loads(text, object_pairs_hook=once_each, parse_constant=refuse)
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise FileError(f"{what} is empty.") from None
        raise FileError(
            f"{what} isn't valid JSON at line {error.lineno}, column {error.colno}: {_cause(error)}."
        ) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(f"{what} isn't text in UTF-8 at line {line}. Save it as JSON, in UTF-8.") from None
    except RecursionError:
        raise FileError(f"{what} is nested too many levels deep.") from None
    except FileError:
        raise
    except ValueError:
        raise FileError(f"{what} holds a number with too many digits.") from None


def parse_data(text: str, what: str) -> dict[str, Any]:
    """A JSON object that a call can be sent."""
    data = parse_json(text, what)
    if fault := limits.data_fault(data) or (not isinstance(data, dict) and "must be a JSON object"):
        raise FileError(f"{what} {fault}.")
    return data


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if after.startswith(("//", "/*", "#")):
        return "JSON can't hold comments"
    if after.startswith("```"):
        return "remove the ``` lines around it"
    if after.startswith(("'", "“", "”", "‘")):
        return 'text needs straight double quotes, "like this"'
    if before.endswith(",") and after.startswith(("}", "]")):
        return "remove the comma after the last item"
    return error.msg.removesuffix(" at").removesuffix(" starting")


def read_at_most(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise FileError(f"The file can't be read: {error.strerror}.") from None
    except ValueError:
        raise FileError("The file can't be read: its name holds a character that no name can.") from None
