"""What a notebook may use while it is graded. `--help` reads this, so it imports little."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    megabytes: int = 2000
