"""Every name that the API offers has a row wherever a table is looked up by it."""

from typing import get_args

import pytest

from termfold.analyses import needs
from termfold.analyses.genes.corrections import CORRECTIONS
from termfold.analyses.genes.expression import NORMALIZATIONS
from termfold.analyses.genes.strategies import STRATEGIES
from termfold.analyses.terms.measures import OVERLAP, SEMANTIC
from termfold.kernels.splitting.splitters import SPLITTERS
from termfold.model.clustering import SplitterName
from termfold.model.compression import NormalizationName, StrategyName
from termfold.model.enrichment import CorrectionName
from termfold.model.terms import ContentKind, MeasureName
from termfold.render import gene_wording
from termfold.render.report import gene_methods, term_methods

TABLES = {
    "measures": (MeasureName, SEMANTIC | OVERLAP),
    "measures in a report": (MeasureName, term_methods._MEASURES),
    "information content in a report": (ContentKind, term_methods._CONTENT),
    "splitters": (SplitterName, [*SPLITTERS, "best"]),
    "splitters' memory": (SplitterName, needs._SPLITTING),
    "splitters in a report": (SplitterName, term_methods._SPLITTERS),
    "strategies": (StrategyName, STRATEGIES),
    "strategies in a report": (StrategyName, gene_methods.STRATEGIES),
    "corrections": (CorrectionName, CORRECTIONS),
    "corrections in a report": (CorrectionName, gene_methods._CORRECTIONS),
    "normalizations": (NormalizationName, [*NORMALIZATIONS, "auto"]),
    "normalizations in a report": (NormalizationName, [*gene_wording._SCALES, "auto"]),
}


@pytest.mark.parametrize(("names", "table"), TABLES.values(), ids=TABLES)
def test_a_table_has_a_row_for_each_name(names, table):
    assert set(table) == set(get_args(names))
