from django.contrib import admin
from django.urls import path

from calls.reports import board, traffic

wrap = admin.site.admin_view
urlpatterns = [
    path("admin/live/", wrap(board.page), name="live-board"),
    *(
        path(
            f"admin/live/<uuid:call_id>/{action}/", wrap(board.act), {"action": action}, name=f"live-{action}"
        )
        for action in ("event", "hand-over", "end")
    ),
    path("admin/flows/agent/<uuid:agent_id>/traffic/", wrap(traffic.page), name="traffic"),
]
