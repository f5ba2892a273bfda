"""Fernway, a made-up shop with a cafe and a clinic.

It keeps nothing, so every demo starts the same and strangers can't fill it.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, make_server

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest, JsonResponse
from django.urls import Resolver404, path, resolve
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_POST

# Each order's item, its status, and the days until it arrives.
ORDERS = {
    "1001": ("a ceramic planter", "packing", 4),
    "1002": ("a brass watering can", "shipped", 2),
    "1003": ("a pair of garden shears", "delivered", -3),
}

PATIENT = {"id": "p-17", "name": "Sarah Miller", "dob": "1980-03-04", "insurer": "Fernway Mutual"}
# The free times on each of the next working days.
SLOTS = (("9:30 am", "2 pm"), ("4 pm",), ("8:15 am", "11 am"))


@require_GET
def order(request: HttpRequest, number: str) -> JsonResponse:
    if number not in ORDERS:
        return JsonResponse({"result": "not_found"})
    item, status, days = ORDERS[number]
    arrives: date = timezone.localdate() + timedelta(days)
    return JsonResponse({"number": number, "item": item, "status": status, "arrives": arrives})


@csrf_exempt
@require_POST
def change_order(request: HttpRequest, number: str) -> JsonResponse:
    """Only an order that is still being packed can be changed."""
    return JsonResponse({"result": "ok" if ORDERS.get(number, ("", ""))[1] == "packing" else "refused"})


@csrf_exempt
@require_POST
def book_demo(request: HttpRequest) -> JsonResponse:
    try:
        day = date.fromisoformat(json.loads(request.body)["day"])
    except (ValueError, KeyError, TypeError, RecursionError):
        return JsonResponse({"error": 'Send {"day": "YYYY-MM-DD"}.'}, status=400)
    return JsonResponse({"result": "closed" if day.weekday() >= 5 else "ok"})


@require_GET
def patient(request: HttpRequest) -> JsonResponse:
    """Every caller is the one patient, so that the demo works from any phone, but for a number in 99."""
    return JsonResponse({"result": "not_found"} if request.GET.get("phone", "").endswith("99") else PATIENT)


@require_GET
def free_slots(request: HttpRequest) -> JsonResponse:
    days = (timezone.localdate() + timedelta(ahead) for ahead in range(1, 7))
    working = (day for day in days if day.weekday() < 5)
    slots = [
        {"id": f"{day} {time}", "day": f"{day:%A}", "time": time}
        for day, times in zip(working, SLOTS, strict=False)
        for time in times
    ]
    return JsonResponse({"slots": slots})


@csrf_exempt
@require_POST
def accept(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"result": "ok"})


urlpatterns = [
    path("demo-shop/orders/<number>", order),
    path("demo-shop/orders/<number>/address", change_order),
    path("demo-shop/orders/<number>/cancel", change_order),
    path("demo-shop/demos", book_demo),
    path("demo-shop/plans", accept),
    path("demo-shop/tables", accept),
    path("demo-shop/clinic/patients", patient),
    path("demo-shop/clinic/slots", free_slots),
    path("demo-shop/clinic/appointments", accept),
]


class QuietHandler(WSGIRequestHandler):
    def log_message(self, *args: Any) -> None:
        pass


@contextmanager
def on_loopback() -> Iterator[None]:
    """Host the shop for a command that runs with no server."""

    def shop_alone(environ: dict[str, Any], start_response: Any) -> list[bytes]:
        request = WSGIRequest(environ)
        try:
            match = resolve(request.path, urlconf=__name__)
            response = match.func(request, **match.kwargs)
        except Resolver404:
            response = JsonResponse({"error": "Not found."}, status=404)
        start_response(f"{response.status_code} {response.reason_phrase}", list(response.items()))
        return [response.content]

    with make_server("127.0.0.1", 0, shop_alone, handler_class=QuietHandler) as server:
        settings.CALLPATH_OWN_URL = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
