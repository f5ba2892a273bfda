import os
from typing import Any

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")


def _build() -> Any:
    pages = get_asgi_application()

    # These need the apps, which the line above loads.
    from channels.auth import AuthMiddlewareStack
    from channels.generic.websocket import AsyncWebsocketConsumer
    from channels.routing import ProtocolTypeRouter, URLRouter
    from django.conf import settings
    from django.contrib.staticfiles.finders import get_finders
    from django.urls import re_path
    from servestatic import ServeStaticASGI

    from config.lifespan import lifespan
    from config.uploads import LimitBody
    from config.wiring import offered

    class NoSuchSocket(AsyncWebsocketConsumer):
        async def connect(self) -> None:
            await self.close()

    # Straight from the apps' folders, so nothing has to be collected. The first app wins, so it goes last.
    http = ServeStaticASGI(LimitBody(pages), autorefresh=settings.DEBUG)
    folders = [storage.location for finder in get_finders() for storage in vars(finder)["storages"].values()]
    for folder in reversed(folders):
        http.add_files(folder, prefix=settings.STATIC_URL)

    sockets = [route for routes in offered("routing", "websocket_urlpatterns") for route in routes]
    websocket = AuthMiddlewareStack(URLRouter([*sockets, re_path("", NoSuchSocket.as_asgi())]))
    return ProtocolTypeRouter({"http": http, "websocket": websocket, "lifespan": lifespan})


application = _build()
