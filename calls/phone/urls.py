from django.urls import path

from calls.phone.views import callback

urlpatterns = [
    path("phone/<uuid:carrier_id>/<slug:event>/", callback),
    path("phone/<uuid:carrier_id>/<slug:event>/<uuid:call_id>/", callback),
]
