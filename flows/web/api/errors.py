"""Every answer under /api/ is JSON, the errors too."""

import sys
from typing import Any

from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.db.models import ProtectedError, RestrictedError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import resolve
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt
from rest_framework import serializers
from rest_framework.exceptions import APIException, ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from flows.base.encryption import WrongKey
from flows.models import StaleRevision
from flows.spec import FlowError


class Conflict(APIException):
    status_code = 409
    default_code = "conflict"


class ErrorSerializer(serializers.Serializer):
    detail = serializers.CharField()


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    match error:
        case FlowError():
            return Response({"detail": "The flow doesn't pass Check.", **error.report.as_json()}, 400)
        case StaleRevision():
            return Response({"detail": str(error), "revision": error.current}, 409)
        case ProtectedError() | RestrictedError():
            kinds = sorted({str(row._meta.verbose_name_plural) for row in error.args[1]})
            return Response({"detail": f"It can't be deleted while it has {' and '.join(kinds)}."}, 409)
        case OverflowError() if context["request"].method == "GET":
            return Response({"detail": "A date or a number in the query is out of range."}, 400)
        case RequestDataTooBig():
            return Response({"detail": "The body is too large."}, 413)
        case serializers.ValidationError(detail=list() as said):
            error = ParseError(" ".join(map(str, said)))
        case serializers.ValidationError(detail=dict() as faults):
            faults |= {key: [words] for key, words in faults.items() if isinstance(words, str)}
    return exception_handler(error, context)


@csrf_exempt
def no_such_route(request: HttpRequest) -> JsonResponse:
    if not request.path_info.endswith("/") and resolve(f"{request.path_info}/").func is not no_such_route:
        return JsonResponse({"detail": f"This route ends with a slash: {request.path}/"}, status=404)
    return JsonResponse({"detail": "There is no such route. They are listed at /api/v1/docs/."}, status=404)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "The request can't be read."
    if isinstance(exception, DisallowedHost):
        detail = "This server doesn't answer to that name. Add it to CALLPATH_ALLOWED_HOSTS."
    elif isinstance(exception, RequestDataTooBig):
        detail = "The request is too large."
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=400)
    return HttpResponse(detail, status=400, content_type="text/plain")


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(error := sys.exception(), WrongKey):
        return JsonResponse({"detail": str(error)}, status=500)
    if request.path.startswith("/api/"):
        return JsonResponse(
            {"detail": "Something went wrong on the server. Its log has the cause."}, status=500
        )
    return defaults.server_error(request)
