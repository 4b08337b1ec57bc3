"""A class's marks, as they are kept between `grade` and `merge`. Every report follows from them."""

from collections.abc import Callable
from dataclasses import dataclass, field

from resampling_course.grading.rosters import Roster
from resampling_course.stamps import digest

RIGHT = "Right."
UNANSWERED = "Not answered."
HOLDS_SOLUTIONS = "It holds cells from the worked solutions."
ADJUSTMENT = "adjustment"
WHOLE_SET = ""  # in place of a problem

Subject = tuple[str, str, str]  # the set, the problem, and a digest of the student's work on it


@dataclass
class Mark:
    problem: str
    title: str
    points: float
    is_written: bool
    checked_names: list[str] = field(default_factory=list)
    earned: float | None = None  # None if nothing marked it, which is not the same as 0
    message: str = ""
    answer: str = ""  # the student's code or text
    by_hand: float | None = None
    comment: str = ""
    counts: bool = True  # a written question doesn't, until someone starts to mark it

    @property
    def final(self) -> float | None:
        if not self.counts:
            return None
        return self.earned if self.by_hand is None else self.by_hand


@dataclass
class Row:
    """One student's work on one set."""

    exercise: str
    pseudonym: str  # it changes with any byte of the notebook
    marks: list[Mark]
    notes: list[str] = field(default_factory=list)
    is_handed_in: bool = True
    code: str = ""  # a digest of the notebook's code, if it was run
    by_hand: float | None = None  # for the whole set
    comment: str = ""

    def subject(self, problem: str) -> Subject:
        """What a mark by hand judges. The mark stands for as long as this stays the same."""
        written = {mark.problem: mark.answer for mark in self.marks if mark.is_written}
        work = written.get(problem) or self.code or self.pseudonym
        return self.exercise, problem, digest([work, written] if problem == WHOLE_SET else work)

    @property
    def counted(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.counts]

    @property
    def score(self) -> float | None:
        if self.by_hand is not None:
            return min(self.by_hand, self.max_score)  # its written questions may not count yet
        earned = [mark.final for mark in self.counted if mark.final is not None]
        return sum(earned) if earned else None

    @property
    def max_score(self) -> float:
        return sum(mark.points for mark in self.counted)

    @property
    def whole_mark(self) -> str:
        full = sum(mark.points for mark in self.marks)
        words = f"{self.by_hand:g} of {full:g}"
        if self.max_score < full:
            words += f", and {self.score:g} of {self.max_score:g} until written answers count"
        return words

    @property
    def awaited(self) -> list[Mark]:
        """What still needs a mark."""
        if self.by_hand is not None or not self.is_handed_in:
            return []
        return [m for m in self.counted if m.final is None and (m.answer or not m.is_written)]

    @property
    def all_notes(self) -> list[str]:
        notes = list(self.notes)
        if self.by_hand is not None:
            notes.append(f"The whole set is marked by hand, as {self.whole_mark}.")
        if changed := [m.title for m in self.marks if m.by_hand is not None and not m.is_written]:
            notes.append(f"Marked by hand: {'; '.join(changed)}.")
        if self.score is not None and self.awaited:
            notes.append(f"Still to be marked: {'; '.join(m.title for m in self.awaited)}.")
        return notes


@dataclass(frozen=True)
class Entry:
    """A merged row of a sheet."""

    sheet: str  # its path, from the grades folder
    pseudonym: str  # of the notebook that was marked. An adjustment is tied to none.
    exercise: str  # empty in an adjustment for the whole week
    problem: str
    points: float | None  # None in a row that only comments
    comment: str = ""
    is_percentage: bool = False

    @property
    def is_adjustment(self) -> bool:
        return not self.pseudonym

    def repeats(self, other: "Entry") -> bool:
        """Whether they give the same for the same problem, in any sheet and for any notebook."""
        return all(
            getattr(self, part) == getattr(other, part)
            for part in ("exercise", "problem", "points", "is_percentage")
        )

    @property
    def amount(self) -> str:
        if self.points is None:
            return "a comment"
        return format(self.points, "+g" if self.is_adjustment else "g") + "%" * self.is_percentage


@dataclass(frozen=True)
class Adjustment:
    exercise: str
    points: float
    reason: str


