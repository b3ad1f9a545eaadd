"""What notifications say, as plain text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from greenhouse.alerting.links import Place, chart_of, rig_name
from greenhouse.alerting.records import Alert
from greenhouse.config.settings import Settings
from greenhouse.notifying.sending import Message
from greenhouse.photos.decisions import Decision
from greenhouse.readings.cameras import Camera
from greenhouse.readings.devices import Device
from greenhouse.review.queue import Case
from greenhouse.times import in_words


@dataclass(frozen=True)
class Wording:
    settings: Settings
    devices: Sequence[Device | Camera]

    def raised(self, alert: Alert) -> Message:
        critical = alert.severity == "critical"
        lines = [alert.message, f"Since {self._moment(alert.since)}.", alert.advice]
        return Message(
            f"{'Act now' if critical else 'Needs a look'}: {self._title(alert)}",
            self._body(lines, chart_of(alert, self.devices)),
            "failure" if critical else "warning",
            urgent=critical,
        )

    def cleared(self, alert: Alert, time: datetime) -> Message:
        line = f"This ended {self._moment(time)}, after {in_words(time - alert.since)}."
        body = self._body([line], chart_of(alert, self.devices))
        return Message(f"Cleared: {self._title(alert)}", body, "success", urgent=alert.severity == "critical")

    def digest(self, alerts: Sequence[Alert]) -> Message:
        """`alerts` is newest first."""
        times = Counter(map(self._title, alerts))
        lines = []
        for title, number in times.items():
            alert = next(each for each in alerts if self._title(each) == title)
            often = f", {number} times" if number > 1 else ""
            state = f"ended {self._moment(alert.cleared)}" if alert.cleared else "still open"
            lines.append(f"{title[:1].upper()}{title[1:]}{often} ({state}). {alert.message} {alert.advice}")
        return Message("Daily digest from the greenhouse", self._body(lines, Place("", {})))

    def urgent_cases(self, number: int) -> Message:
        waiting = "A photo that may show" if number == 1 else f"{number} photos that may show"
        line = f"{waiting} an urgent disease {'is' if number == 1 else 'are'} waiting under Review."
        return Message(
            "An urgent case needs an agronomist", self._body([line], Place("review", {})), "warning"
        )

    def answer(self, case: Case, decision: Decision) -> Message:
        photo = case.lead.plant or f"the photo of {self._moment(case.lead.time)}"
        lines = [f"{decision.who} looked at {photo}: {decision.finding.name}.", decision.finding.advice]
        return Message("Your photo has an answer", self._body(lines, Place("diagnose", {})))

    def _title(self, alert: Alert) -> str:
        name = rig_name(alert, self.devices)
        return " ".join((f"{alert.title} ({name})" if name else alert.title).split())

    def _moment(self, time: datetime) -> str:
        local = time.astimezone(self.settings.zone)
        return f"{local.day} {local:%b, %H:%M}"

    def _body(self, lines: Sequence[str | None], place: Place) -> str:
        return "\n".join(filter(None, [*lines, place.url(self.settings)]))
