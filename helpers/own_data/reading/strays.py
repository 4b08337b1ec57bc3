"""Rows below the header that may not be cases: notes, headings, and summaries of other rows.

A cell is in doubt if it breaks its column's pattern or holds a summary's label. The doubt covers
the cell's row, unless other columns go on beside it. Rows are known by their position.
"""

from typing import NamedTuple

import numpy as np

from helpers.own_data.reading.arithmetic import (
    LONGEST_FOOTER,
    all_end_in_means,
    block_starts,
    find_subtotals,
    find_summaries,
)
from helpers.own_data.reading.cells import Mask
from helpers.own_data.reading.patterns import MOST_ODD, Pattern, is_not_an_id
from helpers.own_data.reading.values import Column
from helpers.own_data.reading.vocabulary import EXCLUDED, MENTIONS_EXCLUSION

MOST_GROUPS = 12
MOST_APART = 4  # rows
MOST_UNLISTED = 3  # labels in a row
LABELLED = "has the label of a summary"
MISFIT = "has a word that is unlike the rest of column"
EXCLUDED_CASE = "stands under a heading for excluded cases"
EXCLUDES = "is a note about excluded cases. Their own rows stay, unless you leave them out too"


class Doubt(NamedTuple):
    reason: str
    columns: tuple[str, ...] = ()  # if only these are in doubt, and not the whole row
    n_under: int = 0  # rows, if it is a heading for some that aren't in doubt


