import json
import re

from flows.spec import check
from tests.conftest import REPO


def test_the_formats_example_passes_check():
    example = re.search(r"```json\n(.*?)```", (REPO / "docs/flow-format.md").read_text(), re.S)[1]
    assert check(json.loads(example)).as_json() == {"errors": [], "warnings": []}
