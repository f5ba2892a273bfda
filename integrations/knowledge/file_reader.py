"""Turns an uploaded file into passages, or says why it can't.

The parsers run in a process of their own. A file built to exhaust them then costs only that process,
and a long one doesn't hold the interpreter that carries live calls.
"""

import contextlib
import json
import subprocess
import sys
from pathlib import PurePath

from flows.base.processes import launch
from integrations.knowledge.formats import READERS, BadDocument
from integrations.knowledge.splitter import split

MAX_FILE_BYTES = 20_000_000
MAX_CHARACTERS = 3_000_000
MAX_PASSAGES = 20_000
MAX_SECONDS = 45
MAX_MEMORY_BYTES = 1_000_000_000
TOO_HEAVY = "This file is damaged, or takes too much time or memory to read. Export it again, or split it."


def check_file(name: str, size: int) -> None:
    """What can be refused without reading it."""
    extension = PurePath(name).suffix.lower()
    if extension == ".doc":
        raise BadDocument("This is Word's old .doc format. Save it as .docx.")
    if extension not in READERS:
        raise BadDocument("Only text (.txt), Markdown (.md), PDF (.pdf) and Word (.docx) files can be read.")
    if size > MAX_FILE_BYTES:
        raise BadDocument(f"This file is larger than the limit of {MAX_FILE_BYTES // 10**6} MB. Split it.")
    if not size:
        raise BadDocument("This file is empty.")


def read(name: str, data: bytes) -> list[str]:
    check_file(name, len(data))
    with launch(__name__, PurePath(name).suffix.lower(), stderr=subprocess.DEVNULL) as child:
        try:
            result = json.loads(child.communicate(data, MAX_SECONDS)[0])
        except (subprocess.TimeoutExpired, ValueError) as error:  # One that died has written nothing.
            raise BadDocument(TOO_HEAVY) from error
        finally:
            child.kill()
    if "refused" in result:
        raise BadDocument(result["refused"])
    return result["passages"]


def passages_of(extension: str, data: bytes) -> list[str]:
    outline = READERS[extension](data)
    if len(outline) > MAX_CHARACTERS:
        raise BadDocument(f"This file holds more than {MAX_CHARACTERS:,} characters of text. Split it.")
    passages = split(outline)
    if not passages:
        raise BadDocument("This file is empty: it holds no text, or only headings.")
    if len(passages) > MAX_PASSAGES:
        raise BadDocument(f"This file makes more than {MAX_PASSAGES:,} passages. Split it.")
    return passages


def _main() -> None:
    with contextlib.suppress(ImportError, ValueError):  # Windows has no such limit, and macOS refuses it.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    try:
        print(json.dumps({"passages": passages_of(sys.argv[1], sys.stdin.buffer.read())}))
    except BadDocument as error:
        print(json.dumps({"refused": str(error)}))


if __name__ == "__main__":
    _main()
