from django.urls import path

from calls.reports.board import BoardConsumer

websocket_urlpatterns = [path("ws/live/", BoardConsumer.as_asgi())]
