"""Real servers on loopback, each stopped by the test that started it."""

import os
import queue
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def eventually(condition, seconds=60):
    """The first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(*command, **environment):
    """Start a Python server from the checkout, and give the address that it prints. Its log joins the test's."""
    addresses = queue.SimpleQueue()

    def follow(log):
        for line in log:
            sys.stderr.write(line)
            if found := re.search(r"http://127.0.0.1:\d+", line):
                addresses.put(found[0])
        addresses.put(None)

    environment = os.environ | {name: str(value) for name, value in environment.items()}
    command = [sys.executable, *map(str, command)]
    with subprocess.Popen(command, cwd=ROOT, env=environment, stderr=subprocess.PIPE, text=True) as process:
        follower = threading.Thread(target=follow, args=(process.stderr,))
        follower.start()
        try:
            address = addresses.get()
            assert address, "The server did not start"
            yield address
        finally:
            process.terminate()
            follower.join()


@contextmanager
def _listening(port, program, *arguments):
    if not (found := shutil.which(program) or shutil.which(program, path="/usr/sbin")):
        pytest.skip(f"{program} is not installed")

    def answers():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True
        assert process.poll() is None, f"{program} did not start"
        return False

    with subprocess.Popen([found, *map(str, arguments)]) as process:
        try:
            eventually(answers)
            yield process
        finally:
            process.terminate()


def redis_server(port, folder):
    return _listening(port, "redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", folder)


def nginx(port, upstream, folder):
    """nginx with the configuration that the docs give, changed only in its ports."""
    site = (ROOT / "docs" / "nginx.conf").read_text(encoding="utf-8")
    site = site.replace("listen 80;", f"listen 127.0.0.1:{port};").replace("127.0.0.1:8050", upstream)
    scratch = "".join(
        f"{kind}_temp_path {folder / kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {scratch}\n{site} }}"
    )
    return _listening(port, "nginx", "-e", "stderr", "-c", folder / "nginx.conf")
