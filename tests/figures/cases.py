"""Results to draw, from the smallest to the most awkward. Each is analysed once."""

import random
from functools import cache

import numpy as np

from termfold.model.common import Request
from termfold.reference.catalog import OwnReference, open_catalog
from tests.support import analyse

AWKWARD = [
    "<script>alert(1)</script>",
    "=1+1",
    r"$x^2$ and \$y$ \frac{",
    "细胞周期的调控 🧬",
    "bell\a null\0 escape\x1b[0m line\nbreak \u202e \uffff",
    "W" * 900,
    "positive regulation of a very long name " * 12,
    "HALLMARK_EPITHELIAL_MESENCHYMAL_TRANSITION_UP_IN_EVERY_TISSUE_THAT_WAS_TRIED",
    " ",
]


def go_terms(count, seed=0):
    ontology = open_catalog(()).select(Request(), OwnReference()).ontology
    return random.Random(seed).sample(sorted(ontology.index), count)


def gene_sets(names, per_name, lists=(None,), p=lambda draw: 10 ** -draw.uniform(2, 40), **fields):
    """A family of overlapping sets for each name."""
    draw = random.Random(1)
    return [
        {
            "id": f"set {family}.{member}",
            "name": name,
            "genes": [f"g{family * 9 + gene}" for gene in draw.sample(range(14), 11)],
            "p_value": p(draw),
            "list": draw.choice(lists),
            **{field: draw.choice(values) for field, values in fields.items()},
        }
        for family, name in enumerate(names)
        for member in range(per_name)
    ]


def expression(modules, columns, size=12, noise=40, names=None, **fields):
    """Modules of genes that follow one course each and make up one gene set each, among genes of noise."""
    draw = np.random.default_rng(2)
    courses = np.vstack([draw.normal(0, 3, (modules, columns)).repeat(size, 0), np.zeros((noise, columns))])
    genes = [f"g{row:04}" for row in range(len(courses))]
    names = names or [f"module number {module}" for module in range(modules)]
    sets = [
        {
            "id": f"m{m}",
            "name": names[m],
            "source": f"source {m // 3}",
            "genes": genes[m * size : (m + 1) * size],
        }
        for m in range(modules)
    ]
    sets.append({"id": "all", "genes": genes})
    values = (courses + draw.normal(size=courses.shape)).tolist()
    return analyse("compress", genes=genes, values=values, gene_sets=sets, sources=[], **fields)


def experiment(columns=24):
    """Modules that follow time or sex, one that is a single sample, and one without a gene set."""
    draw, hours = np.random.default_rng(4), np.resize([12, 0, 6], columns)
    odd, sex = np.arange(columns) == 5, np.arange(columns) % 2
    courses = np.array([hours / 2, 5 * (hours == 6), 30 * odd, 5 * sex, 0 * sex]).repeat(
        [3, 12, 30, 12, 60], 0
    )
    genes = [f"g{row:04}" for row in range(len(courses))]
    return analyse(
        "compress",
        genes=genes,
        samples=[f"sample {column}" for column in range(columns)],
        values=courses + draw.normal(size=courses.shape),
        gene_sets={"rising": genes[:3], "passing": genes[3:15], "artefact": genes[15:45]},
        sources=[],
        min_size=3,
        sample_annotations={
            "hours": hours.tolist(),
            "sex": [["female", "male"][each] for each in sex],
            "weight": draw.lognormal(size=columns).tolist(),
        },
    )


def kappa(terms):
    return analyse("kappa_hierarchical", terms=terms, max_p=1)


def themes(terms, **options):
    return analyse("themes", terms=terms, **options)


def term(name, p, size=10, **fields):
    """A row of a table whose terms share no genes, so that each is a theme."""
    genes = [f"{name} {gene}" for gene in range(size)]
    return {"id": name, "genes": genes, "p_value": p, **SIZES} | fields


