"""The sites that a key works on, as a browser names them in `Origin`."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError

MOST = 50
USUAL_PORTS = {"http": 80, "https": 443}


def read(typed: str) -> str:
    """From an address as people paste it."""
    try:
        parts = urlsplit(typed.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        parts, host, port = urlsplit(""), "", None
    is_host = re.fullmatch(r"(\*\.(?=.*\.))?[\w-]+(\.[\w-]+)*|[\da-f]*:[\da-f:]+", host)
    if parts.scheme not in USUAL_PORTS or not is_host or parts.username:
        raise ValidationError(f"“{typed[:100]}” isn't a site. Write it like https://www.example.com.")
    if parts.path.strip("/") or parts.query:
        raise ValidationError(f"A key works on a whole site, so write {parts.scheme}://{parts.netloc} alone.")
    ending = "" if port in (None, USUAL_PORTS[parts.scheme]) else f":{port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{ending}"


def read_all(typed: Iterable[str]) -> list[str]:
    origins = list(dict.fromkeys(map(read, typed)))
    if not 0 < len(origins) <= MOST:
        raise ValidationError(f"List from 1 to {MOST} sites.")
    return origins


def allow(origins: Iterable[str], origin: str) -> bool:
    return any(re.fullmatch(re.escape(each).replace(r"\*", r"[\w.-]+"), origin) for each in origins)
