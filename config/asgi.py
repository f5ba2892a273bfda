import os
from typing import Any

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")


def _build() -> Any:
    pages = get_asgi_application()

    # These need the apps, which the line above loads.
    from channels.auth import AuthMiddlewareStack
    from channels.routing import ProtocolTypeRouter, URLRouter
    from django.conf import settings
    from django.contrib.staticfiles.finders import get_finders
    from servestatic import ServeStaticASGI

    from config.lifespan import lifespan
    from config.runtime import carrier_requests
    from config.sockets import routes
    from config.uploads import LimitBody

    # Straight from the apps' folders, so nothing has to be collected. The first app wins, so it goes last.
    http = ServeStaticASGI(LimitBody(carrier_requests.beside(pages)), autorefresh=settings.DEBUG)
    folders = [storage.location for finder in get_finders() for storage in vars(finder)["storages"].values()]
    for folder in reversed(folders):
        http.add_files(folder, prefix=settings.STATIC_URL)

    websocket = AuthMiddlewareStack(URLRouter(routes))
    return ProtocolTypeRouter({"http": http, "websocket": websocket, "lifespan": lifespan})


application = _build()
