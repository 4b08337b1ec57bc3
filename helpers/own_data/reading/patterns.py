"""What a column usually holds, and which of its cells break that pattern."""

import re

import numpy as np

from helpers.core.arguments import Floats
from helpers.own_data.reading.cells import Mask
from helpers.own_data.reading.values import MEASUREMENT, Column, is_name
from helpers.own_data.reading.vocabulary import (
    PERHAPS_SUMMARIES,
    SUMMARIES,
    UNKNOWN,
    WORD,
    words_in,
)

FEWEST_IDS = 6  # different values, if some repeat. With fewer, they are taken for groups.
MOST_REPEATS = 3  # of a label that is rare
MOST_ODD = 24  # cells; what is commoner than this is part of the pattern
MOST_FINER = 6  # a mean and an SD for each of three groups
DIGITS_ALIKE = str.maketrans("123456789", "0" * 9)


class Pattern:
    """Each mask has an entry for each row.

    Attributes:
        holds: "ids", "measurements", "groups" or "names".
        is_usual: An id of the usual form, a name, or a group's label that is common.
        is_misfit: A word among numbers, or among numbered ids.
        is_rare: A label that is rare among groups, a name that repeats, or a number with more
            decimals than the others.
        is_summary: A label such as "Mean".
        may_be_summary: A label such as "N" or "Max".
    """

    def __init__(self, column: Column) -> None:
        self.column = column
        self.is_filled = column.is_filled
        self.is_usual = self.is_misfit = self.is_rare = np.zeros_like(self.is_filled)
        self._labels, self._counts = column.words()
        # With all digits alike, thousands of ids have only a few forms.
        self._forms = set("\n".join(self._labels).translate(DIGITS_ALIKE).split("\n"))
        self._words = set(words_in("\n".join(self._forms)))
        listed = self._words & (SUMMARIES | PERHAPS_SUMMARIES)
        self.is_summary = self._with_any_of(listed & SUMMARIES, or_only="total")
        self.may_be_summary = self._with_any_of(listed & PERHAPS_SUMMARIES)
        if np.isnan(column.numbers).all():
            self._of_words()
        else:
            self._of_numbers()

    def _of_numbers(self) -> None:
        numbers = self.column.numbers
        is_number = ~np.isnan(numbers)
        values = numbers[is_number]
        steps = np.diff(values)
        n_changes = np.count_nonzero(steps)
        are_many = n_changes >= FEWEST_IDS or n_changes == len(steps) > 1
        are_ids = are_many and np.count_nonzero(steps == 1) >= 0.7 * n_changes
        are_ids = are_ids or _are_ids_out_of_order(values)
        self.holds = "ids" if are_ids else "measurements"
        self.is_misfit = self._odd_ones([x for x in self._labels if are_ids or is_name(x)])
        if are_ids:
            self.is_usual = is_number & (numbers == np.round(numbers))
            return
        for decimals in range(4):
            if np.mean(values == values.round(decimals)) >= 0.7:
                is_finer = np.abs(numbers - numbers.round(decimals)) > 1e-9
                # A digit or two more is common among cases, unless it is in a few last rows.
                if is_finer.sum() > MOST_FINER or not is_finer[is_number][-2:].any():
                    is_finer = np.abs(numbers - numbers.round(decimals + 2)) > 1e-9
                self.is_rare = is_finer & (is_finer.sum() <= MOST_ODD)
                break

    def _of_words(self) -> None:
        column = self.column
        sample = column.sample_of_words()
        n_words = self._counts.sum()
        times = np.bincount(column.keys)[column.keys]
        is_sparse = self.is_filled.mean() < 0.5
        are_distinct = len(self._labels) == n_words
        n_ids = sum(not is_not_an_id(cell) and not MEASUREMENT.fullmatch(cell) for cell in sample)
        # Letters that repeat, such as Y and N, are no ids.
        are_many = len(self._labels) >= FEWEST_IDS and any("0" in form for form in self._forms)
        if 2 * n_ids > max(4, len(sample)) and (are_distinct or are_many):
            self.holds = "ids"
            self.is_misfit = self._odd_ones([*filter(is_not_an_id, self._forms)])
            self.is_misfit |= self.may_be_summary
            n_worded = sum(bool(WORD.search(cell)) for cell in sample)
            if self._words and 5 * n_worded < len(sample):  # such as "Year 2020" among dates
                self.is_misfit |= self._odd_ones([*filter(WORD.search, self._labels)])
            self.is_usual = column.is_word & ~self.is_misfit & ~self.is_summary
        elif 2 * self._counts[self._counts > 1].sum() >= n_words > 0:
            self.holds = "groups"
            is_rare = (times <= MOST_REPEATS) & (2 * times < self._counts.max())
            self.is_rare = column.is_word & (is_rare | is_sparse)
            self.is_usual = column.is_word & ~self.is_rare & ~self.is_summary
        else:
            self.holds = "names"
            self.is_rare = column.is_word & ((times > 1) | is_sparse)
            self.is_usual = column.is_word & ~self.is_summary & ~self.may_be_summary

    def _odd_ones(self, labels: list[str]) -> Mask:
        """A word such as "lost" stands for a missing value, and is asked about when it is used."""
        odd = [
            label for label in labels if not UNKNOWN.fullmatch(label) and label.lower() != "none"
        ]
        if not odd:
            return np.zeros_like(self.is_filled)
        counts = dict(zip(self._labels, self._counts.tolist(), strict=True))
        return self.column.holds(label for label in odd if counts.get(label, 0) <= MOST_ODD)

    def _with_any_of(self, words: set[str], or_only: str = "") -> Mask:
        """A word that is in most cells, as P is in P-01, tells nothing."""
        found = np.zeros_like(self.is_filled)
        if not words and or_only not in self._words:
            return found
        contents = {label: words_in(label) for label in self._labels}
        for word in words:
            rows = self.column.holds(label for label, own in contents.items() if word in own)
            found |= rows & (word in SUMMARIES or 2 * rows.sum() <= self.is_filled.sum())
        return found | self.column.holds(x for x, own in contents.items() if own == [or_only])


def _are_ids_out_of_order(values: Floats) -> bool:
    """No two are alike, and they nearly fill their range, or are as long as hospital numbers."""
    if len(values) < 3 or len(np.unique(values[:1000])) < len(values[:1000]):
        return False
    is_dense = len(values) >= max(2 * FEWEST_IDS, 0.8 * (np.ptp(values) + 1))
    return bool((is_dense or values.min() >= 10**6) and not (values % 1).any())


def is_not_an_id(cell: str) -> bool:
    return (len(cell) > 1 and not re.search(r"\d", cell)) or cell.count(" ") > 2
