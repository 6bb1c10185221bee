"""`python -m termfold.api.page.make_examples` renews the examples that are computed.

`genes.txt` and `gene-lists.tsv` are sources: well-known genes of a few processes, not experimental results.
"""

from pathlib import Path

import numpy as np
import pandas as pd

import termfold
from termfold.model.common import Matrix, Request
from termfold.reference.catalog import OwnReference, open_catalog

FOLDER = Path(__file__).parent / "examples"
HOURS = np.repeat([0, 2, 6, 12, 24, 48], 3)
# The term of each planted module, and its log2 change at each time point.
MODULES: dict[str, list[float]] = {
    "GO:0051607": [0, 2.5, 3, 1.5, 0.5, 0],  # defense response to virus
    "GO:0007059": [0, 0, -0.5, -2, -0.5, 2.5],  # chromosome segregation
    "GO:0002181": [2, -1, -1, 0, 1.5, 1.5],  # cytoplasmic translation
    "GO:0006119": [0, 0, 1, 2.5, 2.5, 0],  # oxidative phosphorylation
    "GO:0016126": [2, 2, 0, -1, -1, -1],  # sterol biosynthetic process
    "GO:0005201": [0, -2, 1, 1, -1.5, 1],  # extracellular matrix structural constituent
    "GO:0005681": [-1, 1.5, -1.5, 1.5, 0, 0],  # spliceosomal complex
}


def simulate_expression(random: np.random.Generator) -> None:
    """Noise over real human genes, in which some genes of each module follow its time course."""
    reference = open_catalog(()).select(Request(), OwnReference())
    assert reference.annotations
    members = reference.annotations.term_genes
    symbols = reference.annotations.genes.symbols
    courses: dict[str, Matrix] = {}
    for term, course in MODULES.items():
        genes = symbols[members[[reference.ontology.index[term]]].indices]
        size = min(len(genes), int(random.integers(25, 70)))
        courses |= dict.fromkeys(random.choice(genes, size, replace=False), np.repeat(course, 3))
    others = [each for each in symbols[np.unique(members.indices)] if each not in courses]
    courses |= dict.fromkeys(random.choice(others, 500, replace=False), np.zeros(len(HOURS)))
    names = [f"sim_{hour:02}h_{column % 3 + 1}" for column, hour in enumerate(HOURS)]
    matrix = pd.DataFrame(courses, index=names).T.sort_index()
    matrix += random.normal(8, 1.2, (len(matrix), 1)) + random.normal(0, 0.55, matrix.shape)
    matrix.round(2).to_csv(FOLDER / "simulated-expression.tsv", sep="\t", index_label="gene")
    samples = pd.DataFrame({"sample": names, "time": [f"{hour:02} h" for hour in HOURS]})
    samples.to_csv(FOLDER / "simulated-samples.tsv", sep="\t", index=False)


def enrich(genes: str, terms: str, *columns: str) -> None:
    """Our own enrichment of a gene file, as a table like those that other tools write."""
    table = termfold.enrich(FOLDER / genes, sources=["GO:BP"], max_term_size=500).to_pandas()
    table["genes"] = table["genes"].str.join(",")
    table = table[[*columns, "id", "name", "p_value", "enrichment", "genes"]].round({"enrichment": 1})
    table.to_csv(FOLDER / terms, sep="\t", index=False, float_format="%.3g")


if __name__ == "__main__":
    enrich("genes.txt", "terms.tsv")
    enrich("gene-lists.tsv", "terms-by-list.tsv", "list")
    simulate_expression(np.random.default_rng(1))
