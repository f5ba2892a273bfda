from typing import Any

from django.contrib import admin
from django.urls import path

from calls.campaigns.imports import views

UNDER = "admin/campaigns/campaign/<uuid:campaign_id>/imports/"
VIEWS: dict[str, tuple[str, Any]] = {
    "campaign-import": ("", views.choose_file),
    "contact-import": ("<uuid:pk>/", views.show),
    "contact-import-progress": ("<uuid:pk>/progress/", views.progress),
    "contact-import-confirm": ("<uuid:pk>/confirm/", views.confirm),
    "contact-import-discard": ("<uuid:pk>/discard/", views.discard),
    "contact-import-rejected": ("<uuid:pk>/rejected.csv", views.rejected_rows),
}

urlpatterns = [
    path(UNDER + route, admin.site.admin_view(view), name=name) for name, (route, view) in VIEWS.items()
]