class Strays:
    """Each grid has a row for each of the table's columns."""

    def __init__(self, columns: dict[str, Column], after_gap: Mask, after_absent: Mask) -> None:
        self.after_absent = after_absent  # the line above is empty, or was left out
        self.names = np.array(list(columns), object)
        self.patterns = [Pattern(column) for column in columns.values()]
        self.rows = np.arange(len(after_gap))
        self.block = np.cumsum(after_gap.astype(np.intp))
        self.is_filled = np.array([p.is_filled for p in self.patterns])
        self.is_measured = np.array([p.holds == "measurements" for p in self.patterns])
        self.is_key = np.array([p.is_usual & (p.holds != "groups") for p in self.patterns])
        self.in_doubt = np.zeros_like(self.is_filled)
        self.reasons: dict[int, str] = {}
        self.n_under: dict[int, int] = {}
        has_word = np.logical_or.reduce([p.column.is_word for p in self.patterns])
        self.is_lone_text = has_word & (self.is_filled.sum(axis=0) == 1) & (len(columns) > 1)
        for panel in self._panels():
            self._examine(panel)
        self._under_headings()

    def doubts(self) -> dict[int, Doubt]:
        found = {}
        for row in sorted(self.reasons):
            goes = self._extent(row)
            is_whole = (goes == self.is_filled[:, row]).all()
            columns = () if is_whole else tuple(self.names[goes])
            found[row] = Doubt(self.reasons[row], columns, self.n_under.get(row, 0))
        return found

    def may_be_cases(self) -> Mask:
        """A case with an odd id, or under "Excluded", is in doubt too, but is no summary."""
        labels = [p.is_summary | (p.is_misfit & p.may_be_summary) for p in self.patterns]
        has_number = np.any([~np.isnan(p.column.numbers) for p in self.patterns], axis=0)
        n_misfits = np.sum([p.is_misfit for p in self.patterns], axis=0)
        is_header = ~has_number & (n_misfits > 1)
        is_text = np.any([self.is_lone_text, is_header, *labels], axis=0)
        found = np.ones(len(self.rows), bool)
        for row, doubt in self.doubts().items():
            # An odd word beneath a summary is the label of another.
            is_next = row > 0 and not found[row - 1] and has_number[row - 1]
            is_odd = doubt.reason == EXCLUDED_CASE or (
                doubt.reason.startswith(MISFIT) and not is_next
            )
            is_odd_case = is_odd and not is_text[row]
            found[row] = is_odd_case or bool(doubt.columns)
        return found

    def notes(self) -> list[int]:
        """Lone pieces of text below an empty row, with no case beneath them."""
        is_note = _at_the_end(self.is_lone_text & self.in_doubt.any(axis=0))
        rows = self.rows[is_note & (self.block > self.block[~is_note].max(initial=0))]
        return [row for row in rows.tolist() if self.reasons[row] != EXCLUDES]

    def _panels(self) -> list[list[int]]:
        """Tables may stand side by side. Each has measurements of its own."""
        panels: list[list[int]] = [[]]
        for place, pattern in enumerate(self.patterns):
            is_start = _starts_a_table(pattern)
            if is_start and self.is_measured[panels[-1]].any() and self.is_measured[place:].any():
                panels.append([])
            panels[-1].append(place)
        return panels

    def _doubt(self, rows: Mask, columns: list[int], reason: str) -> None:
        if not rows.any():
            return
        for place in columns:
            self.in_doubt[place] |= rows & self.is_filled[place]
        for row in self.rows[rows & self.is_filled[columns].any(axis=0)].tolist():
            self.reasons.setdefault(row, reason)

    def _examine(self, panel: list[int]) -> None:
        patterns = [self.patterns[place] for place in panel]
        nowhere = np.zeros(len(self.rows), bool)
        has_id = np.any([nowhere, *(p.is_usual for p in patterns if p.holds == "ids")], axis=0)
        groups = [p for p in patterns if p.holds == "groups" and p.is_usual.mean() > 0.5][:1]
        is_known = has_id | (patterns[0].is_usual & (patterns[0].holds == "groups"))
        for place in panel:
            self._by_pattern(place, has_id)
        is_odd = self._by_position(panel, has_id, is_known)
        for place, pattern in zip(panel, patterns, strict=True):
            if self.is_measured[place] or (place == panel[0] and pattern.holds == "groups"):
                is_odd |= pattern.is_rare & ~has_id
        may_join = (is_odd & ~is_known) | (self._repeated_labels(panel) & ~has_id)
        self._by_neighbours(panel, has_id, may_join)

        starts = self.after_absent | np.roll(self.in_doubt[panel].any(axis=0), 1)
        for place in filter(self.is_measured.__getitem__, panel):
            numbers = np.where(self.in_doubt[place], 0, self.patterns[place].column.numbers)
            is_total = np.isin(self.rows, find_subtotals(numbers, starts))
            self._doubt(is_total, [place], "holds the sum of rows above it")

        members = [rows for p in groups for rows in p.column.each_word(p.is_usual)[:MOST_GROUPS]]
        measured = [p.column.numbers for p in patterns if p.holds == "measurements"]
        if all_end_in_means(measured):
            is_odd[[np.flatnonzero(~np.isnan(numbers))[-1] for numbers in measured]] = True
        starts = block_starts(self.block, members)
        is_labelled = np.asarray(self.in_doubt[panel].any(axis=0))
        for place in filter(self.is_measured.__getitem__, panel):
            is_case = ~is_labelled
            for row in self.rows[is_labelled]:
                is_case[row] = not self._extent(row)[place]
            numbers = self.patterns[place].column.numbers
            n_tried = int(self.is_measured.sum())
            stands_out = is_odd | (_below_only_gap(self.is_filled[place] & is_case) & ~is_known)
            for rows, reason in find_summaries(
                numbers, is_case, stands_out, starts, members, n_tried
            ):
                self._doubt(np.isin(self.rows, rows), [place], reason)
        self._by_neighbours(panel, has_id, may_join)

    def _under_headings(self) -> None:
        """A heading covers rows down to the next gap or heading. Under "Excluded", they go too."""
        is_heading = self.is_lone_text & self.in_doubt.any(axis=0)
        for row in self.rows[is_heading][:MOST_ODD].tolist():
            (text,) = self.patterns[self.is_filled[:, row].argmax()].column.cells(self.rows == row)
            is_under = (self.rows > row) & (self.block == self.block[row : row + 2][-1])
            is_under &= np.cumsum(is_heading) == is_heading[: row + 1].sum()
            if EXCLUDED.match(text) and is_under.any():
                self.in_doubt[:, is_under] = self.is_filled[:, is_under]
                self.reasons |= dict.fromkeys(self.rows[is_under].tolist(), EXCLUDED_CASE)
            elif MENTIONS_EXCLUSION.search(text):
                self.reasons[row] = EXCLUDES
            if not self.in_doubt[:, is_under].any(axis=0).all():
                self.n_under[row] = int(is_under.sum())

    def _repeated_labels(self, panel: list[int]) -> Mask:
        """Among names, a label is near a summary wherever it occurs, and a namesake is not."""
        window = np.ones(2 * MOST_UNLISTED + 1)
        near = np.convolve(self.in_doubt[panel].any(axis=0), window)[MOST_UNLISTED:-MOST_UNLISTED]
        found = np.zeros(len(self.rows), bool)
        for pattern in map(self.patterns.__getitem__, panel):
            if pattern.holds == "names":
                is_sparse = not pattern.is_filled[:2].all()  # it holds labels, and no case's name
                for rows in pattern.column.each_word(pattern.is_rare & (near > 0)):
                    found |= rows & near[rows].all() & (rows.sum() > 1 or is_sparse)
        return found

    def _by_pattern(self, place: int, has_id: Mask) -> None:
        pattern = self.patterns[place]
        has_other_id = has_id & (pattern.holds != "ids")
        for rows in pattern.column.each_word(pattern.is_summary):
            # Beside ids, "average" may be a rating, or a word of a remark.
            is_remark = pattern.column.cells(rows)[0].count(" ") > 2
            if not (has_other_id[rows].all() and (rows.sum() > 2 or is_remark)):
                self._doubt(rows, [place], LABELLED)
        self._doubt(pattern.is_misfit & ~has_other_id, [place], f"{MISFIT} {self.names[place]!r}")
        is_note = self.is_lone_text & pattern.is_filled
        is_note[is_note] = [
            # Alone among ids, "Withdrawn" is a heading, and not a missing value.
            text.count(" ") > 2 or ":" in text or (pattern.holds == "ids" and is_not_an_id(text))
            for text in pattern.column.cells(is_note)
        ]
        self._doubt(is_note, [place], "is a note")

    def _by_position(self, panel: list[int], has_id: Mask, is_known: Mask) -> Mask:
        """A row with no label is in doubt at either end, and a rare one with no id anywhere."""
        is_used = self.is_filled[panel].any(axis=0)
        is_keyless = np.zeros_like(is_used)
        for place in panel:
            pattern = self.patterns[place]
            is_key = pattern.holds == "ids" or (place == panel[0] and not self.is_measured[place])
            is_empty = is_used & ~pattern.is_filled & ~self.is_key[panel].any(axis=0)
            written = pattern.column.cells(is_empty)
            is_empty[is_empty] = [not cell for cell in written]  # and not "NA"
            n_filled = int(pattern.is_filled.sum())
            n_gaps = np.sum(is_empty[1:] & ~is_empty[:-1])
            is_typed_once = 2 * n_gaps > max(MOST_GROUPS, n_filled)
            if is_key and not is_typed_once and is_empty.sum() <= min(MOST_ODD, n_filled):
                is_keyless |= is_empty
        sizes = np.bincount(self.block)[self.block]
        is_apart = (sizes <= LONGEST_FOOTER) & (2 * sizes < np.maximum.accumulate(sizes))
        is_apart &= ~is_known & ~self.is_key.any(axis=0)
        # Rows above a labelled summary are what it sums up, and a long block is another group.
        is_labelled = np.asarray(self.in_doubt[panel].any(axis=0))
        n_unlabelled = np.bincount(self.block, ~is_labelled)[self.block]
        ends_in_label = is_labelled[self.block.searchsorted(self.block, "right") - 1]
        is_apart &= n_unlabelled <= np.where(ends_in_label, 2, MOST_APART)
        is_last = _at_the_end(is_keyless | is_apart | ~is_used | self.in_doubt[panel].any(axis=0))
        is_units = (self.rows == 0) & np.isnan([p.column.numbers[0] for p in self.patterns]).all()
        is_nameless = is_keyless & ~self.is_key.any(axis=0)
        is_rare = 5 * is_nameless.sum() <= has_id.sum()
        self._doubt(is_nameless & (is_last | is_units | is_rare), panel, "has no id or label")
        if len(self.names) > 1:  # in a lone column, an empty row is just a missing value
            self._doubt(is_apart & is_last, panel, "stands apart, below an empty row")
        return is_keyless | is_apart

    def _by_neighbours(self, panel: list[int], has_id: Mask, is_odd: Mask) -> None:
        """A label such as "N" or "Max" counts only beside another summary, or as the last row."""
        labels = [
            (place, rows)
            for place, pattern in zip(panel, map(self.patterns.__getitem__, panel), strict=True)
            for rows in pattern.column.each_word(pattern.may_be_summary & ~has_id)
            if not (rows & (has_id | np.roll(rows, 1))).any()
        ]
        is_doubted = self.in_doubt[panel].any(axis=0)
        may_join = np.any([is_doubted, is_odd, *(rows for _, rows in labels)], axis=0)
        run = np.cumsum(~may_join)
        joins = may_join & np.isin(run, run[is_doubted])
        is_unused = ~self.is_filled[panel].any(axis=0)
        for place, rows in labels:
            if (joins | (_at_the_end(may_join | is_unused) & (rows.sum() == 1)))[rows].all():
                self._doubt(rows, [place], LABELLED)
        keys = [place for place in panel if not self.is_measured[place]]
        # Where some cells show why the row is odd, the others may still be cases.
        shows_why = np.any([self.patterns[place].is_rare for place in panel], axis=0) & (not keys)
        for place in keys or panel:
            rows = joins & is_odd & ~is_doubted & (self.patterns[place].is_rare | ~shows_why)
            self._doubt(rows, [place], "stands beside a summary")
        # Among names, any word could be a label, if it comes between a summary and a block's end.
        for place in (place for place in keys if self.patterns[place].holds == "names"):
            stops = is_doubted | is_unused | (np.diff(self.block, prepend=0) > 0)
            stretch = np.cumsum(stops)
            is_short = np.bincount(stretch)[stretch] <= MOST_UNLISTED + 1
            follows = is_short & np.isin(stretch, stretch[is_doubted]) & ~has_id
            self._doubt(follows, [place], "follows a summary")

    def _extent(self, row: int) -> Mask:
        """Which of a row's cells would go. Those of a case that stands beside a summary stay."""
        in_doubt = self.in_doubt[:, row]
        is_filled = self.is_filled[:, row]
        below = self.is_filled[:, row : row + 2 * LONGEST_FOOTER]
        reach = below.shape[1] - below[:, ::-1].argmax(axis=1)
        stays = np.zeros_like(is_filled)
        has_key = False  # an id or a name vouches for what is on its right
        ending = reach[in_doubt.argmax()]
        for place, is_doubted in enumerate(in_doubt):
            has_key = (has_key or self.is_key[place, row]) and not is_doubted
            ending = reach[place] if is_doubted else ending
            stays[place] = not is_doubted and (has_key or reach[place] > ending)
        # A gap above the summary parts it from any column that runs on unbroken.
        above = np.asarray(self.is_filled[:, max(0, row - MOST_APART) : row].all(axis=1))
        if self.is_measured[in_doubt].all() and not above[in_doubt].any():
            stays |= above & self.is_measured
        measured = is_filled & self.is_measured
        is_split = (measured & stays).any() and (measured & ~stays).any()
        return is_filled & ~stays if is_split else is_filled


def _starts_a_table(pattern: Pattern) -> bool:
    """Ids and names do, and so do labels such as "Mean". Ticks and remarks don't."""
    if pattern.holds in ("groups", "names") and not pattern.is_filled[:3].all():
        return bool(pattern.is_summary.any() and pattern.is_filled.mean() < 0.5)
    return pattern.holds in ("ids", "names")


def _below_only_gap(is_filled: Mask) -> Mask:
    """A column's last few cells, if an empty one parts them from an unbroken run."""
    starts = np.flatnonzero(np.diff(is_filled, prepend=False) & is_filled)
    is_below = is_filled.copy()
    is_below[: starts[1] if len(starts) == 2 else None] = False
    return is_below & (np.count_nonzero(is_below) <= MOST_APART)


def _at_the_end(mask: Mask) -> Mask:
    """The last rows, as far up as `mask` holds without a break."""
    return np.logical_and.accumulate(mask[::-1])[::-1]
