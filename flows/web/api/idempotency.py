"""Idempotency-Key: a POST that is sent twice is done once."""

import hashlib
import json
import time
from datetime import timedelta
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils import timezone
from django.utils.crypto import salted_hmac
from rest_framework.exceptions import APIException, ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder
from rest_framework.views import APIView

from flows.models import IdempotentRequest, Workspace
from flows.web.api.errors import Conflict
from flows.web.api.waits import release_connection

# How long after the first request a repeat still waits for its answer.
PATIENCE = timedelta(seconds=30)


class KeyReused(APIException):
    status_code = 422
    default_detail = "This Idempotency-Key was used for a different request. Use a new key for each."


class Answered(Exception):
    def __init__(self, first: IdempotentRequest) -> None:
        self.response = Response(
            json.loads(first.answer), first.status, headers={"Idempotent-Replayed": "true"}
        )


class IdempotencyMixin(APIView):
    takes_idempotency_key = True
    answer_to_keep: Any = None  # for a repeat, where the first answer holds what mustn't be stored
    _claim: IdempotentRequest | None = None

    def initial(self, request: Any, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        key = request.headers.get("Idempotency-Key", "")
        if key and request.method == "POST":
            if len(key) > 255 or not key.isprintable():
                raise ParseError("An Idempotency-Key is text of at most 255 characters.")
            # By route, so that one upstream event's id can be the key for each call that it goes to.
            key = hashlib.sha256(f"{request.path} {key}".encode()).hexdigest()
            self._claim = _claim(request.auth.workspace, key, _fingerprint(request), request.path)

    def handle_exception(self, exc: Exception) -> Response:
        return exc.response if isinstance(exc, Answered) else super().handle_exception(exc)

    def raise_uncaught_exception(self, exc: Exception) -> Any:
        # Part of the work may have been done, such as a dial, so a repeat must not start it again.
        self._settle(500, {"detail": "The first request with this key failed on the server."})
        super().raise_uncaught_exception(exc)

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Response:
        self._settle(response.status_code, self.answer_to_keep or getattr(response, "data", None))
        return super().finalize_response(request, response, *args, **kwargs)

    def _settle(self, status: int, data: Any) -> None:
        if self._claim is None:
            return
        if 400 <= status < 500 or status == 503:
            # Nothing was done, so the key is free for the mended request.
            self._claim.delete()
        else:
            self._claim.status, self._claim.answer = status, json.dumps(data, cls=JSONEncoder)
            self._claim.save(update_fields=["status", "answer"])


def _claim(workspace: Workspace, key: str, fingerprint: str, path: str) -> IdempotentRequest:
    while True:
        sent = {"fingerprint": fingerprint, "path": path}
        first, is_new = IdempotentRequest.objects.get_or_create(sent, workspace=workspace, key=key)
        if is_new:
            return first
        if first.fingerprint != fingerprint:
            raise KeyReused
        if first.status is not None:
            raise Answered(first)
        if timezone.now() - first.created_at > PATIENCE:
            raise Conflict(
                "The first request with this Idempotency-Key has no answer: it is still running, or the "
                "server stopped during it. See whether it took effect before you send it with a new key."
            )
        release_connection()
        time.sleep(0.05)


def _fingerprint(request: Request) -> str:
    data = dict(request.data.lists()) if isinstance(request.data, QueryDict) else request.data
    return fingerprint([request.get_full_path(), data])


def fingerprint(sent: Any) -> str:
    """Of JSON values, and of the files among them."""

    def contents(upload: UploadedFile) -> str:
        digest = hashlib.sha256()
        for chunk in upload.chunks():
            digest.update(chunk)
        upload.seek(0)
        return digest.hexdigest()

    text = json.dumps(sent, sort_keys=True, default=contents)
    # Keyed, since a body may be four secret digits.
    return salted_hmac("idempotency", text, algorithm="sha256").hexdigest()
