"""The workspace that a request works in. A session has one for all its tabs, so each form carries its own."""

from typing import Any

from django.http import HttpRequest

from flows.models import Agent, Workspace

FIELD = "_workspace"
WORKING_IN = "working_in"


def first_two(request: HttpRequest) -> list[Workspace]:
    """Of those that the user sees. A page asks many times."""
    if not hasattr(request, "_workspaces"):
        vars(request)["_workspaces"] = list(Workspace.for_user(request.user)[:2])
    return vars(request)["_workspaces"]


def only_workspace(request: HttpRequest) -> Workspace | None:
    """The user's workspace, when they see just one and so needn't choose."""
    return seen[0] if len(seen := first_two(request)) == 1 else None


def working_in(request: Any) -> Workspace | None:
    """What a form carries. A superuser who has several sees them all, whichever they switch to."""
    if request.user.is_superuser:
        return only_workspace(request)
    seen = Workspace.for_user(request.user) if len(first_two(request)) > 1 else first_two(request)
    chosen = getattr(request.user, "working_in", None)
    return next((one for one in seen if one.pk == chosen), next(iter(seen), None))


def follow_form(request: Any) -> bool:
    """Go back to the workspace that the form was opened in. False if it is no longer the user's."""
    user = request.user
    if not (carried := request.POST.get(FIELD)):
        return True
    # A form that offers a choice was opened in each workspace on offer.
    if not user.is_superuser and request.POST.get("workspace", "").isdecimal():
        carried = request.POST["workspace"]
    own = (Workspace.objects if user.is_superuser else user.workspaces).values_list("pk", flat=True)
    if carried not in map(str, own):
        return False
    # The session too, or the page that the form leads to would not be found.
    if len(own) > 1 and user.working_in != int(carried):
        user.working_in = request.session[WORKING_IN] = int(carried)
    return True


def follow_agent(request: Any, ids: list[Any]) -> None:
    """The canvas and the playground post by script, with no form. They work where their agent is."""
    agents = Agent.objects.filter(pk__in=ids, workspace__members=request.user)
    request.user.working_in = agents.values_list("workspace", flat=True).first() or request.user.working_in
