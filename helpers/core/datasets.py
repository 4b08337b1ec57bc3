"""The course's data sets."""

from pathlib import Path
from typing import TYPE_CHECKING

from helpers.core.arguments import one_of

if TYPE_CHECKING:  # the command needs only COURSE_ROOT, and should not wait for pandas
    import pandas as pd

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the course inside the package; in a checkout it lies beside it.
COURSE_ROOT = _PACKAGE / "_course" if (_PACKAGE / "_course").is_dir() else _PACKAGE.parent


def load_data(name: str) -> "pd.DataFrame":
    """Read one of the course's data sets, from any working directory.

    >>> load_data("heights").shape
    (13, 2)
    """
    import pandas as pd

    files = {path.stem: path for path in sorted((COURSE_ROOT / "data").glob("*.csv"))}
    one_of("The name of a data set", name, files)
    return pd.read_csv(files[name])
