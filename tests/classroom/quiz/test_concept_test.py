import itertools
import re
from fractions import Fraction

import nbformat
import pytest

from helpers.core.datasets import COURSE_ROOT
from resampling_course.cli import main
from resampling_course.questions import parse_question, questions_in
from resampling_course.quiz.concept_test import form_sources, score, without_replies
from tests.course.notebook_checks.questions import HEDGE, REASON, form_problems, shown_length
from tests.releases import SECOND, unpack

NOTEBOOKS = {
    "A": COURSE_ROOT / "notebooks" / "concept_test.ipynb",
    "B": COURSE_ROOT / "notebooks" / "concept_test_b.ipynb",
}
CHANCE = 5
JARGON = re.compile(
    r"bootstrap|resampl|replicate|jackknife|cross-valid|leakage|permut|null|monte carlo|coverage"
    r"|\bCDF|central limit|regression to|random walk|parameter",
    re.IGNORECASE,
)
ABSOLUTE = r"\b(all|always|any|every|exactly|must|never|none|only|really|whole)\b"
NEGATIVE = r"\b(no|not|neither|fails?|zero)\b|n't"
NO_CHANGE = r"\b(alike|equal|equally|evenly|same|similar|unchanged)\b"
LUCK = r"\b(chance|coin|lottery|luck|random)\b"
each_form = pytest.mark.parametrize("form", NOTEBOOKS)


def questions(form):
    return [parse_question(source) for source in form_sources(form)]


def key(asked):
    return {n: "abcd"[question.right_place] for n, question in enumerate(asked, start=1)}


@pytest.fixture
def shown(monkeypatch):
    texts = []
    monkeypatch.setattr("IPython.display.display", lambda markdown: texts.append(markdown.data))
    return texts


@each_form
def test_a_notebook_asks_its_form_and_holds_no_reply(form):
    cells = nbformat.read(NOTEBOOKS[form], as_version=4).cells
    asked = [cell.source for cell in cells if cell.source.startswith("**Question")]
    assert asked == [without_replies(source) for source in form_sources(form)]
    assert not re.search(r"<details|\*\*(Yes|No)\.", NOTEBOOKS[form].read_text("utf-8"))
    assert not JARGON.search(" ".join(asked))
    assert sum("shuffles" in source for source in asked) >= 2
    assert f'score(answers, form="{form}", show_replies=False)' in [cell.source for cell in cells]


@each_form
def test_a_form_is_well_formed(form):
    tagged = {"tags": ["question"]}
    cells = [nbformat.v4.new_markdown_cell(text, metadata=tagged) for text in form_sources(form)]
    assert not form_problems(nbformat.v4.new_notebook(cells=cells))
    assert [q.lead for q in questions(form)] == [f"Question {n}." for n in range(1, 21)]
    assert {len(question.options) for question in questions(form)} == {4}


def test_the_forms_send_each_number_to_the_same_lesson_and_share_no_stem():
    for pair in zip(questions("A"), questions("B"), strict=True):
        (first,), (second,) = (
            re.findall(r"\]\((\w+\.ipynb)\)", q.options[q.right_place].reply) for q in pair
        )
        assert first == second
        assert (COURSE_ROOT / "notebooks" / first).is_file()
        assert pair[0].stem != pair[1].stem


def words(text):
    return set(re.findall(r"[a-z]{4,}", text.lower()))


def has(pattern, sign=1):
    return lambda question, option: sign * bool(re.search(pattern, option.text.lower()))


def length_rank(rank):
    def rule(question, option):
        return shown_length(option) == sorted(map(shown_length, question.options))[rank]

    return rule


def likeness(question, option):
    return sum(len(words(option.text) & words(o.text)) for o in question.options if o != option)


# A rule rates each option. The guesser picks at random among those that it rates highest.
RULES = {
    **{f"place {i + 1}": lambda q, o, i=i: o == q.options[i] for i in range(4)},
    **{f"length {i + 1} of 4": length_rank(i) for i in range(4)},
    "most words": lambda q, o: len(o.text.split()),
    "fewest words": lambda q, o: -len(o.text.split()),
    "a hedge": has(HEDGE),
    "a reason": has(REASON),
    "no reason": has(REASON, -1),
    "no absolute": has(ABSOLUTE, -1),
    "no negative": has(NEGATIVE, -1),
    "no change": has(NO_CHANGE),
    "names luck": has(LUCK),
    "echoes the stem": lambda q, o: len(words(o.text) & words(q.stem)),
    "like the others": likeness,
}


