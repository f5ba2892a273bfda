from django.urls import path

from calls.voice.browser import BrowserConsumer

websocket_urlpatterns = [path("ws/calls/<uuid:call_id>/voice/", BrowserConsumer.as_asgi())]
