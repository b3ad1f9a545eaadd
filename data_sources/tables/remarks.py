"""What an import has to tell besides its result: how it read the file, and what it left out."""

from collections import Counter
from dataclasses import dataclass, field

QUOTED_LENGTH = 40


def quoted(cell: object) -> str:
    text = " ".join(str(cell).split())
    return f'"{text[:QUOTED_LENGTH]}…"' if len(text) > QUOTED_LENGTH else f'"{text}"'


@dataclass
class Remarks:
    notes: list[str] = field(default_factory=list)
    _skipped: Counter[tuple[str, str]] = field(default_factory=Counter)
    _firsts: dict[tuple[str, str], str] = field(default_factory=dict)

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def skip(self, noun: str, why: str, example: object, line: int | None = None) -> None:
        """`why` follows the noun, as in "2 rows" "with no readable time"."""
        if not self._skipped[noun, why]:
            self._firsts[noun, why] = quoted(example) + (f" on line {line}" if line else "")
        self._skipped[noun, why] += 1

    @property
    def skips(self) -> list[str]:
        return [
            f"Skipped 1 {noun} {why}: {self._firsts[noun, why]}."
            if number == 1
            else f"Skipped {number:,} {noun}s {why}, such as {self._firsts[noun, why]}."
            for (noun, why), number in self._skipped.items()
        ]
