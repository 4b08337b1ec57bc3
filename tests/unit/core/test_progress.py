from unittest import mock

import numpy as np
import pytest

import helpers as hp
from helpers.core import batches, progress_bar


@pytest.fixture
def tqdm(monkeypatch):
    monkeypatch.setattr(progress_bar.multiprocessing, "parent_process", lambda: None)
    with mock.patch.object(progress_bar, "tqdm") as bar:
        yield bar


def test_only_a_long_run_shows_progress_and_it_loses_nothing(tqdm, monkeypatch):
    assert list(batches.with_progress(range(5), 5)) == [0, 1, 2, 3, 4]
    assert not tqdm.called
    monkeypatch.setattr(batches, "QUIET_SECONDS", -1)
    assert list(batches.with_progress(range(5), 5)) == [0, 1, 2, 3, 4]
    tqdm.assert_called_once_with(leave=False, initial=1, total=5, unit="step")


def test_a_slow_statistic_shows_progress_within_its_first_batch(tqdm, monkeypatch):
    monkeypatch.setattr(batches, "QUIET_SECONDS", -1)
    hp.bootstrap(np.arange(1, 31), statistic=lambda x: np.log(x).mean(), n_resamples=50, rng=1)
    tqdm.assert_called_once_with(leave=False, initial=1, total=50, unit="resample")
    assert tqdm().__enter__().update.call_count == 49


def test_a_worker_shows_no_bar(tqdm, monkeypatch):
    monkeypatch.setattr(batches, "QUIET_SECONDS", -1)
    monkeypatch.setattr(progress_bar.multiprocessing, "parent_process", object)
    list(batches.with_progress(range(5), 5))
    assert tqdm.call_args.kwargs["disable"]
