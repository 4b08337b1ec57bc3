"""The form: read a file, describe the study, confirm what will be analysed, and analyse it."""

from functools import partial
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from helpers.own_data.analysis import Analysis, doubt_about_rows, prepare
from helpers.own_data.designs import DESIGNS, Layout
from helpers.own_data.form import pages
from helpers.own_data.form.controls import Menu, Quiet, choices, role_controls
from helpers.own_data.form.file_step import FileStep
from helpers.own_data.form.panel import Panel, button
from helpers.own_data.identifiers import doubt_about_visits
from helpers.own_data.outcomes import commonest_first, distinct, find_label
from helpers.own_data.request import Estimation, Study
from helpers.teaching.style import set_up

MAX_LEVELS = 50
NO_DEFAULT = ("kind", "event", "independent")
REPEATS = (
    "Name the column that says whose each row is, under `cluster`, and choose the design "
    "'clusters' if that box isn't shown. If the rows are a before and an after, choose 'pairs'."
)


def analysis_form(path: str = "") -> None:
    """Show the form, starting with the file `path` if one is given."""
    set_up()
    display(Form(path))


class Form(widgets.VBox):  # type: ignore[misc]
    def __init__(self, path: str = "") -> None:
        self.analysis: Analysis | None = None
        # Those that no control can hold, or that overrule a doubt.
        self._answers: dict[str, Any] = {}
        self._quiet = Quiet()
        self.file = FileStep(on_new_table=self._clear, on_read=self._refresh)
        self.design = Menu("Design", {name: name for name in DESIGNS})
        self.arrangement = Menu("The file has")
        self.roles: dict[str, Any] = role_controls()
        self.check = button("Check", self._confirm, button_style="primary")
        named = self.file.controls | self.roles | {"levels": self.roles["first_level"]}
        self.confirmation = Panel(named)
        self.report = Panel(named)
        study = [self.design, self.arrangement, *self.roles.values()]
        super().__init__(
            [
                widgets.HTML("<h4>1. Read the file</h4>"),
                self.file,
                widgets.HTML("<h4>2. Describe the study</h4>"),
                *(control.widget for control in study),
                widgets.HTML("<h4>3. Confirm, and analyse</h4>"),
                self.check,
                self.confirmation,
                self.report,
            ]
        )
        self._quiet.watch(study, self._reconsider)
        self.file.choose(path)

    def __repr__(self) -> str:
        return "The analysis form. Run this cell in JupyterLab to use it."

    def _clear(self) -> None:
        self._answers = {}
        with self._quiet:
            for control in (self.design, *self.roles.values()):
                control.clear()

    def _reconsider(self, changed: Any) -> None:
        """What was said of one outcome doesn't hold for another."""
        self._answers = {}
        if changed in (self.roles[role] for role in ("outcome", "second", "columns")):
            with self._quiet:
                self.roles["kind"].clear()
                self.roles["event"].clear()
        self._refresh()

    def _refresh(self) -> None:
        """Fit the menus to the choices. A report never stays beside choices that didn't make it."""
        self.analysis = None
        self.confirmation.show("")
        self.report.show("")
        self.check.disabled = self.file.table.empty
        with self._quiet:
            layouts = DESIGNS[self.design.value]
            self.arrangement.offer({layout.description: layout for layout in layouts})
            self.arrangement.show(len(layouts) > 1)
            # A slip in a setting loses no choice.
            if not self.file.table.empty or not self.file.name.value:
                self._offer_columns()
                self._offer_labels()
            shown = self._shown_roles()
            for role, control in self.roles.items():
                control.show(role in shown)
        self.roles["outcome"].widget.description = (
            "First column" if "second" in shown else "Outcome"
        )
        unit = "pair" if "pair" in shown else "row"
        self.roles["independent"].widget.description = f"Is each {unit} a different person?"

    def _offer_columns(self) -> None:
        for role in ("outcome", "second", "group", "pair", "cluster", "strata"):
            self.roles[role].offer(choices(self.file.table))
        for role in ("columns", "predictors", "categories"):
            self.roles[role].offer(list(self.file.table))

    def _offer_labels(self) -> None:
        table = self.file.table
        groups = self._labels("group") or self._chosen("columns")
        ticks = {str(label).casefold() for label in groups}
        if len(ticks) == 1 and table[self._chosen("group")].isna().any(axis=None):
            groups = ["yes", "no"] if isinstance(groups[0], str) else [1.0, 0.0]
        for role in ("first_level", "second_level"):
            self.roles[role].offer(choices(groups))
        self.roles["levels"].offer(groups)
        default = "none: compare every pair"
        if self.design.value == "regression":
            default = "the first in the alphabet"
            words = [name for name in self._chosen("predictors") if table[name].dtype.kind == "O"]
            names = words + self._chosen("categories")
            groups = [label for name in names for label in distinct(table[name])[:MAX_LEVELS]]
        self.roles["reference"].offer(choices(groups, default))
        self.roles["event"].offer(choices(self._outcomes()))

    def _outcomes(self) -> list[Any]:
        return self._labels("outcome", "second", "columns")

    def _chosen(self, role: str) -> list[str]:
        value = self.roles[role].value if role in self.arrangement.value.roles else None
        return [value] if isinstance(value, str) else value or []

    def _labels(self, *roles: str) -> list[Any]:
        """In the columns with these roles, counting once those that differ only in case."""
        columns = [self.file.table[name] for role in roles for name in self._chosen(role)]
        labels = [label for column in columns for label in commonest_first(column)[:MAX_LEVELS]]
        spellings: dict[Any, Any] = {}
        for label in labels:
            spellings.setdefault(label.casefold() if isinstance(label, str) else label, label)
        is_one_word = len(spellings) == 1 and "group" in roles
        return list(dict.fromkeys(labels) if is_one_word else spellings.values())

    def _shown_roles(self) -> set[str]:
        layout: Layout = self.arrangement.value
        shown = set(layout.roles)
        if "levels" in shown and self.design.value != "several groups":
            shown = (shown | {"first_level", "second_level"}) - {"reference", "levels"}
        if self.roles["kind"].value != "yes/no":
            shown.discard("event")
        return shown & self.roles.keys()

    def _arguments(self) -> dict[str, Any]:
        shown = self._shown_roles()
        chosen = {role: control.value for role, control in self.roles.items() if role in shown}
        for role in self.arrangement.value.needs:
            if chosen[role] is None:
                raise ValueError(f"Choose a column under `{role}`.")
        for role in (*NO_DEFAULT, "first_level", "second_level"):
            if role in chosen and chosen[role] is None:
                raise ValueError(f"Choose an answer under `{role}`.")
        if "first_level" in chosen:
            chosen["levels"] = [chosen.pop("first_level"), chosen.pop("second_level")]
        given = {role: value for role, value in chosen.items() if value is not None}
        return given | self._answers | {"reading": self.file.options}

    def _confirm(self) -> None:
        self.analysis = None
        self.report.show("")
        try:
            study, estimation = prepare(
                self.file.name.value, self.design.value, **self._arguments()
            )
            request = study.request
            has_no_units = "independent" in self._shown_roles() and request.cluster is None
            # Each person may be a stratum, as in a crossover.
            if has_no_units and not request.independent and request.strata is None:
                raise ValueError(REPEATS)
            is_unwarned = request.independent and "independent" not in self._answers
            if has_no_units and is_unwarned and (doubt := doubt_about_rows(request)):
                raise doubt
            if doubt := doubt_about_visits(request):
                raise doubt
            alerts = "".join(pages.alert(self.report.in_own_words(x)) for x in study.cautions)
            action = {"Analyse": partial(self._analyse, study, estimation)}
            self.confirmation.show(pages.confirmation(study) + alerts, action)
        except Exception as error:  # a callback's error would otherwise vanish into a log
            self.confirmation.explain(error, self._answer)

    def _analyse(self, study: Study, estimation: Estimation) -> None:
        if not self.confirmation.buttons.children:  # a second click, while the first was at work
            return
        self.confirmation.show(self.confirmation.page.value)
        self.report.show("Working…")
        try:
            self.analysis = Analysis(study, estimation)
            printed = self.report.in_own_words(repr(self.analysis))
            self.report.show(pages.report(self.analysis, printed))
        except Exception as error:
            self.report.explain(error, self._answer)

    def _answer(self, settings: dict[str, Any]) -> None:
        roles = dict(settings)
        if "reading" in roles:
            self.file.answer(roles.pop("reading"))
        if "design" in roles:
            self.design.set(roles.pop("design"))
            layouts = DESIGNS[self.design.value]
            self.arrangement.set(next(each for each in layouts if roles.keys() <= set(each.roles)))
        if "event" in roles:
            roles = {"kind": "yes/no"} | roles
            roles["event"] = find_label(roles["event"], self._outcomes(), "event")
        with self._quiet:
            for role in roles.keys() & self.roles.keys():
                self.roles[role].set(roles.pop(role))
        self._answers |= roles | {x: settings[x] for x in settings.keys() & {"independent"}}
        self._refresh()
        if not self.file.table.empty:
            self._confirm()
