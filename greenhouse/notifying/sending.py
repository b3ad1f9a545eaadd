"""One message to one address. Apprise takes a second to load, so it loads only when there is work for it."""

import logging
from dataclasses import dataclass
from typing import Any, Literal

Tone = Literal["info", "success", "warning", "failure"]

TIMEOUT_SECONDS = 20

# Its warnings quote addresses and servers' replies, which may hold tokens.
logging.getLogger("apprise").propagate = False


@dataclass(frozen=True)
class Message:
    title: str
    body: str
    tone: Tone = "info"
    # Passes quiet hours.
    urgent: bool = False


TEST_MESSAGE = Message("Leafwatch test", "This is how alerts from your greenhouse will reach you.")


def describe(address: str) -> str | None:
    """The service's name, such as "Telegram". None if the address is not one that Apprise takes."""
    service = _service(address)
    if service is None:
        return None
    return "Webhook" if service.service_name in ("JSON", "XML", "Form") else str(service.service_name)


def send(address: str, message: Message) -> bool:
    from apprise import Apprise

    service = _service(address)
    if service is None:
        return False
    # Declared as text, it is escaped for services that read HTML or Markdown.
    result = Apprise(service).notify(
        message.body, message.title, message.tone, body_format="text", timeout=TIMEOUT_SECONDS
    )
    return bool(result)


def send_heartbeat(address: str) -> bool:
    import requests

    try:
        with requests.get(address, timeout=TIMEOUT_SECONDS, stream=True) as response:
            return response.ok
    except (requests.RequestException, ValueError):
        return False


def _service(address: str) -> Any:
    from apprise import Apprise, AppriseAsset

    return Apprise.instantiate(
        address, AppriseAsset(app_id="Leafwatch", app_desc="Leafwatch", image_url_mask="")
    )
