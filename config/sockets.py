"""Every WebSocket's address."""

from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from django.urls import path, re_path

from calls.live.chat_socket import ChatConsumer
from calls.live.consumers import CallWatcher
from calls.phone.consumers import PhoneConsumer
from calls.reports.board import BoardConsumer
from calls.takeovers.sockets import InboxConsumer, ListenerConsumer
from calls.voice.browser import BrowserConsumer


class NoSuchSocket(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()


routes: list[Any] = [
    path("ws/calls/<uuid:call_id>/chat/", ChatConsumer.as_asgi()),
    path("ws/calls/<uuid:call_id>/voice/", BrowserConsumer.as_asgi()),
    path("ws/calls/<uuid:call_id>/watch/", CallWatcher.as_asgi()),
    path("ws/phone/<uuid:carrier_id>/", PhoneConsumer.as_asgi()),
    path("ws/phone/<uuid:carrier_id>/<uuid:call_id>/", PhoneConsumer.as_asgi()),
    path("ws/calls/<uuid:call_id>/listen/", ListenerConsumer.as_asgi()),
    path("ws/inbox/", InboxConsumer.as_asgi()),
    path("ws/live/", BoardConsumer.as_asgi()),
    re_path("", NoSuchSocket.as_asgi()),
]