def expected_score(asked, *rules):
    total = Fraction(0)
    for question in asked:
        ratings = [[rule(question, option) for rule in rules] for option in question.options]
        best = max(ratings)
        total += Fraction(ratings[question.right_place] == best, ratings.count(best))
    return total


@each_form
def test_no_rule_of_thumb_beats_chance(form):
    asked = questions(form)
    scores = {name: expected_score(asked, rule) for name, rule in RULES.items()}
    assert not {name: float(points) for name, points in scores.items() if points > CHANCE}


@each_form
def test_rules_that_are_reversed_or_paired_stay_within_the_luck_of_guessing(form):
    """Some of so many must exceed chance. A blind guesser's score has an SD of 1.9."""
    asked = questions(form)
    tried = {f"not {n}": [lambda q, o, rule=rule: -rule(q, o)] for n, rule in RULES.items()}
    for first, second in itertools.permutations(RULES, 2):
        tried[f"{first}, then {second}"] = [RULES[first], RULES[second]]
    scores = {name: expected_score(asked, *rules) for name, rules in tried.items()}
    assert not {name: float(points) for name, points in scores.items() if points > CHANCE + 2}


def test_a_key_follows_neither_from_the_one_before_nor_from_the_other_form():
    a, b = ([question.right_place for question in questions(form)] for form in NOTEBOOKS)
    for pairs in map(itertools.pairwise, (a, b)):
        steps = [(later - earlier) % 4 for earlier, later in pairs]
        assert max(map(steps.count, steps)) <= CHANCE
    assert sum(first == second for first, second in zip(a, b, strict=True)) <= CHANCE


@each_form
def test_replies_are_shown_only_if_asked_for(form, capsys, shown):
    answers = key(questions(form))
    answers[7] = " (B) " if answers[7] == "a" else "A."
    score(answers, form=form)
    assert capsys.readouterr().out == "Your score is 19 out of 20.\n"
    assert not shown
    score(answers, form=form, show_replies=True)
    replies = shown[0].split("\n---\n")
    assert ["**No.**" in reply for reply in replies] == [n == 7 for n in range(1, 21)]
    assert all("**Yes.**" in reply for reply in replies)


def test_there_is_no_score_and_no_reply_until_every_question_is_answered(capsys, shown):
    answers = key(questions("A")) | {12: ""}
    del answers[3]
    score(answers, list_misses=True, show_replies=True)
    assert capsys.readouterr().out.endswith("has a letter. Still to do: questions 3, 12.\n")
    assert not shown


@pytest.mark.parametrize(
    ("answers", "form", "message"),
    [
        ({1: "E"}, "A", "Question 1 needs one of"),
        ({2: "AB"}, "A", "but has 'AB'"),
        ({21: "A"}, "B", "1 to 20"),
        ({}, "C", 'must be "A" or "B"'),
    ],
)
def test_an_impossible_answer_or_form_is_named(answers, form, message):
    with pytest.raises(ValueError, match=message):
        score(answers, form=form)


def test_a_stored_copy_of_the_released_test_is_scored_by_its_own_key(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(unpack(SECOND, tmp_path, "notebooks/concept_test.ipynb") / "notebooks")
    notebook = nbformat.read("concept_test.ipynb", as_version=4)
    *code, last = (cell.source for cell in notebook.cells if cell.cell_type == "code")
    namespace = {}
    exec("\n".join(code), namespace)
    namespace["answers"] |= key(questions_in(notebook)) | {7: "A"}
    exec(last.replace("False", "True"), namespace)
    printed = capsys.readouterr().out
    assert printed == "Your score is 19 out of 20.\nRead the replies to these questions: 7.\n"


def test_a_renamed_copy_of_the_released_test_is_not_scored_by_the_new_key():
    with pytest.raises(ValueError, match="notebook that you are in"):
        score({1: "A"}, NOTEBOOKS["A"])


@each_form
def test_a_poll_has_the_replies_only_in_its_key(form, tmp_path):
    options = ["--poll", "--out", str(tmp_path), "--course", str(COURSE_ROOT)]
    assert main(["quiz", NOTEBOOKS[form].stem, *options]) == 0
    paper = (tmp_path / "paper.html").read_text("utf-8")
    marking = (tmp_path / "private" / "key.html").read_text("utf-8")
    assert paper.count("<section>") == marking.count("<strong>Yes.") == 20
    assert "Yes." not in paper
    assert re.findall(r"&nbsp;<b>(.)", marking.lower()) == list(key(questions(form)).values())
