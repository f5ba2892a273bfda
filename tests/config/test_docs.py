import json
import re
from collections import Counter

import pytest

from flows.spec import check
from tests.support.install import REPO

PAGES = [REPO / "README.md", *sorted((REPO / "docs").glob("*.md"))]
VARIABLE = r"CALLPATH_[A-Z_]*[A-Z]"


def text_of(*paths):
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def prose(page):
    return re.sub(r"```.*?```", "", text_of(page), flags=re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_formats_example_passes_check():
    example = re.search(r"```json\n(.*?)```", (REPO / "docs/flow-format.md").read_text(), re.S)[1]
    assert check(json.loads(example)).as_json() == {"errors": [], "warnings": []}


@pytest.mark.parametrize(
    "page", [*PAGES, REPO / "CONTRIBUTING.md", REPO / "CHANGELOG.md"], ids=lambda page: page.name
)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_links_to_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)", text_of(PAGES[0])))
    assert linked == {page.name for page in PAGES[1:]}


def test_each_variable_is_documented_and_defined_once():
    read = set(re.findall(rf'\(\s*"({VARIABLE})"', text_of(*(REPO / "config/settings").glob("*.py"))))
    manual = text_of(*PAGES)
    assert "CALLPATH_HOME" in read
    assert read - set(re.findall(VARIABLE, manual)) == set()
    rows = Counter(re.findall(VARIABLE, " ".join(re.findall(r"^\|([^|]*)\|", manual, re.M))))
    assert [name for name, count in rows.items() if count > 1] == []


def test_each_documented_variable_exists():
    folders = ("config", "flows", "calls", "integrations", "tests/support")
    sources = [path for folder in folders for path in (REPO / folder).rglob("*.py")]
    known = set(re.findall(VARIABLE, text_of(*sources, REPO / "deploy/compose.yaml")))
    # The name of each credential makes a variable of its own.
    named = {re.sub(r"(?<=_CREDENTIAL)_.*", "", name) for name in re.findall(VARIABLE, text_of(*PAGES))}
    assert named - known == set()


@pytest.mark.parametrize("page", ["docs/architecture.md", "CONTRIBUTING.md"])
def test_every_file_that_a_guide_names_exists(page):
    folders = ("config", "flows", "calls", "integrations", "tests", "benchmarks")
    files = [f"/{path.relative_to(REPO)}" for folder in folders for path in (REPO / folder).rglob("*.py")]
    named = re.findall(r"`([a-z_/]+\.py)`", text_of(REPO / page))
    assert named and [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []
