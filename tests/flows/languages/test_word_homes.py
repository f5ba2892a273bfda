"""A language's words stand in its own folder, and its folder is all that there is to fill."""

import ast
import dataclasses
import importlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

import flows.languages
from flows.languages import LANGUAGES, in_all, in_first
from flows.languages.language import Language
from flows.languages.text import fold, words_in

HOME = Path(flows.languages.__file__).parent
ROOT = HOME.parent.parent
FOLDERS = sorted(path.parent for path in HOME.glob("*/__init__.py") if path.parent.name != "parts")
OTHER_CODES = set(LANGUAGES) - {"en"}

# Devanagari's letters, and those that Spanish has and English lacks.
LETTERS = re.compile("[\u0904-\u0939\u0958-\u0961áéíóúñ]", re.IGNORECASE)
# These list what Whisper and Deepgram are good at, whether or not Callpath has the language.
MAY_NAME_CODES = ("EASY_LANGUAGES", "MIXED", "ACCENTS")


def source_files():
    for package in ("config", "flows", "calls", "integrations", "templates"):
        for folder in (ROOT / package).iterdir():
            top = folder / "src" if folder.name == "builder" else folder
            if top not in (HOME, ROOT / "flows/examples", ROOT / "flows/static"):
                paths = [top, *top.rglob("*")]
                yield from (path for path in paths if path.suffix in (".py", ".html", ".js", ".ts", ".tsx"))


def texts_in(source):
    """Each text with its line. Docstrings are left out, since they may quote a caller."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        is_listing = isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in MAY_NAME_CODES
        if is_listing or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            node.value = None
    texts = (node for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [(node.lineno, node.value) for node in texts if isinstance(node.value, str)]


def words_under(folder):
    texts = (text for path in folder.rglob("*.py") for _, text in texts_in(path.read_text()))
    return {fold(word) for text in texts for word in words_in(re.sub(r"\\\w", " ", text))}


@pytest.fixture(scope="module")
def foreign_words():
    """The other languages' own words, less those that English shares: the manual stands for English."""
    english = words_under(HOME / "en") | words_under(HOME / "parts")
    for path in (ROOT / "docs").glob("*.md"):
        english.update(words_in(re.sub(r'"[^"\n]*"|“.*?”|`.*?`', " ", path.read_text())))
    words = set().union(*(words_under(HOME / code) for code in OTHER_CODES))
    return {word for word in words - english if len(word) > 4 and word.isalpha()}


def strays(source, foreign_words, is_python=True):
    found = []
    for line, text in texts_in(source) if is_python else enumerate(source.splitlines(), 1):
        is_a_code = re.sub("-[A-Z][A-Za-z]+$", "", text) in OTHER_CODES
        words = {word.lower() for word in re.findall("[A-Z]?[a-z]+", text)}
        if is_a_code or LETTERS.search(text) or (is_python and words & foreign_words):
            found.append((line, text))
    return found


def test_no_languages_words_stand_outside_its_folder(foreign_words):
    files = list(source_files())
    assert ROOT / "flows/engine/words.py" in files
    found = [
        f"{path.relative_to(ROOT)}:{line}: {text[:80]}"
        for path in files
        for line, text in strays(path.read_text(), foreign_words, path.suffix == ".py")
    ]
    assert not found, "Move these to flows/languages:\n" + "\n".join(found)


@pytest.mark.parametrize(
    "source",
    [
        'YES = "हाँ"',
        'BYE = "adi[oó]s"',
        'THANKS = re.compile(r"thanks|gracias")',
        'SURE = {"sure", "bilkul"}',
        'VOICES = {"en": "amy", "es": "david"}',
        'if language == "hi-Latn": pass',
    ],
)
def test_a_stray_word_is_found(source, foreign_words):
    assert strays(source, foreign_words)


def test_every_folder_is_in_the_registry():
    assert [folder.name for folder in FOLDERS] == sorted(LANGUAGES)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_every_part_in_a_folder_is_in_its_language(folder):
    for path in folder.glob("[!_]*"):
        module = importlib.import_module(f"flows.languages.{folder.name}.{path.stem}")
        for part in (field.name for field in dataclasses.fields(Language)):
            if written := getattr(module, part.upper(), None):
                assert getattr(LANGUAGES[folder.name], part) is written, f"{part} isn't given to the Language"


def test_english_has_every_part_for_the_others_to_fall_back_on():
    assert None not in vars(LANGUAGES["en"]).values()


def test_a_language_that_lacks_a_part_is_treated_as_an_unlisted_one(monkeypatch):
    def phrases(language):
        return language.phrases

    before = in_all(phrases)
    monkeypatch.setitem(LANGUAGES, "xx", dataclasses.replace(LANGUAGES["es"], code="xx", phrases=None))
    assert in_all(phrases) == before
    assert in_first(phrases, "xx")["goodbye"] == "Thank you. Goodbye."
    assert in_first(phrases, "xx", "es-MX")["goodbye"] == "Gracias. Adiós."


def test_importing_the_languages_loads_no_library():
    """Every command imports them."""
    script = "import sys; had = {*sys.modules}; import flows.languages; print(*{*sys.modules} - had)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"flows"}
