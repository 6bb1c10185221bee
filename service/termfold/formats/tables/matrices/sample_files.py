"""A file for each sample: what the sample is called, and which of STAR's columns it is."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from termfold.errors import a_few
from termfold.formats.tables.contents import Contents
from termfold.formats.tables.grid import Grid, Table
from termfold.formats.upload import File
from termfold.model.common import Matrix

_STAR_ENDING = re.compile(r"[._-]?ReadsPerGene\.out$")
_STRANDED = 0.8  # of the reads, on one strand


def sample_names(files: Sequence[File]) -> list[str]:
    """Those of the files. Where several have one name, the folders in which their paths differ."""
    alike = defaultdict(list)
    for file in files:
        alike[file.path[-1:]].append(file.path)
    differing = {
        name: {
            at for at in range(-max(map(len, paths)), -1) if len({path[at : at + 1] for path in paths}) > 1
        }
        for name, paths in alike.items()
    }
    names = []
    for file in files:
        folders = [file.path[at] for at in sorted(differing[file.path[-1:]]) if -at <= len(file.path)]
        names.append("_".join(filter(None, folders)) or _STAR_ENDING.sub("", file.name) or file.name)
    return names


def is_star(head: Table) -> bool:
    """Three samples that were pasted together would differ in their unmapped reads."""
    label, *counts = head.rows[0].cells
    return label == "N_unmapped" and len(counts) == 3 and len(set(counts)) == 1


def stranded(genes: Sequence[str], counts: Matrix, grid: Grid, alone: bool) -> tuple[str, Matrix]:
    """STAR counts each gene's reads thrice: on both strands, on its own, and on the opposite one."""
    if alone or counts.shape[1] != 3:
        detail = "STAR's three columns are one sample. Send the file of each sample, three or more, as it is."
        raise grid.fault("too_few_samples", detail)
    tallies = [at for at, gene in enumerate(genes[:4]) if gene.startswith("N_")]
    _, forward, reverse = counts.sum(axis=0) - counts[tallies].sum(axis=0)
    column = 0 if max(forward, reverse) <= _STRANDED * (forward + reverse) else 1 if forward > reverse else 2
    return ["unstranded", "forward-stranded", "reverse-stranded"][column], counts[:, [column]]


def report_strands(strands: Mapping[str, str], found: Contents) -> None:
    kinds = (
        f"{kind} ({a_few(name for name in strands if strands[name] == kind)})"
        for kind in dict.fromkeys(strands.values())
    )
    if strands:
        found.warn(
            "strand_chosen", f"STAR's counts were read as {' and '.join(kinds)}, which they look like."
        )