def ranking(operation, contrasts=("",), shuffle=0):
    """Three sets near the top and two near the bottom of the first contrast. The next is its reverse."""
    draw = np.random.default_rng(4)
    scores = draw.normal(size=600).round(1) + np.repeat([3, 2.5, 2, -3, -2, *[0] * 25], 20)
    order = np.random.default_rng(shuffle).permutation(600)
    sets = {f"set {at}": [f"g{gene}" for gene in range(at * 20, at * 20 + 20)] for at in range(30)}
    tables = [
        {
            "name": name,
            "genes": [f"g{gene}" for gene in order],
            "scores": (scores[order] * (-1) ** at).tolist(),
        }
        for at, name in enumerate(contrasts)
    ]
    return analyse(operation, gene_results=tables, gene_sets=sets, sources=[], test="gsea")


def markers(count):
    """Each list has two themes of its own, and one that all share."""
    own = [
        (f"{kind} of {at}", p, str(at)) for at in range(count) for kind, p in [("best", 1e-9), ("next", 1e-4)]
    ]
    rows = [term(name, p, size=20 if p < 1e-5 else 10, list=in_list) for name, p, in_list in own]
    return themes([*rows, *(term("shared", 0.01, size=6, list=str(at)) for at in range(count))])


def numbered(count):
    return [f"family number {index}" for index in range(count)]


def own_clusterings(names):
    draw = random.Random(3)
    clusterings = {name: [draw.randrange(4) for _ in range(30)] for name in names}
    return analyse(
        "metrics", terms=[f"t{i}" for i in range(30)], matrix=blocks(30, 5), clusterings=clusterings
    )


def blocks(count, size):
    family = np.arange(count) // size
    return np.where(family[:, None] == family, 0.9, 0.05).tolist()


SIZES = {"term_size": 40, "list_size": 100, "background_size": 10_000}
THREE = ["GO:0006281", "GO:0006302", "GO:0007610"]
INTERFERON = "ISG15 MX1 MX2 OAS1 OAS2 OAS3 IFIT1 IFIT2 IFIT3 RSAD2 STAT1 IRF7".split()  # noqa: SIM905
MITOSIS = "CDK1 CCNB1 PLK1 AURKA AURKB BUB1 CDC20 MAD2L1 NDC80 CENPE KIF11 TOP2A".split()  # noqa: SIM905
TRACKS = {
    AWKWARD[0]: [AWKWARD[column % 9] for column in range(18)],
    AWKWARD[5]: [None, *range(10**6, 10**6 + 17)],
    "each its own": [f"patient {column}" for column in range(18)],
    "constant": [1.0] * 18,
    "empty": [None] * 18,
    "huge": [-1e308, 1e308, *range(16)],
    "mixed": [1.5, "a", None] * 6,
} | {f"track {track}": [0, 1] * 9 for track in range(3)}

