"""A campaign on real processes that are killed at random, judged by the carrier's and a receiver's own logs.

With DATABASE_URL and REDIS_URL it runs a server, beat and two workers, and kills the workers. Without, it
runs `serve` alone, and kills that. Everything else goes through the REST API.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import pairwise
from urllib.request import ProxyHandler, Request, build_opener

from tests.support.http_server import Server
from tests.support.install import REPO, free_port
from tests.support.twilio_server import OURS, TwilioServer, wait_for

FLOW = {"format": 1, "name": "Greeter", "steps": [{"id": "hello", "kind": "line", "line": "Hello."}]}
RETRY = {"max_attempts": 2, "delays": {"busy": 1, "no_answer": 1}}
OUTCOMES = {"completed": "hung_up", "busy": "busy", "no-answer": "no_answer"}
# By a number's last digit, how its calls go in turn. The rest are answered at once.
PLAYS = {"1": ["busy", "completed"], "2": ["busy", "no-answer"], "3": ["no-answer", "completed"]}


class Process:
    def __init__(self, arguments, env, log, code):
        self.code = code
        self.arguments, self.env, self.log = [sys.executable, *arguments], env, log
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self.running = subprocess.Popen(
                self.arguments, env=self.env, cwd=self.code, stdout=log, stderr=log
            )

    def kill(self):
        self.running.kill()
        self.running.wait()


@dataclass
class Report:
    kills: int = 0
    dials: int = 0
    seconds: float = 0
    longest_silence: float = 0  # between two dials
    most_at_once: int = 0
    most_in_a_second: int = 0
    faults: list[str] = field(default_factory=list)


def plays_for(phone):
    return PLAYS.get(phone[-1], ["completed"])


def run(folder, services, *, contacts, kills, at_once=8, a_second=10, patience=90, seed=1):
    """`services` holds DATABASE_URL and REDIS_URL, or nothing. Kills come at random points of the list."""
    phones = [f"+1212{5550000 + n}" for n in range(contacts)]
    barred, rung, chance = set(phones[7::20]), Counter(), random.Random(seed)

    def plays(call):
        rung[call.to] += 1
        return (plays_for(call.to) * 9)[rung[call.to] - 1]

    with ExitStack() as stack:
        twilio, receiver = stack.enter_context(TwilioServer(plays)), stack.enter_context(Server())
        twilio.ring_seconds = 0.3
        api, victims = start(stack, folder, services)
        api(
            "webhooks/", url=receiver.url, events=["contact.finished", "campaign.finished", "campaign.paused"]
        )
        agent = api("agents/", flow=FLOW)["id"]
        api(f"agents/{agent}/publish/")
        # The carrier's limits are looser, so it is the campaign's that are put to the test.
        limits = {"max_concurrent": 2 * at_once, "calls_per_second": 2 * a_second}
        carrier = api("carriers/", name="Loopback", kind="twilio", **twilio.settings, **limits)
        api("numbers/", number=OURS, carrier=carrier["id"])
        for phone in barred:
            api("do-not-call/", phone=phone)
        settings = {"from": [OURS], "hours": None, "max_concurrent": at_once, "calls_per_second": a_second}
        campaign = api("campaigns/", name="Crashes", agent=agent, retry=RETRY, **settings)["id"]
        api(f"campaigns/{campaign}/contacts/", contacts=[{"phone": phone} for phone in phones])
        api(f"campaigns/{campaign}/start/")

        def keep_waiting(condition):
            """For as long as something still happens."""
            news, last_news = 0, time.monotonic()
            while not condition() and time.monotonic() - last_news < patience:
                if (count := len(receiver.received) + len(twilio.dials)) > news:
                    news, last_news = count, time.monotonic()
                time.sleep(0.1)

        began = time.monotonic()
        for point in sorted(chance.sample(range(2, contacts - len(barred)), kills)):
            keep_waiting(lambda point=point: len(rung) >= point)
            assert len(rung) >= point, (
                f"It stalled. {[log.read_text()[-2000:] for log in folder.glob('*.log')]}"
            )
            time.sleep(chance.uniform(0, 0.2))
            victim = chance.choice(victims)
            victim.kill()
            victim.start()

        def heard():
            return {one.headers["webhook-id"]: json.loads(one.body) for one in list(receiver.received)}

        keep_waiting(lambda: len(receiver.received) > contacts and len(heard()) > contacts)
        times = [call.at for call in twilio.dials]
        return Report(
            kills=kills,
            dials=len(times),
            seconds=time.monotonic() - began,
            longest_silence=max((after - before for before, after in pairwise(times)), default=0),
            most_at_once=twilio.most_at_once(),
            most_in_a_second=twilio.most_in_a_second(),
            faults=list(_judge(phones, barred, twilio, list(heard().values()), at_once, a_second)),
        )


def _judge(phones, barred, twilio, events, at_once, a_second):
    rings = Counter(call.to for call in twilio.dials)
    finished = [event["data"] for event in events if event["type"] == "contact.finished"]
    told, results = Counter(one["phone"] for one in finished), {one["phone"]: one for one in finished}
    for phone in phones:
        due = [] if phone in barred else plays_for(phone)
        if rings[phone] != len(due):
            yield f"{phone} was rung {rings[phone]} times, not {len(due)}."
        if told[phone] != 1:
            yield f"{phone} had {told[phone]} contact.finished events."
        elif (result := (results[phone]["outcome"], results[phone]["attempts"])) != (
            OUTCOMES[due[-1]] if due else None,
            len(due),
        ):
            yield f"{phone} was reported as {result}, after {due}."
    if twilio.most_at_once() > at_once:
        yield f"{twilio.most_at_once()} calls were under way at once."
    if twilio.most_in_a_second() > a_second:
        yield f"{twilio.most_in_a_second()} calls were made in a second."
    if (others := [e["type"] for e in events if e["type"] != "contact.finished"]) != ["campaign.finished"]:
        yield f"The campaign's own events were {others}."


def start(stack, folder, services, code=REPO):
    """Gives a function that POSTs to the API, and the processes to kill."""
    port = free_port()
    url, opener = f"http://127.0.0.1:{port}", build_opener(ProxyHandler({}))
    foreign = ("DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE", "OPENAI_API_KEY", "OPENAI_BASE_URL")
    env = {name: value for name, value in os.environ.items() if name not in foreign} | services
    env |= {"CALLPATH_HOME": str(folder / "home"), "CALLPATH_PUBLIC_URL": url, "CALLPATH_PRELOAD": "0"}
    env |= {"CALLPATH_ALLOWED_NETWORKS": "127.0.0.0/8", "CALLPATH_ADMIN_PASSWORD": "crash run"}
    env["PYTHONPATH"] = os.pathsep.join([str(code), *filter(None, [env.get("PYTHONPATH")])])

    def launch(name, *arguments):
        process = Process(arguments, env, folder / f"{name}.log", code)
        stack.callback(process.kill)
        return process

    def is_up():
        assert server.running.poll() is None, server.log.read_text()
        try:
            with opener.open(f"{url}/healthz", timeout=5):
                return True
        except OSError:
            return False

    server = launch("server", "manage.py", "serve", "--port", str(port))
    wait_for(is_up, 120)
    victims = [server]
    if services:
        celery = ["-m", "celery", "-A", "config"]
        launch("beat", *celery, "beat")
        victims = [launch(name, *celery, "worker", "-n", name, "--without-mingle") for name in ("one", "two")]
    command = [sys.executable, "manage.py", "createapikey", "Crashes"]
    key = subprocess.run(
        command, env=env, cwd=code, capture_output=True, text=True, check=True
    ).stdout.split()[-1]

    def api(route, **body):
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        with opener.open(
            Request(f"{url}/api/v1/{route}", json.dumps(body).encode(), headers), timeout=60
        ) as answer:
            return json.load(answer)

    return api, victims
