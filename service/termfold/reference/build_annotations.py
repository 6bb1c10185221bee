"""From files of annotations and gene ids to the tables of an annotation set."""

import numpy as np
import pandas as pd
import pyarrow as pa

from termfold.errors import check_limit
from termfold.formats.annotations import AnnotationFile, read_annotations
from termfold.formats.gene_ids import GeneNames, read_gene_ids
from termfold.formats.upload import File
from termfold.model.limits import Limits
from termfold.model.reference import AnnotationsInfo
from termfold.reference.annotations import AnnotationSet
from termfold.reference.build_genes import build_genes, text_array


def build_annotations(file: File, gene_ids: File | None, limits: Limits) -> AnnotationSet:
    parsed = read_annotations(file, limits)
    annotated = {symbol: gene for gene, symbol, _ in sorted(parsed.names)}
    annotated |= {gene: gene for gene, _, _ in parsed.names}
    further = sorted(read_gene_ids(gene_ids, annotated, limits)) if gene_ids else []
    return annotation_set(file.name, parsed, further, limits)


def annotation_set(
    name: str, parsed: AnnotationFile, further: list[GeneNames], limits: Limits
) -> AnnotationSet:
    """`further` has more names of the genes, and perhaps more genes."""
    own = [GeneNames(gene, symbol, "", aliases) for gene, symbol, aliases in sorted(parsed.names)]
    known = [
        each._replace(gene=parsed.same[each.gene], ids=f"{each.gene}|{each.ids}")
        if each.gene in parsed.same
        else each
        for each in further + own
    ]
    check_limit(
        len({each.gene for each in known}),
        limits.distinct_genes,
        "genes",
        "Annotate one organism.",
        "/annotations",
    )
    merged = ((parsed.same.get(gene, gene), term, evidence) for gene, term, evidence in parsed.rows)
    rows = pd.DataFrame(sorted(merged), columns=["gene", "term", "evidence"])
    genes = build_genes(known, set(rows["gene"].unique()))
    info = AnnotationsInfo(
        name=name,
        release=parsed.release,
        organism=parsed.organism,
        genes=rows["gene"].nunique(),
        rows=len(rows),
    )
    columns = {
        "gene": pd.Index(genes.table["id"].to_pylist()).get_indexer(pd.Index(rows["gene"])).astype(np.int32),
        "term": text_array(rows["term"]).dictionary_encode(),
        "evidence": text_array(rows["evidence"]).dictionary_encode(),
    }
    return AnnotationSet(info, genes, pa.table(columns))
