import json
import re

import pytest

from flows.spec import check
from tests.support import tutorial
from tests.support.install import REPO


@pytest.mark.slow
def test_the_tutorials_commands_publish_an_agent_and_rehearse_a_campaign(tmp_path):
    tutorial.follow(tmp_path, PYTHONPATH=str(REPO), CALLPATH_PRELOAD="0")


def test_check_finds_the_three_mistakes_that_the_tutorial_makes_and_none_in_its_finished_flow():
    text = re.search(r"salon\.json <<'END'\n(.*?)^END", "".join(tutorial.blocks("sh")), re.S | re.M)[1]
    assert check(json.loads(text)).as_json() == {"errors": [], "warnings": []}

    flow = json.loads(text.replace("{day}", "{dya}"))
    next(step for step in flow["steps"] if step["id"] == "time")["required"] = False
    next(step for step in flow["steps"] if step["id"] == "offer")["paths"] = []
    warnings = " ".join(warning["message"] for warning in check(flow).as_json()["warnings"])
    assert "Did you mean {day}?" in warnings and "It says {time}, which may have no value" in warnings
    assert "A caller who says no goes on to " in warnings
