"""Each `callpath` command, as a process of its own. Its start is part of its time."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import httpx2
from allauth.mfa.models import Authenticator
from django.conf import settings

from benchmarks.scaling import inputs, stored
from benchmarks.scaling.site import Site
from benchmarks.scaling.stopwatch import Action
from tests.support.install import MANAGE, free_port


@dataclass(frozen=True)
class Command:
    word: str
    about: str = ""
    arguments: Callable[[Site], list[Any]] = lambda site: []
    typed: Callable[[Site], str] = lambda site: ""
    home: Callable[[Site], Any] = lambda site: settings.CALLPATH_HOME
    # In place of running it to its end.
    instead: Callable[[Site], AbstractContextManager[Action]] | None = None

    @property
    def name(self) -> str:
        return f"callpath {self.word}{self.about and ', '}{self.about}"

    @contextmanager
    def ready(self, site: Site) -> Iterator[Action]:
        if self.instead:
            with self.instead(site) as action:
                yield action
        else:
            arguments, typed, home = self.arguments(site), self.typed(site), self.home(site)
            yield lambda: _run(self.word, *arguments, typed=typed, CALLPATH_HOME=str(home))


def _run(*arguments: Any, typed: str = "", **env: str) -> None:
    command = [sys.executable, *MANAGE, *map(str, arguments)]
    done = subprocess.run(command, input=typed, env=os.environ | env, capture_output=True, text=True)
    assert not done.returncode, (done.stderr or done.stdout)[-500:]


def _new_home(site: Site) -> Path:
    return Path(tempfile.mkdtemp(dir=site.folder))


def _backup(site: Site) -> Path:
    """The one that an earlier case has made, if any has."""
    if not (path := next(site.folder.glob("*/backup.zip"), None)):
        _run("backup", path := _new_home(site) / "backup.zip")
    return path


def _restored(site: Site) -> Path:
    """A copy of the install in which nothing is dialled or delivered, so that a server can run on it."""
    if not (home := site.folder / "restored").exists():
        _run("restore", _backup(site), CALLPATH_HOME=str(home))
    return home


def _to_restore(site: Site) -> Path:
    return _new_home(site) if (home := site.folder / "restored").exists() else home


@contextmanager
def _server(home: Path, preload: bool) -> Iterator[str]:
    port, env = free_port(), os.environ | {"CALLPATH_HOME": str(home), "CALLPATH_PRELOAD": str(int(preload))}
    command, url = [sys.executable, *MANAGE, "serve", "--port", str(port)], f"http://127.0.0.1:{port}"
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as server, httpx2.Client() as client:
        try:
            give_up = time.monotonic() + 120
            while not _is_up(client, url):
                assert server.poll() is None and time.monotonic() < give_up, "It never came up."
                time.sleep(0.1)
            yield url
        finally:
            server.kill()


def _is_up(client: httpx2.Client, url: str) -> bool:
    with suppress(httpx2.TransportError):
        return client.get(f"{url}/healthz").is_success
    return False


@contextmanager
def _until_ready(site: Site) -> Iterator[Action]:
    home = _restored(site)

    def start() -> None:
        with _server(home, preload=True):
            pass

    yield start


@cache
def _remote(site: Site) -> list[str]:
    """Only the command's own processor time is counted. The server's shows on the clock."""
    os.environ["CALLPATH_API_KEY"] = site.key
    return ["--url", site.enter_context(_server(_restored(site), preload=False))]


def _flow(site: Site) -> list[Path]:
    return [site.file("flow.json", site.flow())]


def _scenarios(site: Site) -> list[Path]:
    scenarios = [inputs.scenario(stored.TURNS)] * stored.OF_EACH * site.scale
    return [site.file("scenarios.json", {"flow": site.flow(), "scenarios": scenarios})]


def _labelled(site: Site) -> list[Path]:
    paths = {"price": "Asks what something costs.", "stock": "Asks when something is back in stock."}
    items = [
        {
            "question": "How can I help?",
            "reply": f"How much is the one in aisle {n}?",
            "paths": paths,
            "expect": "price",
        }
        for n in range(2 * site.scale)
    ]
    return [site.file("turns.jsonl", "\n".join(map(json.dumps, items)))]


def _with_a_second_factor(site: Site) -> list[str]:
    Authenticator.objects.get_or_create(user=site.rows["user"], type="totp", defaults={"data": {}})
    return [site.rows["user"].username]


COMMANDS = [
    Command("checkflow", arguments=_flow),
    *(
        Command(
            "convertflow",
            name,
            lambda site, name=name: [site.file("export.json", inputs.export(name, site.steps))],
        )
        for name in ("bolna", "retell", "vapi")
    ),
    Command("testflow", arguments=_scenarios),
    Command("testcallers", arguments=lambda site: [site.file("flow.json", inputs.flow(site.steps // 4))]),
    Command("evaluate", arguments=_labelled),
    Command("chat", arguments=_flow, typed=lambda site: "\n".join(inputs.turns(stored.TURNS * site.scale))),
    Command("say", arguments=lambda site: [" ".join(inputs.sentences(20 * site.scale))]),
    *(
        Command(
            "readcontacts", kind.upper(), lambda site, kind=kind: [site.contact_file(kind), "--region", "IN"]
        )
        for kind in ("csv", "xlsx")
    ),
    Command("createapikey", arguments=lambda site: ["Timed"]),
    Command("resetsecondfactor", arguments=_with_a_second_factor),
    Command("migrate", "with nothing to do"),
    Command("backup", arguments=lambda site: [_new_home(site) / "backup.zip"]),
    Command("restore", arguments=lambda site: [_backup(site)], home=_to_restore),
    Command("serve", "until it is ready", instead=_until_ready),
    Command("pull", arguments=lambda site: [site.rows["agent"].pk, *_remote(site)]),
    Command(
        "push", arguments=lambda site: [site.file("pushed.json", site.flow(name="Pushed")), *_remote(site)]
    ),
    Command("release", arguments=lambda site: ["--keep-paused"], home=_restored),
]
# These have no input, so they run only once, after the large ones.
OF_ONE_SIZE = [
    Command("--version"),
    Command("help"),
    Command("fetchmodels", "with the models present"),
    Command("migrate", "in a new home", home=_new_home),
    Command("demo", "in a new home", home=_new_home),
]
