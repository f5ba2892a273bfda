from collections.abc import Callable

from django.contrib import admin
from django.http import HttpResponse
from django.urls import path

from calls.admin import playground
from calls.backups import release_page

VIEWS: list[tuple[str, Callable[..., HttpResponse], str]] = [
    ("", playground.page, "playground"),
    ("calls/", playground.start, "playground-start"),
    ("calls/<uuid:call_id>/", playground.state, "playground-call"),
    ("calls/<uuid:call_id>/connect/", playground.connect, "playground-connect"),
    ("calls/<uuid:call_id>/say/", playground.say, "playground-say"),
    ("calls/<uuid:call_id>/event/", playground.event, "playground-event"),
    ("calls/<uuid:call_id>/press/", playground.press, "playground-press"),
    ("calls/<uuid:call_id>/end/", playground.end, "playground-end"),
]

urlpatterns = [
    path(f"admin/flows/agent/<uuid:agent_id>/playground/{route}", admin.site.admin_view(view), name=name)
    for route, view, name in VIEWS
]
urlpatterns.append(
    path("admin/release/workspace/<int:pk>/", admin.site.admin_view(release_page.page), name="release")
)
