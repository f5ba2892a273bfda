from django.contrib import admin
from django.urls import path

from calls.takeovers import pages

wrap = admin.site.admin_view
urlpatterns = [
    path("admin/inbox/", wrap(pages.inbox), name="inbox"),
    path("admin/inbox/available/", wrap(pages.switch), name="inbox-available"),
    path("admin/inbox/<uuid:call_id>/", wrap(pages.chat), name="inbox-chat"),
    *(
        path(
            f"admin/inbox/<uuid:call_id>/{word}/",
            wrap(pages.act),
            {"action": word.replace("-", "_")},
            name=f"inbox-{word}",
        )
        for word in ("claim", "write", "leave", "close", "hand-back")
    ),
]
