"""Rules of thumb for answering a choice without knowing the subject, and what they score."""

import itertools
import math
import re

from tests.course.notebook_checks.questions import HEDGE, REASON

CONSEQUENCE = re.compile(r", so (?!small|short|large)")
TAGS = re.compile(r"<[^>]+>")


def has_reason(text):
    return bool(REASON.search(text) or CONSEQUENCE.search(text))


def where(is_kept):
    return lambda options: {letter: text for letter, text in options.items() if is_kept(text)}


def of_length(extreme):
    def rule(options):
        lengths = {letter: len(TAGS.sub("", text)) for letter, text in options.items()}
        return {k: options[k] for k in options if lengths[k] == extreme(lengths.values())}

    return rule


def in_between(options):
    extremes = of_length(min)(options) | of_length(max)(options)
    return {letter: text for letter, text in options.items() if letter not in extremes}


def at(place):
    return lambda options: {letter: text for letter, text in options.items() if letter == place}


# A guesser takes at most one rule from each step, in this order.
STEPS = [
    {"no reason": where(lambda text: not has_reason(text)), "a reason": where(has_reason)},
    {"a hedge": where(HEDGE.search), "no hedge": where(lambda text: not HEDGE.search(text))},
    {"shortest": of_length(min), "longest": of_length(max), "in between": in_between}
    | {place: at(place) for place in "abcd"},
]


def strategies():
    """Each combination of rules, by its name."""
    for picked in itertools.product(*([None, *step.items()] for step in STEPS)):
        if rules := dict(filter(None, picked)):
            yield ", then ".join(rules), list(rules.values())


def score(rules, problems):
    """The expected number of right answers. A rule that would leave no option is passed over."""
    total = 0
    for options, key in problems:
        left = options
        for rule in rules:
            left = rule(left) or left
        total += (key in left) / len(left)
    return total


def score_of_unused_letters(sets):
    """The same for a guesser who prefers a letter that has not yet been a key in this set."""
    total = 0
    for problems in sets:
        used = set()
        for options, key in problems:
            left = options.keys() - used or options.keys()
            total += (key in left) / len(left)
            used.add(key)
    return total


def most_by_chance(problems):
    """The score of blind guessing, plus two standard errors."""
    chances = [1 / len(options) for options, _ in problems]
    return sum(chances) + 2 * math.sqrt(sum(p * (1 - p) for p in chances))