@dataclass
class Person:
    name: str
    rows: list[Row] = field(default_factory=list)
    platform: str = ""
    number: str = ""
    attachment: str = ""
    lateness: str = ""  # as the name of a file tells it
    roster_line: int | None = None
    is_absent: bool = False
    entries: list[Entry] = field(default_factory=list)
    replaced: list[Row] = field(default_factory=list)  # sheets may still hold their pseudonyms

    @property
    def versions(self) -> dict[str, Row]:
        """All the work that was ever graded, by its pseudonym."""
        return {row.pseudonym: row for row in [*self.replaced, *self.rows]}

    def subject(self, entry: Entry) -> Subject:
        if entry.is_adjustment:
            return entry.exercise, ADJUSTMENT, ""
        return self.versions[entry.pseudonym].subject(entry.problem)

    def entries_on(self, subject: Subject) -> list[Entry]:
        return [entry for entry in self.entries if self.subject(entry) == subject]

    def stands(self, entry: Entry) -> bool:
        """Whether it is about the work that is graded now."""
        if entry.is_adjustment:
            return any(entry.exercise in ("", row.exercise) for row in self.rows)
        return bool(self._judged(entry)) and not self.is_too_high(entry)

    def _judged(self, entry: Entry) -> list[Row]:
        return [row for row in self.rows if row.subject(entry.problem) == self.subject(entry)]

    def is_too_high(self, entry: Entry) -> bool:
        """A problem's points can be lowered after it was marked."""
        marks = [mark for row in self._judged(entry) for mark in row.marks]
        points = [mark.points for mark in marks if entry.problem in (WHOLE_SET, mark.problem)]
        return bool(points) and not entry.is_adjustment and (entry.points or 0) > sum(points)

    @property
    def adjustments(self) -> list[Adjustment]:
        """With the sets' scores, these add up to the total. Someone with no score has none."""
        scores = [row.score for row in self.rows if row.score is not None]
        if not scores:
            return []
        entries = [entry for entry in self.entries if entry.is_adjustment and self.stands(entry)]
        # Several sheets can only adjust the same thing if they agree, and then it counts once.
        alike = {(entry.exercise, entry.amount, entry.comment): entry for entry in entries}
        lines = [self._in_points(entry) for entry in alike.values()]
        total = round(sum(scores) + sum(line.points for line in lines), 2)
        if total < 0:
            lines.append(Adjustment("", -total, "A total can't be less than 0."))
        return lines

    def _in_points(self, entry: Entry) -> Adjustment:
        points = entry.points or 0
        if not entry.is_percentage:
            return Adjustment(entry.exercise, points, entry.comment)
        maximum = sum(row.max_score for row in self.rows if entry.exercise in ("", row.exercise))
        reason = f"{entry.comment} ({entry.amount} of {maximum:g} points)".strip()
        return Adjustment(entry.exercise, round(points * maximum / 100, 2), reason)

    @property
    def total(self) -> float | None:
        """A set that wasn't handed in counts as 0. There is no total while a mark is awaited."""
        scores = [row.score for row in self.rows if row.score is not None]
        if not scores or any(row.awaited for row in self.rows):
            return None
        return max(0, round(sum(scores) + sum(line.points for line in self.adjustments), 2))

    @property
    def max_total(self) -> float:
        return sum(row.max_score for row in self.rows)

    @property
    def gets_feedback(self) -> bool:
        return not self.is_absent or self.total is not None


@dataclass
class Question:
    exercise: str
    problem: str
    title: str
    points: float
    text: str
    mark_scheme: str


# How a student of an earlier run is recognised, from the surest sign down.
SIGNS: list[Callable[[Person, Person], bool]] = [
    lambda old, new: any(row.pseudonym in old.versions for row in new.rows),
    lambda old, new: (old.name, old.number) == (new.name, new.number),
    lambda old, new: bool(old.number) and old.number == new.number,
    lambda old, new: old.name == new.name and not (old.number and new.number),
]


@dataclass
class Gradebook:
    submissions: str = ""  # the path that they were read from
    notebooks: list[str] = field(default_factory=list)  # their digests
    people: list[Person] = field(default_factory=list)
    former: list[Person] = field(default_factory=list)  # of earlier runs, with their marks by hand
    questions: list[Question] = field(default_factory=list)
    roster: Roster | None = None
    unused: list[str] = field(default_factory=list)  # files that are nobody's
    remarks: list[str] = field(default_factory=list)
    # The pseudonym and the problem of each answer, by the marking sheet that it went out in.
    issued: dict[str, list[list[str]]] = field(default_factory=dict)
    reports: list[str] = field(default_factory=list)  # the files to replace on renewing them

    @property
    def everyone(self) -> list[Person]:
        return [*self.people, *self.former]

    @property
    def rows(self) -> list[tuple[Person, Row]]:
        return [(person, row) for person in self.people for row in person.rows]

    @property
    def sets(self) -> list[str]:
        return sorted({row.exercise for _, row in self.rows})

    def take_class(self, people: list[Person]) -> None:
        """Put a newly graded class in the last one's place. No mark by hand is ever dropped."""
        unplaced = self.everyone
        free = people
        for is_same in SIGNS:
            fits = [(old, [new for new in free if is_same(old, new)]) for old in unplaced]
            pairs = [(old, found[0]) for old, found in fits if len(found) == 1]
            for old, new in pairs:
                new.entries += old.entries
                present = {row.pseudonym for row in new.rows}
                new.replaced += [r for r in old.versions.values() if r.pseudonym not in present]
            unplaced = [old for old, found in fits if len(found) != 1]
            free = [person for person in free if not any(person is new for _, new in pairs)]
        for old in unplaced:
            old.replaced = list(old.versions.values())
            old.rows = []
        self.people = people
        self.former = unplaced
        self.apply_entries()

    def apply_entries(self) -> None:
        begun = set()
        for person, row in self.rows:
            row.by_hand, row.comment = _verdict(person, row.subject(WHOLE_SET))
            for mark in row.marks:
                mark.by_hand, mark.comment = _verdict(person, row.subject(mark.problem))
                if mark.by_hand is not None:
                    begun.add((row.exercise, mark.problem))
        for _, row in self.rows:
            for mark in row.marks:
                mark.counts = not mark.is_written or (row.exercise, mark.problem) in begun


def _verdict(person: Person, subject: Subject) -> tuple[float | None, str]:
    """The points, on which `merge` has made them agree, and all their comments."""
    entries = [entry for entry in person.entries_on(subject) if not person.is_too_high(entry)]
    points = [entry.points for entry in entries if entry.points is not None]
    comments = dict.fromkeys(entry.comment for entry in entries if entry.comment)
    return points[-1] if points else None, "\n".join(comments)
