from django.contrib import admin
from django.urls import path

from calls.widget import page

urlpatterns = [
    path("admin/flows/agent/<uuid:agent_id>/widget/", admin.site.admin_view(page.page), name="widget-keys"),
]
