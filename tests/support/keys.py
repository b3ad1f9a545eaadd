"""A service account key that belongs to no account."""

from functools import cache

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa


@cache
def private_key():
    return (
        rsa.generate_private_key(public_exponent=65537, key_size=2048)
        .private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        .decode()
    )


def service_account(**changes):
    return {
        "type": "service_account",
        "project_id": "demo",
        "client_email": "rig@demo.invalid",
        "token_uri": "http://127.0.0.1/never-requested",
        "private_key": private_key(),
    } | changes


def secret_line():
    """A piece of the key, to look for where it must not be."""
    return private_key().splitlines()[2]
