"""The cache that replicas share: a Redis server."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from flask import Flask
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from waveatlas.analytics import WaveAtlasError

from .backends import open_backend
from .budget import surplus
from .disk_cache import SMALLEST_ENTRY, Renewal

_PREFIX = "waveatlas:"
_USED, _SIZES = f"{_PREFIX}used", f"{_PREFIX}sizes"
_LEASE = 5  # seconds after which the work of a dead process passes to another


class RedisCache:
    def __init__(self, server: Flask, url: str, limit: int) -> None:
        try:
            self._redis: Any = Redis.from_url(
                url, socket_connect_timeout=1, socket_timeout=2, retry=Retry(NoBackoff(), 1)
            )
        except ValueError as error:
            raise WaveAtlasError("WAVEATLAS_REDIS_URL must be an address such as redis://localhost:6379/0.") from error
        self._values = open_backend(
            server, CACHE_TYPE="RedisCache", CACHE_REDIS_HOST=self._redis, CACHE_KEY_PREFIX=_PREFIX
        )
        self._limit = limit

    def read(self, key: str) -> bytes | None:
        if value := self._values.get(key):
            self._redis.zadd(_USED, {key: time.time()})
        return value or None

    def write(self, key: str, value: bytes) -> None:
        """The limit is kept here because the server may have none, or may hold other things too."""
        listing = self._redis.pipeline().zadd(_USED, {key: time.time()}).hset(_SIZES, key, len(value))
        *_, used, sizes = listing.zrange(_USED, 0, -1, withscores=True).hgetall(_SIZES).execute()
        self._values.set(key, value)
        entries = [(when, int(sizes.get(name, 0)), name.decode()) for name, when in used]
        if names := surplus(entries, self._limit, least=SMALLEST_ENTRY):
            dropping = self._redis.pipeline().delete(*(_PREFIX + name for name in names))
            dropping.zrem(_USED, *names).hdel(_SIZES, *names).execute()

    def read_note(self, key: str) -> bytes | None:
        return self._values.get(key) or None

    def write_note(self, key: str, value: bytes, seconds: int) -> None:
        self._values.set(key, value, seconds)

    @contextmanager
    def claim(self, key: str) -> Iterator[Renewal | None]:
        lock = self._redis.lock(f"{_PREFIX}lock:{key}", timeout=_LEASE, blocking=False, thread_local=False)
        if not lock.acquire():
            yield None
            return

        def renew() -> None:
            with suppress(RedisError):  # At worst, the work is done twice.
                lock.reacquire()

        try:
            yield renew
        finally:
            with suppress(RedisError):
                lock.release()
