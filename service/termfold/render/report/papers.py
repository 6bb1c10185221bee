"""The papers that a methods paragraph can cite. A report lists those whose `cited_as` its text holds."""

from typing import NamedTuple


class Paper(NamedTuple):
    cited_as: str
    reference: str
    doi: str


PAPERS = [
    Paper(
        "Ashburner et al. 2000",
        "Ashburner M et al. (2000). Gene Ontology: tool for the unification of biology. "
        "Nature Genetics 25, 25–29.",
        "10.1038/75556",
    ),
    Paper(
        "Gene Ontology Consortium 2023",
        "Gene Ontology Consortium (2023). The Gene Ontology knowledgebase in 2023. Genetics 224, iyad031.",
        "10.1093/genetics/iyad031",
    ),
    Paper(
        "Gu and Hübschmann 2023",
        "Gu Z, Hübschmann D (2023). simplifyEnrichment: a Bioconductor package for clustering and "
        "visualizing functional enrichment results. Genomics, Proteomics & Bioinformatics 21, 190–202.",
        "10.1016/j.gpb.2022.04.008",
    ),
    Paper(
        "Kolberg et al. 2018",
        "Kolberg L et al. (2018). funcExplorer: a tool for fast data-driven functional characterisation of "
        "high-throughput expression data. BMC Genomics 19, 817.",
        "10.1186/s12864-018-5176-x",
    ),
    Paper(
        "Schlicker et al. 2006",
        "Schlicker A et al. (2006). A new measure for functional similarity of gene products based on "
        "Gene Ontology. BMC Bioinformatics 7, 302.",
        "10.1186/1471-2105-7-302",
    ),
    Paper(
        "Subramanian et al. 2005",
        "Subramanian A et al. (2005). Gene set enrichment analysis: a knowledge-based approach for "
        "interpreting genome-wide expression profiles. PNAS 102, 15545–15550.",
        "10.1073/pnas.0506580102",
    ),
    Paper(
        "Wang et al. 2007",
        "Wang JZ et al. (2007). A new method to measure the semantic similarity of GO terms. "
        "Bioinformatics 23, 1274–1281.",
        "10.1093/bioinformatics/btm087",
    ),
    Paper(
        "Zhou et al. 2019",
        "Zhou Y et al. (2019). Metascape provides a biologist-oriented resource for the analysis of "
        "systems-level datasets. Nature Communications 10, 1523.",
        "10.1038/s41467-019-09234-6",
    ),
]
