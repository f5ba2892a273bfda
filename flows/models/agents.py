"""An agent, and its draft as rows. They change only through `save_flow`, or by losing an erased example.

So a draft passed Check when it was saved, though perhaps a laxer one.
"""

import copy
import json
import uuid
from collections import defaultdict
from dataclasses import replace
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.dispatch import Signal
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.module_loading import import_string

from flows.models.fields import DocumentField
from flows.models.parts import AgentsAsParts, copies_of
from flows.models.versions import Version
from flows.models.workspaces import Workspace
from flows.spec import CheckReport, Finding, Flow, FlowError, check
from flows.spec.expressions import orders_in
from flows.spec.part_copies import slug_from, without_copies
from flows.spec.path_names import unused

Document = dict[str, Any]
# Sent with `agent` and `document`, under the draft's lock. A receiver may take examples out of the document,
# and returns warnings.
about_to_store = Signal()


class TestsFail(Exception):
    def __init__(self, tests: list[Any], unrun: int) -> None:
        told = [f"{len(tests)} test{pluralize(len(tests), ' fails,s fail')} on this draft."] if tests else []
        told += [f"{unrun} test{pluralize(unrun, ' is,s are')} still running."] if unrun else []
        super().__init__(" ".join(told))
        self.tests = tests


class StaleRevision(Exception):
    def __init__(self, current: int) -> None:
        super().__init__(
            f"Someone else has saved this agent since you opened it. It is at revision {current}."
        )
        self.current = current


