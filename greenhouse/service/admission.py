"""The one rule for who is let in. The gate asks it for each request, and a page for each action."""

from dataclasses import dataclass, field

from greenhouse.access.accounts import has_accounts
from greenhouse.access.roles import OWNER, VISITOR, Person
from greenhouse.access.sign_ins import signed_in
from greenhouse.service.installation import Installation
from greenhouse.times import utc_now


@dataclass(frozen=True)
class Caller:
    """What is known of a browser."""

    token: str | None = field(default=None, repr=False)
    # On this machine, with nothing in between, at a dashboard that listens nowhere else.
    local: bool = False
    # Tells one stranger from another. Only a dashboard that was opened to the network has strangers.
    visitor: str | None = field(default=None, repr=False)


def admit(installation: Installation, caller: Caller) -> Person | None:
    if caller.token and (person := signed_in(installation.store, caller.token, utc_now())):
        return person
    if has_accounts(installation.store):
        return None
    if caller.local:
        return OWNER
    return VISITOR if caller.visitor and installation.has_only_the_demo() else None
