"""A waitress server for a large class, in which idle connections neither slow requests down nor lock anyone out."""

import socket
import sys
import time
from contextlib import suppress
from typing import Any

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.server import TcpWSGIServer

_MOST_CONNECTIONS = 480  # Windows can wait on no more than 512
# Beyond this many, a connection is closed after its reply, since waitress visits every open one for each request.
_KEPT_ALIVE = 32
_IDLE_SECONDS = 0.25  # for a new connection to send its request, before it may be closed to make room


class CrowdServer(TcpWSGIServer):
    active_channels: dict[int, HTTPChannel]  # type: ignore[assignment]

    def __init__(self, app: Flask, listener: socket.socket, **settings: Any) -> None:
        # The other half of the open files is for ledgers, papers and templates.
        self._room = min(_MOST_CONNECTIONS, _open_file_limit() // 2)
        about = (listener.family, listener.type, listener.proto, listener.getsockname())
        settings |= {"connection_limit": sys.maxsize, "asyncore_use_poll": True}
        super().__init__(app, _sock=listener, bind_socket=False, sockinfo=about, **settings)
        self.adj.asyncore_loop_timeout = _IDLE_SECONDS  # type: ignore[assignment]

    def add_task(self, task: Any) -> None:
        if len(self.active_channels) > _KEPT_ALIVE:
            task.requests[0].headers["CONNECTION"] = "close"
        super().add_task(task)

    def readable(self) -> bool:
        """Whether to accept another connection. With no room, the one that has been idle longest is closed."""
        if len(self.active_channels) < self._room:
            return super().readable()
        idle = [each for each in self.active_channels.values() if not each.requests]
        oldest = min(idle, key=lambda each: each.last_activity, default=None)
        if oldest and oldest.socket and oldest.last_activity < time.time() - _IDLE_SECONDS:
            oldest.will_close = True
            with suppress(OSError):  # or else a client that has stopped reading would hold it open
                oldest.socket.shutdown(socket.SHUT_RDWR)
        return False


def _open_file_limit() -> int:
    """Raise the limit on open files as far as is useful and allowed, and return it. On macOS it starts at 256."""
    wanted = 4096
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if 0 <= soft < limit:
        resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
    return limit
