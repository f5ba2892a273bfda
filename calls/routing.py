from django.urls import path

from calls.live.consumers import CallWatcher, ChatConsumer

websocket_urlpatterns = [
    path("ws/calls/<uuid:call_id>/chat/", ChatConsumer.as_asgi()),
    path("ws/calls/<uuid:call_id>/watch/", CallWatcher.as_asgi()),
]
