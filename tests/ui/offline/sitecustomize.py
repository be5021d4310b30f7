"""Loaded into the app's process by the tests: stops and records every attempt to reach another host."""

import os
import sys

LOOPBACK = {None, "", "localhost", "127.0.0.1", "::1"}


def refuse_other_hosts(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if (host.decode() if isinstance(host, bytes) else host) not in LOOPBACK:
        os.write(2, f"LEFT LOOPBACK: {host}\n".encode())
        raise OSError(f"the tests allow no connection to {host}")


sys.addaudithook(refuse_other_hosts)
