"""The httpx2 transport behind `integrations.http.client`. It checks an address as the socket opens."""

import asyncio
import socket
from ipaddress import ip_address
from typing import Any
from urllib.parse import unquote

import httpcore2
import httpx2
from django.conf import settings

from integrations.http.addresses import is_reachable

DEMO_SHOP_HOST = "shop.demo.invalid"
DEMO_SHOP_PREFIX = b"/demo-shop"
# Under the 5 s after which many servers close an idle connection, so that none closes under a request.
KEEP_ALIVE_SECONDS = 4
# How long one of a name's addresses is given while others remain to be tried.
FALLBACK_SECONDS = 2


class AddressRefused(httpx2.ConnectError):
    """The URL may not be requested. Nothing was sent."""


def check(url: httpx2.URL) -> None:
    """Refuses what the URL alone shows to be wrong. A name's addresses are checked on connecting."""
    if url.scheme not in ("http", "https") or not url.host:
        raise AddressRefused("The address must start with https:// or http://, followed by a host.")
    if url.port is not None and not 0 < url.port < 65536:
        raise AddressRefused(f"{url.port} isn't a port number.")
    if "%" in url.host:
        raise AddressRefused("The address's host holds a space or another character that no host has.")
    if url.host == DEMO_SHOP_HOST:
        _check_shop_path(url.path)
        return
    try:
        ip_address(url.host)
    except ValueError:
        return
    check_address(url.host, url.host)


def check_address(host: str, address: str) -> None:
    if not _may_reach(address):
        raise _not_public(host)


def _may_reach(address: str) -> bool:
    return is_reachable(ip_address(address), settings.CALLPATH_ALLOWED_NETWORKS)


def _not_public(host: str) -> AddressRefused:
    return AddressRefused(
        f"{host} isn't a public address. To allow it, add its network to CALLPATH_ALLOWED_NETWORKS."
    )


def _check_shop_path(path: str) -> None:
    # A proxy in front of us may decode the path again, or read a backslash as a slash.
    while (decoded := unquote(path)) != path:
        path = decoded
    if any(part.partition(";")[0] == ".." for part in path.replace("\\", "/").split("/")):
        raise AddressRefused("The demo shop's paths can't hold “..”.")


async def resolve(host: str, port: int) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise httpcore2.ConnectError(f"the name {host} wasn't found") from error
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


async def reachable_addresses(host: str, port: int) -> list[str]:
    """Connect to one of these, and not to the name, which may point elsewhere by then."""
    if addresses := [address for address in await resolve(host, port) if _may_reach(address)]:
        return addresses
    raise _not_public(host)


class _CheckingBackend(httpcore2.AsyncNetworkBackend):
    """Resolves a name once and connects to the address that it checked. TLS still verifies the name."""

    def __init__(self) -> None:
        self._sockets: Any = httpcore2.AnyIOBackend()

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,  # noqa: ASYNC109
        local_address: str | None = None,
        socket_options: Any = None,
    ) -> httpcore2.AsyncNetworkStream:
        addresses = await reachable_addresses(host, port)
        for address in addresses[:-1]:
            try:
                return await self._sockets.connect_tcp(address, port, FALLBACK_SECONDS)
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout):
                continue
        return await self._sockets.connect_tcp(addresses[-1], port, timeout)


class GuardedTransport(httpx2.AsyncHTTPTransport):
    def __init__(self, keep_alive: float = KEEP_ALIVE_SECONDS) -> None:
        trusted = httpx2.create_ssl_context()
        limits = httpx2.Limits(keepalive_expiry=KEEP_ALIVE_SECONDS)
        self._demo_shop = httpx2.AsyncHTTPTransport(verify=trusted, limits=limits)
        # The parent takes no network backend, so its pool is made here instead.
        self._pool = httpcore2.AsyncConnectionPool(
            ssl_context=trusted,
            max_connections=None,
            max_keepalive_connections=50,
            keepalive_expiry=keep_alive,
            network_backend=_CheckingBackend(),
        )

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        check(request.url)
        if request.url.host != DEMO_SHOP_HOST:
            return await super().handle_async_request(request)
        own = httpx2.URL(settings.CALLPATH_OWN_URL)
        request.url = own.copy_with(
            raw_path=own.raw_path.rstrip(b"/") + DEMO_SHOP_PREFIX + request.url.raw_path
        )
        request.headers["Host"] = own.netloc.decode()
        return await self._demo_shop.handle_async_request(request)

    async def aclose(self) -> None:
        await self._demo_shop.aclose()
        await super().aclose()
