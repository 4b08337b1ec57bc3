"""Results pickle under their public names, and those of the last release still open."""

import pickle
import pickletools

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import helpers as hp
from tests.releases import SECOND, run_in, unpack

pytestmark = pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")

SET_UP = """
import numpy as np, pandas as pd, statsmodels.formula.api as smf, helpers as hp
x = hp.load_data("aircondit").interval_hours.to_numpy()
law = hp.load_data("law_school")
ward = np.arange(12) // 2
B = {"n_resamples": 400, "rng": 1}
"""
# Results whose default was widened, and is now what a fresh run gives.
WIDENED = [
    "hp.bootstrap(x, statistic=np.mean, **B)",
    "hp.bootstrap(x[:4], statistic=np.mean, **B)",
    "hp.bootstrap(x, statistic=lambda v: {'sd': v.std(ddof=1)}['sd'], **B)",
    "hp.bootstrap(x, statistic=lambda v: pd.Series({'a': np.log(v).mean(), 'b': v.var()}), **B)",
    "hp.bootstrap(law.lsat[:5], law.gpa[:5], statistic=hp.correlation, paired=True, **B)",
    "hp.bootstrap(x, x[:7], statistic=hp.mean_difference, paired=False, **B)",
    "hp.bootstrap(x - 99, statistic=np.mean, scheme=hp.Clusters(ward), **B)",
    "hp.bootstrap(x, statistic=np.mean, scheme=hp.MovingBlocks(2), **B)",
    "hp.bootstrap_regression('gpa ~ lsat', law, **B)",
    "hp.bootstrap_regression('gpa ~ lsat', law, scheme='wild', **B)",
    "hp.bootstrap_regression('gpa ~ lsat', law, scheme='residual', **B)",
]
UNCHANGED = [
    "hp.bootstrap(x, statistic=np.median, **B)",
    "hp.bootstrap(x, statistic=lambda v: np.quantile(v, 0.4), **B)",
    "hp.bootstrap(x > 90, statistic=lambda v: 100 * v.mean(), **B)",
    "hp.bootstrap(x > 50, x > 90, statistic=hp.mean_difference, paired=False, **B)",
    "hp.bootstrap(x > 50, x > 90, statistic=hp.risk_ratio, paired=True, **B)",
    "hp.bootstrap(x > 200, x > 400, statistic=hp.odds_ratio, paired=False, **B)",
    "hp.bootstrap(x, statistic=np.mean, scheme=hp.Bayesian(), **B)",
    "hp.bootstrap(x, statistic=np.mean, scheme=hp.Smooth(), **B)",
    "hp.mediation(law.assign(z=np.arange(15) % 4), exposure='z', mediators='lsat', outcome='gpa')",
    "hp.quantities_of_interest(smf.ols('gpa ~ lsat', law).fit(), vary={'lsat': [550, 600]})",
    "hp.gaussian_process_bootstrap(law.lsat, law.gpa, n_resamples=99)",
]
OTHERS = [
    "hp.bootstrap(x, statistic=np.median, **B).interval('bca')",
    "hp.jackknife(x, statistic=lambda v: v.std())",
    "hp.permutation_test(x[:5], x[5:], statistic=lambda a, b: a.mean() - b.mean(), exact=False)",
    "hp.permutation_test(x[::2], x[1::2])",
    "hp.cross_validate('gpa ~ lsat', law, folds=3)",
    "hp.coverage(x, 9, truth=100, n_samples=9)",
    "hp.power_from_pilot(x, effect=50, n=[10, 20], n_studies=50)",
    "hp.monte_carlo_call(100, 100, 0.05, 0.2, 1)",
    "hp.regression_streaming('gpa ~ lsat', law)",
]
SAVE = """
import pickle, sys, warnings
warnings.simplefilter("ignore")
for place, code in enumerate(sys.argv[2:]):
    result = eval(code)
    public = {name: value for name, value in vars(result).items() if name[0] != "_"}
    if isinstance(result, hp.BootstrapResult):
        public["ends"] = list(result.interval())
        del public["cautions"]
    with open(f"{sys.argv[1]}/{place}.pickle", "wb") as file:
        pickle.dump([result, public], file)
"""
EVERY = [*WIDENED, *UNCHANGED, *OTHERS]


def run(code):
    names = {}
    exec(SET_UP, names)
    return eval(code, names)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = unpack(SECOND, tmp_path_factory.mktemp("release"), "helpers", "data")
    run_in(folder, SET_UP + SAVE, folder, *EVERY)
    return folder


@pytest.mark.parametrize("code", EVERY)
def test_a_released_pickle_opens_whole(code, released):
    result, public = hp.load_result(released / f"{EVERY.index(code)}.pickle")
    assert type(result) is type(run(code))
    ends = public.pop("ends", None)
    for name, value in public.items():
        if isinstance(value, pd.Series | pd.DataFrame):
            assert value.equals(getattr(result, name))
        else:
            np.testing.assert_equal(getattr(result, name), value)
    assert ("saved with a widened interval" in repr(result)) == (code in WIDENED)
    if ends is not None:
        expected = list(run(code).interval()) if code in WIDENED else ends
        assert np.array(list(result.interval())) == approx(np.array(expected))
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


@pytest.mark.parametrize("code", EVERY)
def test_a_pickle_names_only_what_is_public(code, tmp_path):
    result = run(code)
    saved = pickle.dumps(result, protocol=3)
    named = [argument for step, argument, _ in pickletools.genops(saved) if step.name == "GLOBAL"]
    assert {name.split()[0] for name in named if name.startswith("helpers")} == {"helpers"}
    (tmp_path / "result.pickle").write_bytes(saved)
    assert repr(hp.load_result(tmp_path / "result.pickle")) == repr(result)


def test_what_cannot_be_opened_is_refused(tmp_path):
    (tmp_path / "cut").write_bytes(pickle.dumps(run(OTHERS[1]))[:-20])
    with pytest.raises(ValueError, match="not a whole pickle"):
        hp.load_result(tmp_path / "cut")
    with pytest.raises(ValueError, match="later version"):
        run(OTHERS[1]).__setstate__({"format": 3})
