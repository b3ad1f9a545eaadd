"""What each kind of person may do. Everyone who is let in may look."""

from dataclasses import dataclass
from typing import Literal, get_args

from greenhouse.errors import LeafwatchError

MAX_NAME = 60

Role = Literal["grower", "agronomist", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)
# "tend" is uploading photos, keeping the diary and setting alerts aside.
Action = Literal["tend", "decide", "learn", "configure"]

_ACTIONS: dict[str, set[Action]] = {
    "visitor": {"tend", "decide"},
    "grower": {"tend"},
    "agronomist": {"tend", "decide", "learn"},
    "admin": {"tend", "decide", "learn", "configure"},
}
_WHO_MAY: dict[Action, str] = {
    "decide": "an agronomist or an admin can decide cases",
    "learn": "an agronomist or an admin can teach the model",
    "configure": "an admin can change settings or import files",
}


class NotAllowedError(LeafwatchError):
    pass


@dataclass(frozen=True)
class Person:
    name: str
    role: Role | Literal["visitor"]
    has_account: bool = True

    def may(self, action: Action) -> bool:
        return action in _ACTIONS[self.role]

    def why_not(self, action: Action) -> str:
        if self.role == "visitor":
            return "Visitors to the demo cannot do this; run Leafwatch on your own machine to try it."
        return f"Only {_WHO_MAY[action]}; ask an admin if you need another role."


# Whoever sits at this machine, while there are no accounts.
OWNER = Person("Owner", "admin", has_account=False)
# A stranger who is looking at the demo.
VISITOR = Person("Visitor", "visitor", has_account=False)
