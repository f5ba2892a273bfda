from django.contrib import admin
from django.urls import path

from calls.phone.admin import place_call_page
from calls.phone.views import callback

urlpatterns = [
    path("admin/place-call/", admin.site.admin_view(place_call_page), name="place-call"),
    path("phone/<uuid:carrier_id>/<slug:event>/", callback),
    path("phone/<uuid:carrier_id>/<slug:event>/<uuid:call_id>/", callback),
]
