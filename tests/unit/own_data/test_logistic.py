"""A yes/no outcome with predictors."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import helpers as hp
from helpers.teaching.showing import finish_figure
from tests.unit.own_data import FILES


@pytest.fixture
def births():
    return hp.load_data("low_birth_weight").eval("low = birth_weight_g < 2500").astype({"low": int})


def test_odds_ratios_and_standardised_differences(births):
    roles = {"outcome": "low", "predictors": ["smoker", "race", "mother_age_years"]}
    found = hp.analyse(births, "regression", reference="white", **roles)
    rows = found.summary.droplevel("method")
    fit = smf.logit("low ~ smoker + C(race, Treatment('white')) + mother_age_years", births).fit(
        disp=0
    )
    wald = np.exp([fit.params["smoker"], *fit.conf_int().loc["smoker"]])
    assert rows.loc["odds ratio for smoker: 1 against 0"].tolist() == approx(
        [*wald, fit.pvalues["smoker"]], rel=1e-4
    )
    by_delta = fit.get_margeff(dummy=True).summary_frame().loc["smoker"].to_numpy()[[0, 4, 5]]
    difference = rows.loc["standardised risk difference for smoker: 1 against 0"].to_numpy()
    assert difference[0] == approx(by_delta[0])
    assert difference[1:3] == approx(by_delta[1:], abs=0.015)
    black, white = (fit.predict(births.assign(race=race)).mean() for race in ("black", "white"))
    assert rows.estimate["standardised risk difference for race: black against white"] == approx(
        black - white
    )
    assert "logistic regression of low = 1" in found.paragraph
    assert "standardised risk difference" in finish_figure(found.plot())[0]["text/plain"]
    again = {"table": births}
    exec(found.code, again)
    assert again["p"].equals(found.pvalue)


def test_a_predictor_that_separates_is_refused(births):
    births["sign"] = births.birth_weight_g < 2000
    births["sign"] += births.index / 1000
    with pytest.raises(ValueError, match="predicts the outcome perfectly"):
        hp.analyse(births, "regression", outcome="low", predictors=["sign"])


def test_clusters_widen_the_intervals():
    roles = {"outcome": "high", "predictors": ["arm"]}
    apart, together = (
        np.log(hp.analyse(FILES / "visits.csv", "regression", **roles, **design).summary.iloc[0])
        for design in ({"independent": True}, {"cluster": "patient"})
    )
    assert together.estimate == approx(apart.estimate)
    assert together.high - together.low > 1.5 * (apart.high - apart.low)
