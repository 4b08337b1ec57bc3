"""The methods of the resampling course. Use it as `import helpers as hp`.

To see how a confidence interval is made, read three files:

1. `resampling/bootstrap.py`, which holds the loop of lesson 2;
2. `intervals/formulas.py`, which turns replicates into each kind of interval;
3. `intervals/choose.py`, which says which of those is the default, and why.

Lesson 5's loop is in `permutation/null_distribution.py`. `__init__.pyi` lists the public names.
Each is imported when it is first used.
"""

import lazy_loader

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
