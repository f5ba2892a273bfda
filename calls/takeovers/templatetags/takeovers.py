from typing import Any

from django import template

from calls.takeovers import presence, sessions

register = template.Library()


@register.inclusion_tag("takeovers/bell.html", takes_context=True)
def inbox_bell(context: Any) -> dict[str, Any]:
    """A page opens its socket only for someone who is available, has a chat, or is looking at the inbox."""
    request, in_inbox = context.request, context.get("in_inbox")
    if not (in_inbox or request.user.has_perm(presence.MAY_TAKE)):
        return {"token": ""}
    return {"token": sessions.token(request.session), "wanted": in_inbox or presence.is_on_duty(request.user)}