class Agent(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="agents")
    name = models.CharField(max_length=200, editable=False)
    # The flow's own, or else made from the name that the agent began with.
    slug = models.CharField(max_length=64, blank=True, db_default="", editable=False)
    # The flow, with its steps and global paths taken out.
    body = DocumentField(default=dict, editable=False)
    revision = models.PositiveIntegerField(default=0, editable=False)
    published = models.ForeignKey(Version, models.SET_NULL, null=True, editable=False, related_name="+")
    created_at = models.DateTimeField("created", auto_now_add=True)
    updated_at = models.DateTimeField("edited", default=timezone.now, editable=False)

    class Meta:
        ordering = ["name", "created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "slug"], condition=~models.Q(slug=""), name="one_agent_a_slug"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def document(self) -> Document:
        """The draft as it is stored now. `revision` is brought up to date with it."""
        row = Agent.objects.filter(pk=self.pk)
        while True:
            self.name, self.body, self.revision = row.values_list("name", "body", "revision").get()
            steps = list(Step.objects.filter(agent=self).values_list("pk", "body"))
            paths: dict[int | None, list[Document]] = defaultdict(list)
            for step_pk, body in Path.objects.filter(agent=self).values_list("step", "body"):
                paths[step_pk].append(body)
            # A save between those reads would give half of each flow.
            if row.filter(revision=self.revision).exists():
                whole = [_with(body, "paths", paths[pk]) for pk, body in steps]
                return _with(_with(copy.deepcopy(self.body), "steps", whole), "global_paths", paths[None])

    def check_flow(self, document: Any, *, to_publish: bool = False) -> CheckReport:
        """Check, with the workspace's agents as the parts that it can name."""
        parts = AgentsAsParts(self, drafts_too=not to_publish)
        report = check(without_copies(document, parts.knows), parts.find, self._own_slug)
        return replace(report, warnings=[*report.warnings, *parts.warnings]) if report.flow else report

    def frozen(self) -> Document:
        """The draft, with a copy of each of its parts as that is now."""
        document = self.document()
        return (document.get("parts") and self.check_flow(document).frozen) or document

    def is_unchanged_since(self, version: Version) -> bool:
        return version.revision == self.revision or same(version.document, self.frozen())

    def save_flow(self, document: Any, revision: int | None = None) -> CheckReport:
        """Check a flow and make it the draft, of a new agent too. With `revision`, only over that one."""
        report = self.check_flow(document)
        if report.document is None:
            raise FlowError(report)
        with transaction.atomic():
            self._take_slug(report.document)
            draft = self._lock(revision)
            answers: Any = about_to_store.send(Agent, agent=self, document=report.document)
            if not same(draft, report.document):
                self._store(report.document)
        return replace(report, warnings=[*report.warnings, *(one for _, some in answers for one in some)])

    def publish(self, note: str = "", by: Any = None, revision: int | None = None) -> Version:
        """Freeze the draft for new calls. If it is what is already published, that version stays."""
        with transaction.atomic():
            document = self._lock(revision)
            report = self.check_flow(document, to_publish=True)
            document = (document.get("parts") and report.frozen) or document
            if self.published is None or not same(self.published.document, document):
                if report.errors:
                    raise FlowError(report)
                last = self.versions.aggregate(last=models.Max("number"))["last"] or 0
                version = self.versions.create(
                    number=last + 1,
                    revision=self.revision,
                    document=document,
                    copies=copies_of(document),
                    note=note,
                    published_by=by,
                )
                self.put_in_use(version)
                return version
            return self.published

    def put_in_use(self, version: Version) -> None:
        """New calls use this earlier version, or a later one again. The draft stays as it is."""
        self.published, self.updated_at = version, timezone.now()
        self.save(update_fields=["published", "updated_at"])

    def snapshot(self) -> Version:
        """The draft, frozen without a number, for a call that tries it out."""
        self.refresh_from_db(fields=["name", "body", "revision"])
        # A part may have changed, though the draft hasn't.
        if not self.body.get("parts") and (made := self.versions.filter(number=None, revision=self.revision)):
            return made[0]
        document = self.frozen()
        return self.versions.get_or_create(
            number=None, revision=self.revision, copies=copies_of(document), defaults={"document": document}
        )[0]

    def published_versions(self) -> "models.QuerySet[Version]":
        return self.versions.exclude(number=None).order_by("-number")

    def forget_trials(self) -> None:
        """Its playground calls go with it when it is deleted. Any other call keeps it from that."""
        self.calls.filter(purpose="playground").delete()

    @transaction.atomic
    def delete(self, *args: Any, **options: Any) -> Any:
        self.forget_trials()
        return super().delete(*args, **options)

    def install_warnings(self, flow: Flow) -> list[Finding]:
        """What this install lacks for the flow, such as a voice, an LLM or a credential."""
        lacking = (
            found if isinstance(found, Finding) else Finding(None, found)
            for name in settings.CALLPATH_PUBLISH_CHECKS
            for each in flow.flows.values()
            for found in import_string(name)(each, self.workspace)
        )
        return list(dict.fromkeys(lacking))

    @property
    def _own_slug(self) -> str:
        return "" if self._state.adding else self.slug

    def _take_slug(self, document: Document) -> None:
        """A new agent is saved here."""
        wanted = document.get("slug")
        if self._own_slug and wanted in (None, self.slug):
            return
        # Under the workspace's lock, so that two saves can't both find a slug free.
        list(Workspace.objects.select_for_update(no_key=True).filter(pk=self.workspace_id).values_list("pk"))
        others = Agent.objects.filter(workspace=self.workspace_id).exclude(pk=self.pk)
        taken = dict(others.values_list("slug", "name"))
        if wanted in taken:
            message = (
                f'The agent “{taken[wanted]}” has the slug "{wanted}". Choose another, or edit that one.'
            )
            raise FlowError(CheckReport([Finding(None, message)]))
        self.slug = wanted or unused(slug_from(document["name"]), taken, "-")
        self.save(update_fields=None if self._state.adding else ["slug"])

    def _lock(self, revision: int | None) -> Document:
        self.published = Agent.objects.select_for_update(no_key=True).get(pk=self.pk).published
        document = self.document()
        if revision is not None and revision != self.revision:
            raise StaleRevision(self.revision)
        return document

    def _store(self, document: Document) -> None:
        self.name, self.body = document["name"], _without(_without(document, "steps"), "global_paths")
        self.revision += 1
        self.updated_at = timezone.now()
        self.save(update_fields=["name", "body", "revision", "updated_at"])
        self.paths.all().delete()
        self.steps.all().delete()
        steps = Step.objects.bulk_create(
            Step(agent=self, index=index, key=step["id"], kind=step["kind"], body=_without(step, "paths"))
            for index, step in enumerate(document["steps"])
        )
        owners: list[tuple[Step | None, Any]] = [(None, document.get("global_paths"))]
        owners += [(row, step.get("paths")) for row, step in zip(steps, document["steps"], strict=True)]
        Path.objects.bulk_create(
            Path(
                agent=self,
                step=step,
                index=index,
                key=path["id"],
                to=path["to"],
                when=path["when"],
                body=path,
            )
            for step, paths in owners
            for index, path in enumerate(paths or [])
        )


class Step(models.Model):
    """`body` is the step without its paths; `key` and `kind` repeat its id and kind for queries."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="steps")
    index = models.PositiveIntegerField()
    key = models.TextField()
    kind = models.CharField(max_length=16)
    body = DocumentField()

    class Meta:
        ordering = ["index"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.key


class Path(models.Model):
    """A global path has no step."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="paths")
    step = models.ForeignKey(Step, models.CASCADE, null=True, related_name="paths")
    index = models.PositiveIntegerField()
    key = models.TextField()
    to = models.TextField()
    when = models.CharField(max_length=16)
    body = DocumentField()

    class Meta:
        ordering = ["index"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.key


def same(one: Any, other: Any) -> bool:
    # As JSON, because Python holds that true equals 1.
    is_equal = json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)
    return is_equal and list(orders_in(one)) == list(orders_in(other))


def _without(part: Document, key: str) -> Document:
    # An empty list holds the key's place, so the flow comes back in the order it was written.
    return part | {key: []} if part.get(key) else part


def _with(part: Document, key: str, items: list[Document]) -> Document:
    return part | {key: items} if items else part
