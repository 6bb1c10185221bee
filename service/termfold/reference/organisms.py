"""The organisms that termfold can tell by their genes."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa

from termfold.model.reference import AnnotationsInfo
from termfold.reference.bundle import map_table
from termfold.reference.genes import PackedGenes

EMBEDDED = Path(__file__).parent / "bundles"
HUMAN = "human"


@dataclass(frozen=True, eq=False)
class Organism:
    name: str
    taxa: tuple[int, ...]
    id_pattern: str  # ids that only this organism has
    by_orthologs: bool = False  # whether the human annotations can serve it
    spelled_as_human: bool = False

    @property
    def folder(self) -> Path:
        return EMBEDDED / "organisms" / self.name

    @cached_property
    def ids(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![^\s|;,/:])(?:{self.id_pattern})(?![^\W_])", re.IGNORECASE)

    @cached_property
    def genes(self) -> PackedGenes | None:
        if not self.folder.is_dir():
            return None
        return PackedGenes(*(map_table(self.folder / f"{name}.arrow") for name in ("genes", "gene-names")))

    @cached_property
    def orthologs(self) -> pa.Table:
        """gene, human_id and human_symbol. Of genes that share an ortholog, the best supported is first."""
        return map_table(self.folder / "orthologs.arrow")

    @property
    def fetch_command(self) -> str:
        return f"termfold reference fetch {self.name}"


# The commoner come first.
ORGANISMS = {
    each.name: each
    for each in [
        Organism(HUMAN, (9606,), r"ENSG\d{11}"),
        Organism("mouse", (10090,), r"ENSMUSG\d{11}", by_orthologs=True),
        Organism("rat", (10116,), r"ENSRNOG\d{11}", by_orthologs=True),
        Organism("zebrafish", (7955,), r"ENSDARG\d{11}", by_orthologs=True),
        Organism("cow", (9913,), r"ENSBTAG\d{11}", by_orthologs=True, spelled_as_human=True),
        Organism("pig", (9823,), r"ENSSSCG\d{11}", by_orthologs=True, spelled_as_human=True),
        Organism("chicken", (9031,), r"ENSGALG\d{11}", by_orthologs=True, spelled_as_human=True),
        Organism("fly", (7227,), r"FBgn\d{7}|C[GR]\d{4,5}"),
        Organism("worm", (6239,), r"WBGene\d{8}|(?:[A-Z]\d{2,3}[A-H]\d{1,2}[A-Z]{0,2}|Z[CK]\d+)\.\d+[a-z]?"),
        Organism("yeast", (559292, 4932), r"Y[A-P][LR]\d{3}[CW](?:-[A-Z])?|S0000\d{5}"),
        Organism("arabidopsis", (3702,), r"AT[1-5CM]G\d{5}"),
    ]
}


def organism_of(info: AnnotationsInfo) -> Organism | None:
    """By the taxon of a GAF, or else by the set's name."""
    if not (taxon := re.search(r"\d{1,9}", info.organism or "")):
        return ORGANISMS.get(info.name)
    return next((each for each in ORGANISMS.values() if int(taxon[0]) in each.taxa), None)
