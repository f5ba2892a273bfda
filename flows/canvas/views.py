"""The canvas's page, and the JSON requests that it makes."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from flows.base.files import FileError, parse_json
from flows.base.wiring import wired
from flows.canvas import history
from flows.canvas.difference import difference
from flows.canvas.merge import Merge
from flows.canvas.outlines import outlines
from flows.canvas.parts import Document, alike
from flows.canvas.schema import flow_schema
from flows.models import Agent, StaleRevision
from flows.spec import Flow, FlowError, limits
from flows.spec.path_names import with_names
from flows.spec.phrases import WORDS
from flows.web.pages import agent_for, agent_page

MOST_CHANGES_LISTED = 30
MOST_UNDOS = 30
AGENT_URLS = {
    "save": "canvas-save",
    "merge": "canvas-merge",
    "read": "canvas-read",
    "testTool": "canvas-test-tool",
    "publish": "admin:flows_agent_publish",
    "versions": "admin:flows_agent_versions",
    "import": "admin:flows_agent_import",
}
# Title, icon, URL name and the permission that it takes.
OTHER_PAGES = [
    ("Traffic", "monitoring", "traffic", "calls.view_call"),
    ("Tests", "checklist", "review-tests", "review.view_agenttest"),
    ("Test callers", "groups", "review-callers", "review.view_callerround"),
    ("Replays", "replay", "review-replays", "review.view_replay"),
    ("Accuracy", "target", "review-accuracy", "review.view_review"),
    ("Widget", "widgets", "widget-keys", "flows.view_agent"),
]


@require_safe
def page(request: HttpRequest, pk: Any) -> HttpResponse:
    agent = agent_for(request, pk, to_change=False)
    document, workspace = agent.document(), agent.workspace
    data = {
        "key": f"callpath.draft.{request.user.pk}.{agent.pk}",
        "flow": document,
        "revision": agent.revision,
        **agent.check_flow(document).as_json(),
        "outlines": outlines(agent, document),
        "slug": agent.slug,
        "replaced": history.last_replaced(agent, request.user),
        "canChange": admin.site.get_model_admin(Agent).has_change_permission(request),
        "csrf": get_token(request),
        "published": agent.published and agent.published.number,
        "notices": [str(message) for message in messages.get_messages(request)],
        "imported": history.import_notes(agent),
        "urls": {key: reverse(name, args=[agent.pk]) for key, name in AGENT_URLS.items()}
        | {
            "playground": reverse("playground", args=[agent.pk]) + "?embed=1",
            "agents": reverse("admin:flows_agent_changelist"),
            "schema": reverse("flow-schema"),
        },
        "links": [
            {"label": title, "icon": icon, "url": reverse(name, args=[agent.pk])}
            for title, icon, name, permission in OTHER_PAGES
            if request.user.has_perm(permission)
        ],
        "coverage": _coverage(request, agent),
        "install": {
            "knowledge": list(workspace.knowledge_bases.values_list("name", flat=True)),
            "credentials": list(workspace.credentials.values_list("name", flat=True)),
            "agents": list(workspace.agents.exclude(pk=agent.pk).values("slug", "name")),
            "values": list(workspace.named_values.values_list("name", flat=True)),
            "providers": list(workspace.providers.filter(kind="llm").values_list("name", flat=True)),
            "speech": list(
                dict.fromkeys(
                    [
                        *settings.CALLPATH_SPEECH_PROVIDERS,
                        *workspace.providers.exclude(kind="llm").values_list("name", flat=True),
                    ]
                )
            ),
            "sop": workspace.sop,
            "phrases": WORDS,
        },
    }
    return agent_page(request, "canvas/editor.html", agent, title=agent.name, data=data)


def _coverage(request: HttpRequest, agent: Agent) -> dict[str, str] | None:
    links = (
        ("url", "review-coverage", "review.view_agenttest"),
        ("run", "review-tests-run", "review.change_agenttest"),
        ("callers", "review-callers", "review.add_callerround"),
    )
    found = {
        key: reverse(name, args=[agent.pk]) for key, name, needed in links if request.user.has_perm(needed)
    }
    return found if "url" in found else None


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(flow_schema(), json_dumps_params={"indent": 2})


class EditRefused(Exception):
    pass


def takes(*optional: str, **shapes: type) -> Callable[[Callable[..., Document]], Callable[..., HttpResponse]]:
    """A POST of these keys by someone who may edit the agent. The view is given their values."""

    def decorate(view: Callable[..., Document]) -> Callable[..., HttpResponse]:
        @require_POST
        @wraps(view)
        def respond(request: HttpRequest, pk: Any) -> HttpResponse:
            agent = agent_for(request, pk, to_change=True)
            try:
                if request.content_type == "multipart/form-data":
                    raise EditRefused("The request must be JSON.")
                body = parse_json(request.body.decode(errors="replace"), "The request")
                for key, shape in shapes.items():
                    if isinstance(body, dict) and key in optional:
                        body.setdefault(key, shape())
                    if not (isinstance(body, dict) and isinstance(body.get(key), shape)):
                        raise EditRefused(f'The request\'s "{key}" is missing, or of the wrong type.')
                return JsonResponse(view(request, agent, **{key: body[key] for key in shapes}))
            except (EditRefused, FileError) as error:
                return JsonResponse({"refused": str(error)}, status=400)

        return respond

    return decorate


@takes("held", flow=dict, revision=int, held=list)
def save(request: HttpRequest, agent: Agent, flow: Document, revision: int, held: list[Any]) -> Document:
    """`held` is every example that the browser has, in its undo list too. It is told which to forget."""
    erased = wired("erased_examples")(agent)
    try:
        report, status = agent.save_flow(flow, revision), "saved"
    except FlowError as error:
        report, status = error.report, "errors" if agent.revision == revision else "conflict"
    except StaleRevision:
        # The answer to an earlier try may have been lost on the way.
        erased.strike(flow)
        report = agent.check_flow(flow)
        status = "saved" if alike(report.document, agent.document()) else "conflict"
    else:
        if agent.revision != revision:
            history.note_edit(agent, request.user)
    answer = {"status": status, "revision": agent.revision, **report.as_json()}
    return answer | {"erased": erased.among(held, flow), "outlines": outlines(agent, flow)}


@takes("earlier", base=dict, flow=dict, choices=dict, earlier=list)
def merge(
    request: HttpRequest, agent: Agent, base: Document, flow: Document, choices: Document, earlier: list[Any]
) -> Document:
    """Answers with both sides' edits in one flow, which the canvas then saves as usual.

    `earlier` is its undo list. Each entry gets their edits too, so that Undo takes back only one's own.
    """
    earlier = earlier[-MOST_UNDOS:]
    for side in (base, flow, *earlier):
        if fault := limits.data_fault(side, max_bytes=limits.FLOW_BYTES, max_levels=limits.FLOW_LEVELS):
            raise EditRefused(f"The flow {fault}.")
        wired("erased_examples")(agent).strike(side)
    try:
        # Not Check: the draft may be older than one of its errors, which these edits mend.
        Flow.model_validate(base)
    except ValueError:
        raise EditRefused("The draft that these edits began from isn't a valid flow.") from None
    before = with_names(base)
    # Frozen, so that what loses a clash can still be had from Versions.
    theirs, merging = agent.snapshot(), Merge(choices)
    written = agent.document() if theirs.document.get("parts") else theirs.document
    try:
        merged = merging.flows(before, flow, written)
        undone = [Merge(choices, otherwise="theirs").flows(before, each, written) for each in earlier]
    except (KeyError, TypeError, AttributeError):
        # It can't be checked first: edits that have errors are merged too.
        raise EditRefused("These edits aren't shaped like a flow, so they can't be combined.") from None
    changes = [str(change) for change in difference(before, written)]
    if len(changes) > MOST_CHANGES_LISTED:
        changes[MOST_CHANGES_LISTED:] = [f"and {len(changes) - MOST_CHANGES_LISTED} more"]
    editor = history.last_editor(agent)
    return {
        "flow": merged,
        "earlier": undone,
        "theirs": written,
        "revision": agent.revision,
        "by": "You, in another window," if editor == request.user else str(editor or "Someone else"),
        "changes": changes,
        "clashes": merging.clashes,
    }


@takes(text=str)
def read(request: HttpRequest, agent: Agent, text: str) -> Document:
    """The raw editor's text, once it is a flow that the panels can show."""
    flow = parse_json(text, "This")
    wired("erased_examples")(agent).strike(flow)
    if errors := agent.check_flow(flow).errors:
        raise EditRefused("\n".join(map(str, errors)))
    return {"flow": flow}
