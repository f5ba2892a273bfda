import hmac
from base64 import b64encode
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit


def is_signed(token: str, signature: str, url: str, fields: Iterable[tuple[str, str]] = ()) -> bool:
    """Whether Twilio signed this URL and these form fields."""
    rest = "".join(name + value for name, value in sorted(set(fields)))
    return any(
        hmac.compare_digest(
            b64encode(hmac.digest(token.encode(), (spelling + rest).encode(), "sha1")), signature.encode()
        )
        for spelling in _spellings(url)
    )


def _spellings(url: str) -> Iterator[str]:
    """Twilio signs some requests with the port and some without, and a socket's URL always as wss."""
    parts = urlsplit(url)
    host = parts.netloc.rpartition(":")[0] if parts.port else parts.netloc
    usual_port = 443 if parts.scheme in ("https", "wss") else 80
    is_socket = parts.scheme.startswith("ws")
    for netloc in (host, f"{host}:{parts.port or usual_port}"):
        for scheme in {parts.scheme, "wss"} if is_socket else {parts.scheme}:
            spelling = parts._replace(scheme=scheme, netloc=netloc).geturl()
            yield from (spelling, f"{spelling}/") if is_socket else (spelling,)
