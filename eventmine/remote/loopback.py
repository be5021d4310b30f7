"""Telling this machine's own addresses and host names from others."""

from ipaddress import ip_address
from urllib.parse import urlsplit


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def host_name(host: str) -> str | None:
    """A Host header less its port."""
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
