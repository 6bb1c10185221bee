"""Figures in which a place has a meaning: the map of terms, the network and the running score."""

from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs
from scipy.spatial.distance import pdist, squareform

from termfold.render.figures.parts.embedding import embed
from tests.figures.cases import kappa, outcome_of, term, themes
from tests.figures.reading import Read, middle


@pytest.mark.parametrize("seed", range(3))
def test_points_of_a_plane_get_their_distances_back(seed):
    distances = pdist(np.random.default_rng(seed).uniform(0, 0.7, (40, 2)))
    assert np.corrcoef(pdist(embed(1 - squareform(distances))), distances)[0, 1] > 0.99


def test_themes_that_share_genes_lie_close():
    def genes(*starts):
        return [f"g{start + at}" for start in starts for at in range(10)]

    rows = [term("a", 1e-9, genes=genes(0, 10, 20)), term("b", 1e-9, genes=genes(20, 30, 40))]
    outcome = themes([*rows, term("c", 1e-9, genes=genes(50, 60, 70))])
    read = Read(outcome, figure="scatter")
    a, b, c = (middle(read.of(f"term-{at}")[0].get_path().get_extents()) for at in range(3))
    assert (outcome.matrix, len(outcome.result.clusters)) == (None, 3)
    assert np.hypot(*a - b) < min(np.hypot(*a - c), np.hypot(*b - c))


def test_terms_have_the_colour_of_their_theme():
    outcome = outcome_of("themes of one list")
    read = Read(outcome, figure="scatter")
    looks = {
        (each.cluster, dot.get_facecolor())
        for at, each in enumerate(outcome.result.terms)
        for dot in read.of(f"term-{at}")
    }
    assert len(looks) == len({colour for _, colour in looks}) == len(outcome.result.clusters)
    assert all(theme.label in read.words for theme in outcome.result.clusters)


def test_a_network_label_hangs_from_its_own_term():
    broad = [term("a", 1e-30, flags=["broad"]) | {"id": f"wide {at}"} for at in range(11)]
    outcome = kappa([*broad, term("a", 1e-3)])
    assert "a" not in outcome.result.network.nodes
    read = Read(outcome, figure="network")
    nodes = {at: middle(dot.get_path().get_extents()) for at in range(12) for dot in read.of(f"term-{at}")}
    assert max(nodes, key=lambda at: nodes[at][1]) == 11
    assert nodes[11][0] == pytest.approx(read.place("a")[0], abs=0.02)


@pytest.mark.parametrize("theme", range(1, 6))
def test_the_running_score_peaks_at_the_enrichment_score(theme):
    outcome = outcome_of("themes of a ranking")
    label = outcome.result.clusters[theme - 1].label_term
    (tested,) = (each for each in outcome_of("enriched ranking").result.terms if each.id == label)
    read = Read(outcome, cluster=theme)
    heights = read.of(f"cluster-{theme}")[0].get_path().vertices[:, 1]
    half = next(each for each in read.texts if each.get_text() in ("0.5", "−0.5"))
    zero = next(each for each in read.texts if each.get_text() == "0" and each.get_ha() == "right")
    scores = (heights[0] - heights) * 0.5 / abs(half.get_position()[1] - zero.get_position()[1])
    assert max(scores, key=abs) == pytest.approx(tested.enrichment_score, abs=1e-3)
    assert f"leading edge: {len(tested.genes)} of 20 genes" in read.words


def test_the_leading_edge_is_named_by_symbols():
    outcome = outcome_of("themes of a ranking")
    genes = outcome.result.clusters[0].genes
    named = structs.replace(outcome.result, symbols={gene: gene.replace("g", "SYM") for gene in genes})
    listed = Read(replace(outcome, result=named), figure="running_score").words.replace(",", "").split()
    assert set(named.symbols.values()) <= set(listed)
    assert not set(genes) & set(listed)
