"""The review queue, and the page that reviews one decision."""

from typing import Any, NamedTuple

from django import forms
from django.contrib import admin, messages
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.html import format_html

from calls.models import Call, Decision, Utterance
from calls.review import corrections
from calls.review.models import Example, Review
from calls.web.timeline import SpokenRow, Timeline
from flows.models import Agent, Version, Workspace
from flows.spec.paths import AiPath
from flows.web.admin import WorkspaceAdmin, name_choices, never, visible
from flows.web.forms.workspaces import only_workspace
from flows.web.pages import admin_page, log, need

PAGE = 50
MOST_COUNTED = 1000
LINES_BEFORE, LINES_AFTER = 6, 2
KEYS = 9


class Finder(forms.Form):
    agent = forms.ModelChoiceField(Agent.objects.none(), empty_label="Any agent")
    why = forms.ChoiceField(
        label="Reason", choices=[("", "Any reason"), *Review.Why.choices, ("sample", "Random sample")]
    )
    purpose = forms.ChoiceField(
        label="Calls", choices=[("", "Real calls"), ("playground", "Playground"), ("rehearsal", "Rehearsals")]
    )
    workspace = forms.ModelChoiceField(Workspace.objects.none(), empty_label="Any workspace")
    reviewed = forms.BooleanField()
    before = forms.IntegerField(label="Page", min_value=0, max_value=2**63 - 1)

    def __init__(self, request: HttpRequest, rows: QuerySet[Review]) -> None:
        given = request.GET.copy()
        if given.get("purpose") == Call.Purpose.REAL:
            del given["purpose"]
        super().__init__(given)
        self.all = rows
        for name, field in self.fields.items():
            field.required, field.widget.attrs["aria-label"] = False, field.label or name.capitalize()
        agents = visible(Agent.objects.only("name", "workspace"), request)
        self.fields["agent"].queryset = agents  # type: ignore[attr-defined]
        self.fields["workspace"].queryset = Workspace.for_user(request.user)  # type: ignore[attr-defined]
        self.names_workspace = only_workspace(request) is None
        name_choices(self.fields["agent"], request)

    def rows(self) -> QuerySet[Review]:
        if not self.is_valid():
            return self.all.none()
        given = self.cleaned_data
        rows = self.all.filter(
            purpose=given["purpose"] or Call.Purpose.REAL, reviewed_at__isnull=not given["reviewed"]
        )
        rows = rows.filter(**{name: given[name] for name in ("agent", "workspace") if given[name]})
        if given["why"]:
            rows = rows.filter(sampled=True) if given["why"] == "sample" else rows.filter(why=given["why"])
        return rows.order_by("-decision_id")

    def count(self) -> str:
        found = self.rows().order_by()[: MOST_COUNTED + 1].count()
        return f"Over {MOST_COUNTED:,}" if found > MOST_COUNTED else str(found)


class Destination(NamedTuple):
    to: str
    title: str
    about: str


