"""Where the dashboard can be reached, for the lines that it prints on starting."""

import socket
import sys
from ipaddress import IPv4Address

import click
import psutil
import segno

from dashboard.gate.callers import is_loopback
from greenhouse.errors import LeafwatchError

EVERY_ADDRESS = ("0.0.0.0", "::")


def own_url(host: str | None, port: int, scheme: str = "http") -> str:
    """Refuses an address that nobody chose, since Streamlit's own default is every address."""
    if not host:
        raise LeafwatchError(
            "No address is set, so the dashboard would be open to the network; "
            "put back .streamlit/config.toml, or start it with `leafwatch`."
        )
    name = "localhost" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    return f"{scheme}://{name}:{port}"


def network_addresses() -> list[str]:
    """From the system's own list, with no packet sent. The likeliest to be a home network's comes first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        IPv4Address(each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
    ]
    # Routers hand out 192.168 or 10 addresses, and Docker takes 172.
    usable = [each for each in found if not each.is_loopback and not each.is_link_local]
    return [str(each) for each in sorted(usable, key=lambda a: (a.packed[0] != 192, a.packed[0] != 10))]


def announce(host: str | None, port: int, scheme: str) -> None:
    click.echo(f"Leafwatch is at {own_url(host, port, scheme)} (Ctrl+C stops it).", err=True)
    hosts = network_addresses() if host in EVERY_ADDRESS else [] if is_loopback(host) else [str(host)]
    if urls := [own_url(each, port, scheme) for each in hosts]:
        click.echo(f"On a phone in the same network, scan this or open {' or '.join(urls)}", err=True)
        segno.make_qr(urls[0]).terminal(sys.stderr, border=2, compact=True)
