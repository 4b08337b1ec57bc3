import numpy as np
import pandas as pd
import pytest

import helpers as hp
from helpers.own_data.analysis import prepare
from helpers.own_data.questions import Question


@pytest.fixture
def read(tmp_path):
    def read_text(text, saved_as="utf-8", name="data.csv", **options):
        (tmp_path / name).write_bytes(text.encode(saved_as))
        return hp.read_table(tmp_path / name, **options)

    return read_text


@pytest.fixture
def tidy():
    rng = np.random.default_rng(21)
    return pd.DataFrame(
        {
            "id": np.arange(1, 61),
            "arm": rng.choice(["drug", "placebo"], 60),
            "sbp": rng.normal(130, 15, 60).round(1),
            "died": rng.choice(["no", "yes"], 60),
            "diabetes": rng.choice(["no", "yes"], 60),
        }
    )


@pytest.fixture
def answered(tmp_path):
    def analyse(table, *answers, **roles):
        path = tmp_path / "trial.csv"
        table.to_csv(path, index=False)
        for answer in answers:
            with pytest.raises(Question) as asked:
                prepare(path, **roles)
            roles |= asked.value.choices[answer]
        return hp.analyse(path, **roles)

    return analyse
