"""Run the benchmarks side by side on a quiet machine, and print their table.

uv run --group bench python -m tests.benchmarks [AREA ...]
"""

import importlib
import sys

from tests.support import running_server

AREAS = ["terms", "genes", "themes", "methods", "readers", "figures", "reports", "clients", "service"]


def duration(seconds):
    if seconds is None:
        return ""
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def main():
    missed = 0
    print("| Work | termfold | Against | Its time | Ratio | Goal | Note |\n|---|--:|---|--:|--:|--:|---|")
    for area in sys.argv[1:] or AREAS:
        with running_server() as server:
            for row in importlib.import_module(f"tests.benchmarks.{area}").rows(server):
                ratio = row.theirs and row.theirs / row.ours
                short = bool(ratio and row.goal and ratio < row.goal)
                missed += short
                cells = [row.work, duration(row.ours), row.peer, duration(row.theirs)]
                cells += [f"{value:.3g}×" if value else "" for value in (ratio, row.goal)]
                print("|", " | ".join([*cells, "MISSED " * short + row.note]), "|", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
