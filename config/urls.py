from typing import Any

from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView

from calls import api as calls
from calls.campaigns import api as campaigns
from calls.campaigns.imports import api as imports
from calls.do_not_call import api as do_not_call
from calls.records import api as records
from calls.review import api as review
from calls.takeovers import api as takeovers
from calls.widget import api as widget
from calls.widget.start import StartCall
from config.health import healthz, readyz
from config.metrics import metrics
from flows.api import agents
from flows.web.api.errors import no_such_route
from integrations import api as credentials
from integrations.knowledge import api as knowledge
from integrations.telephony import api as telephony
from integrations.webhooks import api as webhooks

admin.autodiscover()

ROUTERS = (
    agents,
    calls,
    takeovers,
    campaigns,
    review,
    knowledge,
    telephony,
    webhooks,
    imports,
    do_not_call,
    records,
    credentials,
    widget,
)

api: list[Any] = [
    path("", RedirectView.as_view(pattern_name="api-docs")),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", SpectacularSwaggerView.as_view(url_name="api-schema"), name="api-docs"),
    path("widget/calls/", StartCall.as_view(), name="widget-calls"),
    *(path("", include(routes.router.urls)) for routes in ROUTERS),
]

urlpatterns = [
    path("", include("calls.phone.urls")),  # First, since carriers make the most requests.
    path("", RedirectView.as_view(pattern_name="admin:index")),
    re_path(r"^healthz/?$", healthz, name="healthz"),
    re_path(r"^readyz/?$", readyz, name="readyz"),
    re_path(r"^metrics/?$", metrics, name="metrics"),
    path("api/v1/", include(api)),
    # Ahead of the admin, which answers for everything under its prefix.
    path("", include("calls.sign_in.urls")),
    path("", include("flows.urls")),
    path("", include("integrations.tools.urls")),
    path("", include("calls.urls")),
    path("", include("calls.review.urls")),
    path("", include("calls.campaigns.imports.urls")),
    path("", include("calls.reports.urls")),
    path("", include("calls.takeovers.urls")),
    path("", include("calls.widget.urls")),
    path("admin/", admin.site.urls),
    re_path(r"^api/", no_such_route),
]

handler400 = "flows.web.api.errors.bad_request"
handler403 = "flows.web.dead_ends.forbidden"
handler404 = "flows.web.dead_ends.not_found"
handler500 = "flows.web.api.errors.server_error"
