"""Problems that are answered with a letter, or with a number read from a plot."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

Option = str | tuple[float, float]  # a letter, or the two ends of a range of numbers


def choice(key: str, **replies: str) -> "Choice":
    """Make the check of a problem that is answered with a letter.

    Args:
        key: `answer_key` of the problem's name and its right letter.
        replies: What the learner is told for each letter, the right one included. Students can
            open the file, so state a fact in each, and leave "right" and "wrong" to the check.
    """
    return Choice(key, tuple(replies.items()))


def reading(key: str, replies: Mapping[tuple[float, float], str], *, otherwise: str) -> "Choice":
    """Make the check of a problem that is answered with a number read from a plot or a table.

    Args:
        key: `answer_key` of the problem's name and its right range.
        replies: What the learner is told for each range (low, high), the right one included.
        otherwise: The reply to a number that lies in none of them.
    """
    return Choice(key, tuple(replies.items()), otherwise)


def answer_key(problem: str, right: Option) -> str:
    """Return a code for a problem's right option. It stops a glance, and not a search."""
    return hashlib.sha256(f"{problem}:{right}".encode()).hexdigest()[:6]


@dataclass(frozen=True)
class Choice:
    key: str
    replies: tuple[tuple[Option, str], ...]
    otherwise: str = ""
    name: str = ""  # filled in when the checks are loaded

    @property
    def options(self) -> list[Option]:
        return [option for option, _ in self.replies]

    @property
    def letters(self) -> list[str]:
        return [option for option in self.options if isinstance(option, str)]

    def advice_on(self, error: BaseException | None) -> str | None:
        """A letter without its quotes is, to Python, the name of a variable."""
        if isinstance(error, NameError) and str(error.name).lower() in self.letters:
            return f'Put the letter in quotes, as in "{error.name}".'
        return None

    def reply_to(self, answer: Any) -> tuple[bool, str]:
        """Whether the answer is right, and what to tell the learner."""
        keys = {option: answer_key(self.name, option) for option in self.options}
        if self.key not in keys.values():
            listed = ", ".join(f'"{key}" for {option}' for option, key in keys.items())
            raise ValueError(f"The key of {self.name} fits none of its options. Use {listed}.")
        for option, reply in self.replies:
            if _selects(answer, option):
                is_right = keys[option] == self.key
                return is_right, f"{'Right' if is_right else 'Not this one'}. {reply}"
        if self.letters:
            quoted = ", ".join(f'"{letter}"' for letter in self.letters)
            return False, f"Answer with one letter, in quotes. The choices are {quoted}."
        if not isinstance(answer, Real):
            return False, "Answer with one number, without quotes or units. Use a decimal point."
        return False, self.otherwise


def _selects(answer: Any, option: Option) -> bool:
    if isinstance(option, str):
        return isinstance(answer, str) and answer.strip(" ().").lower() == option
    low, high = option
    return isinstance(answer, Real) and low <= float(answer) <= high
