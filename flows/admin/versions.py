"""An agent's versions: the list, the difference between any two, restoring and exporting."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from flows.canvas.difference import difference
from flows.canvas.history import RESTORED
from flows.models import Agent, Version
from flows.spec import FlowError
from flows.web.pages import agent_for, agent_page, json_download, log

DRAFT = "draft"
PAGE = 25
EARLIER_DRAFTS = 10


def _version(agent: Agent, key: str) -> Version:
    """A published version goes by its number, and an earlier draft by its id."""
    try:
        return agent.versions.get(**{"number" if key.isdecimal() and len(key) < 10 else "pk": key})
    except (Version.DoesNotExist, ValidationError):
        raise Http404 from None


def _document(agent: Agent, key: str) -> dict[str, Any]:
    return agent.document() if key == DRAFT else _version(agent, key).document


def listing(request: HttpRequest, pk: Any) -> HttpResponse:
    agent = agent_for(request, pk, to_change=False)
    published = agent.published_versions().select_related("published_by").defer("document")
    drafts = agent.versions.filter(number=None).exclude(revision=agent.revision).defer("document")
    old = request.GET.get("from") or (str(agent.published.number) if agent.published else DRAFT)
    new = request.GET.get("to") or DRAFT
    return agent_page(
        request,
        "admin/flows/versions.html",
        agent,
        title="Versions",
        versions=Paginator(published, PAGE).get_page(request.GET.get("page")),
        numbers=[str(number) for number in published.values_list("number", flat=True)],
        drafts=drafts.order_by("-revision")[:EARLIER_DRAFTS],
        sides=[("from", "From", old), ("to", "To", new)],
        changes=difference(
            *(agent.frozen() if key == DRAFT else _document(agent, key) for key in (old, new))
        ),
    )


@require_POST
def restore(request: HttpRequest, pk: Any, key: str) -> HttpResponse:
    agent = agent_for(request, pk, to_change=True)
    version = _version(agent, key)
    name = f"version {version.number}" if version.number else "an earlier draft"
    agent.snapshot()
    try:
        agent.save_flow(version.document)
    except FlowError as error:
        messages.error(request, f"That no longer passes Check, so it wasn't restored. {error}")
        return redirect("admin:flows_agent_versions", pk)
    log(request, agent, f"{RESTORED}{name} as the draft.")
    messages.success(request, f"Restored {name} as the draft. Publish it to use it on calls.")
    return redirect("canvas", pk)


@require_POST
def use(request: HttpRequest, pk: Any, key: str) -> HttpResponse:
    agent = agent_for(request, pk, to_change=True)
    if not (version := _version(agent, key)).number:
        raise Http404
    agent.put_in_use(version)
    log(request, agent, f"Put version {version.number} in use.")
    messages.success(request, f"New calls use version {version.number}. The draft is as it was.")
    return redirect("admin:flows_agent_versions", pk)


def export(request: HttpRequest, pk: Any, key: str = DRAFT) -> HttpResponse:
    agent = agent_for(request, pk, to_change=False)
    name = (slugify(agent.name, allow_unicode=True) or "flow") + (f"-v{key}" if key.isdecimal() else "")
    return json_download(name, _document(agent, key))
