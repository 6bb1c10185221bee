"""Messages that ordinary input does not bring about."""

import json
import math
from itertools import count

import numpy as np
import pytest

from termfold import steps
from termfold.analyses import ANALYSES
from termfold.errors import TooLarge
from termfold.settings import Settings
from tests.readers.support import codes, part
from tests.support import EXAMPLES, analyse


def test_stability_stops_early_when_its_draws_would_pass_the_deadline(monkeypatch):
    body = json.dumps(EXAMPLES["binary_cut"] | {"stability": True})
    job = steps.read(ANALYSES["binary_cut"], [part("data", body)], [], Settings())
    monkeypatch.setattr("time.monotonic", (seconds := count()).__next__)  # each look takes a second
    with pytest.raises(TooLarge) as raised:
        steps.analyse(job.within(deadline=20))
    assert (raised.value.code, raised.value.pointer) == ("stability_too_slow", "/stability")
    assert next(seconds) < 20
    assert steps.analyse(job.within(deadline=math.inf)).result.clusters[0].stability is not None


@pytest.mark.parametrize(
    ("size", "cutoffs", "warned"), [(2, [0.6, 0.95], True), (2, [0.6], False), (8, [0.6, 0.95], False)]
)
def test_a_best_cutoff_at_the_edge_is_doubted_if_its_clusters_are_small(size, cutoffs, warned):
    matrix = 0.4 + 0.55 * np.kron(np.eye(4), np.ones((size, size))) + 0.05 * np.eye(4 * size)
    terms = [f"set {number}" for number in range(4 * size)]
    result = analyse("cutoffs", terms=terms, matrix=matrix.tolist(), cutoffs=cutoffs, refine=False).result
    assert (result.recommended, "cutoff_at_edge" in codes(result)) == (0.6, warned)
