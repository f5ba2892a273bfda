"""An install that is reached over HTTPS keeps browsers and their cookies there, with no setting."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.utils.deprecation import MiddlewareMixin


class KeepToHttps(MiddlewareMixin):
    """Django's own settings hold for every host, which would lock an operator out at 127.0.0.1.

    Nothing is redirected: behind a proxy that doesn't say which scheme it was reached by, that would loop.
    """

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        public, host = urlsplit(settings.CALLPATH_PUBLIC_URL), request.META.get("HTTP_HOST", "").lower()
        name = split_domain_port(host)[0]
        is_public = public.scheme == "https" and (
            host == public.netloc if name in settings.CALLPATH_LOOPBACK else name == public.hostname
        )
        if is_public or request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        # A browser would hold every port of localhost to it.
        if is_public and name != "localhost":
            response.setdefault("Strict-Transport-Security", f"max-age={settings.CALLPATH_HSTS_SECONDS}")
        return response
