"""The address at which readers reach the server. The host states it, so no forwarded header need be trusted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.errors import quoted

_URL = re.compile(r"(https?)://((?:[\w.-]+|\[[0-9a-f:]+\])(?::\d+)?)((?:/[\w~-][\w.~-]*)*)/?", re.ASCII)


@dataclass(frozen=True)
class PublicAddress:
    scheme: str
    host: str
    prefix: str  # such as "/atlas", or ""

    @staticmethod
    def parse(url: str) -> "PublicAddress":
        """
        >>> PublicAddress.parse("https://example.org/atlas/")
        PublicAddress(scheme='https', host='example.org', prefix='/atlas')
        """
        if not (found := _URL.fullmatch(url)):
            raise WaveAtlasError(
                "The public address (--url or WAVEATLAS_URL) must be like https://example.org/atlas, "
                f"not {quoted(url)}."
            )
        return PublicAddress(*found.groups())

    def mount(self, application: WSGIApplication) -> WSGIApplication:
        """Every request appears to have come to this address, whether or not the proxy took the prefix off."""

        def mounted(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            path = environ["PATH_INFO"]
            if f"{path}/".startswith(f"{self.prefix}/"):
                path = path.removeprefix(self.prefix)
            environ.update(
                {"wsgi.url_scheme": self.scheme, "HTTP_HOST": self.host, "SCRIPT_NAME": self.prefix, "PATH_INFO": path}
            )
            return application(environ, start_response)

        return mounted