@admin.register(Review)
class ReviewAdmin(WorkspaceAdmin):
    has_add_permission = has_delete_permission = never

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        need(request, "review.view_review")
        finder = Finder(request, self.get_queryset(request))
        rows = finder.rows()
        if before := finder.cleaned_data.get("before"):
            rows = rows.filter(decision__lt=before)
        ids = list(rows.values_list("pk", flat=True)[: PAGE + 1])
        said = Utterance.objects.filter(
            call=OuterRef("call"), number__lt=OuterRef("decision__number"), speaker="caller", aside=False
        )
        page = list(
            Review.objects.filter(pk__in=ids[:PAGE])
            .select_related("decision", "call")
            .prefetch_related("agent", "workspace", "call__version")
            .annotate(words=Subquery(said.order_by("-number").values("text")[:1]))
            .order_by("-decision_id")
        )
        older = ids[PAGE - 1] if len(ids) > PAGE else None
        return self._page(request, "queue", finder=finder, reviews=page, older=older)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """Any decision can be reviewed, in the queue or not."""
        need(request, "review.view_review")
        if not (object_id.isdecimal() and len(object_id) < 19):
            raise Http404
        decision = get_object_or_404(
            visible(Decision.objects.all(), request, "call__workspace"), pk=object_id
        )
        finder = Finder(request, self.get_queryset(request))
        if request.method == "POST":
            need(request, "review.change_review")
            recorded = _record(request, decision)
            return redirect(self._next(request, finder, decision) if recorded else request.get_full_path())

        timeline = Timeline(decision.call)
        move = next(row for row in timeline.moves if row.moment.pk == decision.pk)
        lines = [row for row in timeline.rows if isinstance(row, SpokenRow)]
        steps = corrections.steps_for(decision)
        nearby = _destinations(decision, decision.call.version, steps)
        review = Review.objects.filter(decision=decision).first()
        return self._page(
            request,
            "decision",
            call=decision.call,
            move=move,
            before=[row for row in lines if row.moment.number < decision.number][-LINES_BEFORE:],
            after=[row for row in lines if row.moment.number > decision.number][:LINES_AFTER],
            review=review,
            is_example=Example.objects.filter(decision=decision).exists(),
            nearby=nearby,
            others=[pair for pair in steps.items() if pair[0] not in (decision.step, decision.to)],
            finder=finder,
            skip=self._next(request, finder, decision),
        )

    def _next(self, request: HttpRequest, finder: Finder, decision: Decision) -> str:
        if "call" in request.GET:
            return f"{reverse('admin:calls_call_change', args=[decision.call_id])}#decision-{decision.pk}"
        following = finder.rows().filter(decision__lt=decision.pk).values_list("pk", flat=True).first()
        filters = request.GET.copy()
        filters.pop("before", None)
        if following is None:
            return reverse("admin:review_review_changelist", query=filters)
        return reverse("admin:review_review_change", args=[following], query=filters)

    def _page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        return admin_page(request, f"review/{template}.html", title="Review", opts=self.opts, **context)


def _destinations(decision: Decision, version: Version, names: dict[str, str]) -> list[Destination]:
    """Where else the call could have gone from this step, the likeliest first."""
    flow, found = version.flow, dict[str, Destination]()
    rank = {option["path"]: index for index, option in enumerate(decision.alternatives)}
    paths = [*flow.by_id[decision.step].paths, *flow.at(decision.step).global_paths]
    for path in sorted(paths, key=lambda path: rank.get(path.id, len(rank))):
        about = path.condition if isinstance(path, AiPath) else path.label or f"By its {path.when} path"
        found.setdefault(path.to, Destination(path.to, names[path.to], about))
    if following := flow.following.get(decision.step):
        found.setdefault(following, Destination(following, names[following], "The next step"))
    return [each for each in found.values() if each.to not in (decision.to, decision.step)][:KEYS]


def _record(request: HttpRequest, decision: Decision) -> bool:
    to = request.POST.get("to", request.POST.get("other") or None)
    if to is None:
        messages.error(request, "Choose the step that the call should have gone to.")
        return False
    as_example = "example" in request.POST and bool(to)
    may_edit = request.user.has_perm("flows.change_agent")
    if as_example:
        need(request, "flows.change_agent")
    try:
        done = corrections.record(
            decision, to or None, request.user, as_example=as_example, may_edit=may_edit
        )
    except corrections.NoSuchStep as error:
        messages.error(request, str(error))
        return False
    verdict = "Confirmed." if done.review.right else f"Corrected to {done.review.to or 'a stay'}."
    admin.site.get_model_admin(Review).log_change(request, done.review, verdict)
    if done.test:
        url = reverse("review-tests", args=[done.test.agent_id])
        messages.success(
            request, format_html('Corrected. It is now <a class="underline" href="{}">a test</a>.', url)
        )
    elif done.no_test:
        messages.warning(request, f"Corrected, but the call couldn't become a test. {done.no_test}")
    else:
        messages.success(request, "Confirmed.")
    if done.example_withdrawn:
        log(request, decision.call.agent, f"Took back the example from decision {decision.pk}.")
        messages.success(request, "The earlier review's example was taken out of the draft.")
    elif done.example_left:
        messages.warning(request, done.example_left)
    if done.example_added:
        log(request, decision.call.agent, f"Added an example from decision {decision.pk}.")
        messages.success(request, "The caller's words are now an example on that path, in the draft.")
    elif done.no_example:
        messages.warning(request, f"No example was added. {done.no_example}")
    return True