CASES = {
    "no term placed": lambda: analyse("binary_cut", terms=["GO:0000988"]),
    "one term": lambda: analyse("binary_cut", terms=THREE[:1]),
    "3 terms": lambda: analyse("binary_cut", terms=THREE),
    "50 terms": lambda: analyse("binary_cut", terms=go_terms(50)),
    "1,000 terms": lambda: analyse("binary_cut", terms=go_terms(1000)),
    "awkward names, cut": lambda: analyse("binary_cut", terms=gene_sets(AWKWARD, 2, AWKWARD[:8])),
    "own labels": lambda: analyse("cluster", terms=THREE, labels=["mine", AWKWARD[5], 7]),
    "awkward names": lambda: kappa(gene_sets(AWKWARD, 12, AWKWARD[:8], direction=["up", "down"])),
    "one set": lambda: kappa(gene_sets(["alone"], 1)),
    "p of 0 or none": lambda: kappa(gene_sets(numbered(9), 1, "ab", lambda draw: draw.choice([0, None, 1]))),
    "absurd p": lambda: kappa(
        [{"id": str(p), "genes": [str(p)], "log10_p": p} for p in (-1e308, -9e5, -1e-9)]
    ),
    "lists without p": lambda: kappa(gene_sets(numbered(4), 3, "abc", lambda _: None)),
    "many lists and clusters": lambda: kappa(gene_sets(numbered(300), 3, numbered(100))),
    "themes of one list": lambda: analyse("themes", genes=INTERFERON + MITOSIS),
    "themes up and down": lambda: analyse("themes", lists={"up": INTERFERON, "down": MITOSIS}),
    "themes of a ranking": lambda: ranking("themes"),
    "themes of rankings": lambda: ranking("themes", AWKWARD[4:8]),
    "themes of markers": lambda: markers(28),
    "themes of 1,000 lists": lambda: markers(1000),
    "themes without genes": lambda: themes([{"id": each, "p_value": 0.001} for each in go_terms(50)]),
    "themes of bare ids": lambda: themes(go_terms(50)),
    "themes of lists without genes": lambda: themes(
        [{"id": each, "p_value": 0.001, "list": "ab"[at % 2]} for at, each in enumerate(go_terms(50))]
    ),
    "awkward themes": lambda: themes(
        gene_sets(AWKWARD, 12, AWKWARD[:8], direction=["up", "down"], nes=[1e300, -2.0, 0.0], hits=[0, 10**9])
    ),
    "themes with p of 0": lambda: themes(
        [term(name, p, list=its) for name, p in [("a", 0), ("b", 1e-5), ("c", None)] for its in "xy"]
    ),
    "themes by chance": lambda: themes([term("a", 0.1), term("b", 0.2), term("c", 0.6)]),
    "a list without a name": lambda: analyse("themes", lists={"": INTERFERON}),
    "absurd counts": lambda: kappa(gene_sets("ab", 4, "xy", hits=[0, 10**9], enrichment=[-1e308, 3.0])),
    "no theme": lambda: analyse("themes", genes=["TP53", "ALB"], alpha=1e-30),
    "similarity of one": lambda: analyse("similarity", terms=THREE[:1]),
    "similarity of 50": lambda: analyse("similarity", terms=gene_sets(AWKWARD, 6)),
    "similarity of 200": lambda: analyse("similarity", terms=go_terms(200)),
    "cutoffs": lambda: analyse("cutoffs", terms=go_terms(50)),
    "one cutoff, one term": lambda: analyse("cutoffs", terms=THREE[:1], cutoffs=[0.8]),
    "cutoffs of nothing": lambda: analyse("cutoffs", terms=["GO:0000988"]),
    "methods": lambda: analyse("compare", terms=go_terms(50), methods=["binary_cut", "mcl", "louvain"]),
    "methods on one term": lambda: analyse("compare", terms=THREE[:1], methods=["binary_cut", "mcl"]),
    "scores of nothing": lambda: analyse("metrics", terms=["GO:0000988"], clusterings={"a": [1], "b": [1]}),
    "one clustering": lambda: own_clusterings(["only"]),
    "awkward clusterings": lambda: own_clusterings(AWKWARD),
    "100 clusterings": lambda: own_clusterings(numbered(100)),
    "enriched": lambda: analyse("enrich", genes=INTERFERON),
    "enriched lists": lambda: analyse("enrich", lists={AWKWARD[0]: INTERFERON, AWKWARD[5]: MITOSIS}),
    "enriched markers": lambda: analyse("enrich", lists=dict.fromkeys("1234567", MITOSIS)),
    "enriched ranking": lambda: ranking("enrich"),
    "nothing enriched": lambda: analyse("enrich", genes=["TP53", "ALB"], alpha=1e-30),
    "modules": lambda: expression(4, 10),
    "an experiment": experiment,
    "an experiment of 40 samples": lambda: experiment(40),
    "awkward modules": lambda: expression(
        9,
        18,
        names=AWKWARD,
        samples=[f"{name}{n}" for name in AWKWARD for n in "12"],
        sample_annotations=TRACKS,
    ),
    "many modules and samples": lambda: expression(120, 700, size=6),
    "cut at a height": lambda: expression(3, 6, strategy="height", height=0.3),
    "large modules": lambda: expression(2, 3, size=150),
    "two genes": lambda: analyse("compress", genes=["TP53", "ATM"], values=[[1, 2, 4], [4, 3, 1]]),
    "no module": lambda: expression(0, 8),
}


@cache
def outcome_of(case):
    return CASES[case]()
