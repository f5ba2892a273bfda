from django.urls import path

from calls.phone.consumers import PhoneConsumer

websocket_urlpatterns = [
    path("ws/phone/<uuid:carrier_id>/", PhoneConsumer.as_asgi()),
    path("ws/phone/<uuid:carrier_id>/<uuid:call_id>/", PhoneConsumer.as_asgi()),
]
