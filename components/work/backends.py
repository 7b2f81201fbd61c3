"""Flask-Caching's back ends, set up to hold bytes."""

from typing import IO, Any

from cachelib import BaseCache
from cachelib.serializers import BaseSerializer
from flask import Flask
from flask_caching import Cache


class _Verbatim(BaseSerializer):
    """Stores bytes as they are. The default would unpickle whatever it found in the cache."""

    def dump(self, value: Any, f: IO[bytes], protocol: int = 0) -> None:
        f.write(value)

    def load(self, f: IO[bytes]) -> bytes:
        return f.read()

    def dumps(self, value: bytes, protocol: int = 0) -> bytes:
        return value

    def loads(self, bvalue: bytes | None) -> bytes | None:
        return bvalue


def open_backend(server: Flask, **config: object) -> BaseCache:
    """The back end that Flask-Caching's `config` describes. Entries last until they are dropped."""
    shared = {"CACHE_DEFAULT_TIMEOUT": 0, "CACHE_SERIALIZER": _Verbatim}
    with server.app_context():
        return Cache(server, with_jinja2_ext=False, config=shared | config).cache
