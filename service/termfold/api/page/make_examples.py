"""`python -m termfold.api.page.make_examples` renews the examples that are computed.

`genes.txt` and `gene-lists.tsv` are sources: well-known genes of a few processes, not experimental results.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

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
# The terms that respond to the simulated interferon, the share of their genes that do, and their log2 change.
RESPONSES = {
    "GO:0140888": (0.35, 2.2),  # interferon-mediated signaling pathway
    "GO:0051607": (0.2, 2.2),  # defense response to virus
    "GO:0048002": (0.3, 1.6),  # antigen processing and presentation of peptide antigen
    "GO:0051301": (0.18, -1.3),  # cell division
    "GO:0006260": (0.22, -1.2),  # DNA replication
}
STIMULATED = "BST2 IFI6 IFIH1 IFIT1 IFIT3 IFITM1 IRF7 ISG15 MX1 OAS1 OAS2 RSAD2 STAT1 STAT2 USP18"


def human_genes(term: str | None = None) -> NDArray[np.str_]:
    """The symbols of a term's genes, or of all that are annotated."""
    reference = open_catalog(()).select(Request(), OwnReference())
    assert reference.annotations
    members = reference.annotations.term_genes
    rows = members[[reference.ontology.index[term]]].indices if term else np.unique(members.indices)
    return np.asarray(reference.annotations.genes.symbols[rows], np.str_)


def simulate_deseq2(random: np.random.Generator) -> None:
    """Wald tests of three samples against three, with the errors that negative binomial counts would give."""
    genes = random.choice(human_genes(), 7_850, replace=False)
    effects = dict(
        zip(genes, random.normal(0, 1, len(genes)) * (random.random(len(genes)) < 0.06), strict=True)
    )
    for term, (share, change) in RESPONSES.items():
        responding = (gene for gene in human_genes(term) if random.random() < share)
        effects |= {gene: change * random.gamma(6, 1 / 6) for gene in responding}
    effects |= {gene: 4.5 * random.gamma(12, 1 / 12) for gene in STIMULATED.split()}
    truth = pd.Series(effects).sort_index()
    mean = random.lognormal(5.5, 1.9, len(truth))
    error = np.sqrt(2 / 3 * (2 / mean + random.lognormal(-3.6, 0.5, len(truth)))) / np.log(2)
    change = truth + random.normal(0, error)
    table = pd.DataFrame({"baseMean": mean, "log2FoldChange": change, "lfcSE": error, "stat": change / error})
    table["pvalue"] = 2 * stats.norm.sf(table["stat"].abs())
    tested = mean > 8  # DESeq2 adjusts no p-value of a gene with few reads
    table.loc[tested, "padj"] = stats.false_discovery_control(table["pvalue"][tested])
    table = table.round({"baseMean": 0, "log2FoldChange": 2, "lfcSE": 2, "stat": 2}).astype({"baseMean": int})
    table.to_csv(FOLDER / "simulated-deseq2.csv", index_label="gene", float_format="%.3g", na_rep="NA")


def simulate_expression(random: np.random.Generator) -> None:
    """Noise over real human genes, in which some genes of each module follow its time course."""
    courses: dict[str, Matrix] = {}
    for term, course in MODULES.items():
        genes = human_genes(term)
        size = min(len(genes), int(random.integers(25, 70)))
        courses |= dict.fromkeys(random.choice(genes, size, replace=False), np.repeat(course, 3))
    others = [each for each in human_genes() if each not in courses]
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
    simulate_deseq2(np.random.default_rng(1))
