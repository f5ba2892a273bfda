from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView

from config.health import healthz, readyz
from config.metrics import metrics
from config.wiring import offered
from flows.api.errors import no_such_route

admin.autodiscover()

api = [
    path("", RedirectView.as_view(pattern_name="api-docs")),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", SpectacularSwaggerView.as_view(url_name="api-schema"), name="api-docs"),
    *(route for router in offered("api", "router") for route in router.urls),
]

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    re_path(r"^healthz/?$", healthz, name="healthz"),
    re_path(r"^readyz/?$", readyz, name="readyz"),
    re_path(r"^metrics/?$", metrics, name="metrics"),
    path("api/v1/", include(api)),
    # Ahead of the admin, which answers for everything under its prefix.
    *(route for routes in offered("urls", "urlpatterns") for route in routes),
    path("admin/", admin.site.urls),
    re_path(r"^api/", no_such_route),
]

handler400 = "flows.api.errors.bad_request"
handler500 = "flows.api.errors.server_error"
