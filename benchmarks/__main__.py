"""Run one benchmark, and print its tables: `python -m benchmarks [NAME]`."""

import argparse
import importlib
import os

os.environ["TQDM_DISABLE"] = "1"
parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument(
    "name",
    nargs="?",
    default="speed",
    choices=[
        "speed",
        "lessons",
        "full_scale",
        "coverage",
        "health_coverage",
        "rejections",
        "checks",
        "grading",
        "quizzes",
        "own_data",
        "waiting",
    ],
)
importlib.import_module(f"benchmarks.{parser.parse_args().name}").main()
