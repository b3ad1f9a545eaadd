"""A real nginx on loopback, with the configuration that the manual gives."""

import re
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from tests.browser.driving import PATIENCE_SECONDS, ROOT, wait_until
from tests.support.storage import free_port

TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def behind_nginx(url, folder):
    """Yields the https:// address that leads to `url`."""
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if nginx is None:
        pytest.skip("nginx is not installed")
    folder.mkdir()
    certify = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout privkey.pem -out fullchain.pem"
    )
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    port = free_port()
    (block,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/sharing.md").read_text("utf-8"), re.DOTALL)
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/letsencrypt/live/YOUR-NAME": str(folder),
        "http://127.0.0.1:8501": url,
    }.items():
        assert theirs in block
        block = block.replace(theirs, ours)
    temporary = "".join(f"{name}_temp_path {folder / name};" for name in TEMPORARY)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f"http {{ access_log off; {temporary} {block} }}"
    )
    server = subprocess.Popen([nginx, "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"])
    try:
        wait_until(lambda: server.poll() is not None or _listens(port))
        assert server.poll() is None
        yield f"https://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait(PATIENCE_SECONDS)


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
