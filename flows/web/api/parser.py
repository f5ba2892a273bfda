from typing import IO, Any

from django.conf import settings
from rest_framework import parsers
from rest_framework.exceptions import APIException, ParseError

from flows.base.files import FileError, parse_json
from flows.spec import limits

BODY_LEVELS = 64


class BodyTooLarge(APIException):
    status_code = 413


class JSONParser(parsers.BaseParser):
    """Gives a view only an object that either database can store."""

    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = stream.read(most + 1)
        if len(body) > most:
            raise BodyTooLarge(f"The body is larger than {limits.size(most)}.")
        try:
            data = parse_json(body.decode("utf-8-sig"), "The body")
        except UnicodeDecodeError:
            raise ParseError("The body isn't UTF-8.") from None
        except FileError as error:
            raise ParseError(str(error)) from None
        if not isinstance(data, dict):
            raise ParseError("The body must be a JSON object.")
        if fault := limits.data_fault(data, max_bytes=most, max_levels=BODY_LEVELS):
            raise ParseError(f"The body {fault}.")
        return data
