"""Gives an install's agent the earlier, different callers by whose paths drafts are ranked."""

import json
import os
import sys
from itertools import pairwise

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()

from django.utils import timezone  # noqa: E402

from benchmarks.turns.plan import Turn  # noqa: E402
from calls.lifecycle.transitions import create_call  # noqa: E402
from calls.models import Decision  # noqa: E402
from flows.models import Version  # noqa: E402


def add(version: Version, turns: list[Turn]) -> None:
    earlier = {"call": create_call(version, "web"), "number": 0, "at": timezone.now()}
    Decision.objects.bulk_create(
        Decision(**earlier, step=f"topic_{at}", path=f"{at}_{to}", by="ai", confidence=1)
        for at, to in pairwise([0, *(turn["to"] for turn in turns)])
        if at != to
    )


if __name__ == "__main__":
    add(Version.objects.get(agent__name="Topics"), json.load(sys.stdin))
