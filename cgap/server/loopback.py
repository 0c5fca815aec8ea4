"""Serve an application to this machine alone, until it is told to stop."""

import logging
import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import uvicorn
from starlette.types import ASGIApp

from cgap.base.errors import CgapError

_STOP_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def listen(port: int, address: str = "127.0.0.1") -> socket.socket:
    """Port 0 is any free one."""
    try:
        listener = socket.create_server((address, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise CgapError(f"cannot listen on port {port}: {reason}. Choose another") from error
    # Otherwise an answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(
    app: ASGIApp, listener: socket.socket, stop: threading.Event, announce: Callable[[], None]
) -> None:
    """Returns once `stop` is set, which Ctrl-C, SIGTERM and a closed terminal do too."""
    config = uvicorn.Config(
        app, log_config=None, access_log=False, lifespan="off", timeout_graceful_shutdown=1
    )
    server, log = uvicorn.Server(config), logging.getLogger("uvicorn.error")
    # In a thread, because a notebook's own has an event loop already.
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    with _signals_setting(stop):
        thread.start()
        try:
            announce()
            while thread.is_alive() and not stop.wait(0.2):
                pass
        finally:
            # A request that still waits for an agent is cut off, which is no error.
            log.disabled = server.should_exit = True
            thread.join()
            log.disabled = False


@contextmanager
def _signals_setting(stop: threading.Event) -> Iterator[None]:
    def handle(*_: object) -> None:
        # The interrupted thread may hold the event's lock.
        threading.Thread(target=stop.set).start()

    is_main = threading.current_thread() is threading.main_thread()
    with ExitStack() as undo:
        for number in _STOP_SIGNALS if is_main else ():
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                undo.callback(signal.signal, number, signal.signal(number, handle))
        yield
