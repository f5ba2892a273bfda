"""What some requests need first, and the background work that they leave."""

from collections.abc import Callable
from typing import Any

from django.core.files import File
from django.utils import timezone

from benchmarks.scaling import inputs, stored
from benchmarks.scaling.site import Site
from benchmarks.scaling.stored import Rows
from calls.campaigns.imports.intake import receive
from calls.campaigns.imports.models import ContactImport
from calls.do_not_call.models import ListImport
from calls.models import Call
from calls.review import agent_tests, replays
from calls.review.callers import rounds
from calls.review.models import CallerRound
from calls.takeovers import acts
from calls.uploads import work
from flows.engine.inputs import StaffActed
from flows.models import ApiKey
from flows.models.keys import digest_of

Scene = Callable[[Site], Rows]
PERSON = "+919800079199"
SECONDS = 3600  # for work that would otherwise go on in stretches


def instead(kind: str, other: str) -> Scene:
    return lambda site: {kind: site.rows[other]}


def spare(kind: str) -> Scene:
    return instead(kind, f"spare {kind}")


def unused_agent(site: Site) -> Rows:
    return {"agent": stored.new_agent(site.rows["workspace"], site.flow(name="Unused"))}


def edited_draft(site: Site) -> None:
    """No test has run on it."""
    site.rows["agent"].save_flow(site.flow(thanks="Many thanks."))


def new_chat(site: Site) -> Rows:
    return dict.fromkeys(("call", "trial"), site.chat(purpose="playground"))


def long_chat(site: Site) -> Rows:
    return dict.fromkeys(("call", "trial"), site.long_chat)


def claimed(holder: Callable[[Site], str]) -> Scene:
    def scene(site: Site) -> Rows:
        rows = new_chat(site)
        acts.act(rows["call"], StaffActed(action="claim", holder=holder(site), name="Asha"))
        return rows

    return scene


def key_holder(site: Site) -> str:
    return f"key {ApiKey.objects.get(digest=digest_of(site.key)).pk} Asha"


def frequent_caller(site: Site) -> None:
    theirs = Call.objects.filter(channel="phone").order_by("created_at").values("pk")[: 10 * site.scale]
    Call.objects.filter(pk__in=theirs).update(to_number=PERSON)


def running_callers(site: Site) -> Rows:
    return {"callerround": rounds.start(site.rows["agent"])}


def previewed(site: Site) -> Rows:
    with site.contact_file("csv").open("rb") as file:
        upload = receive(site.rows["campaign"], File(file), region="IN")
    read_uploads()
    upload.refresh_from_db()
    return {"import": upload}


def manual(site: Site) -> Any:
    return site.file("guide.md", inputs.manual(stored.SECTIONS * site.scale))


def read_uploads() -> None:
    for kind in (ContactImport, ListImport):
        for upload in kind.objects.filter(due_at__lte=timezone.now()):
            upload.claim()
            work.run(upload)
            assert not upload.error, upload.error


def run_replay() -> None:
    replays.work_on(replays.unattended().get().pk, SECONDS)


def run_tests() -> None:
    agent_tests.run_due(SECONDS)


def run_callers() -> None:
    rounds.work_on(CallerRound.objects.get(status="running").pk, SECONDS)
