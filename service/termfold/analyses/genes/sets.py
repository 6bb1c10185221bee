"""Gene sets from the request, from uploads and from mounted bundles, as one sparse table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.sparse import coo_array

from termfold.errors import Invalid, a_few, check_limit
from termfold.model.common import Notice
from termfold.model.enrichment import EnrichmentOptions, GeneSet
from termfold.model.limits import Limits
from termfold.reference.gene_sets import table_of_sets


@dataclass(frozen=True)
class Collection:
    sources: list[str]  # of each set
    table: pa.Table


def one_source(name: str, table: pa.Table) -> Collection:
    return Collection([name] * len(table), table)


@dataclass(frozen=True)
class Label:
    id: str
    name: str
    source: str


@dataclass(frozen=True)
class GeneSets:
    labels: list[Label]
    genes: list[str]  # distinct, as the sets spell them
    members: coo_array[np.bool_]  # genes × sets
    warnings: list[Notice]


def own_collections(
    request: EnrichmentOptions, uploaded: Mapping[str, pa.Table], limits: Limits
) -> list[Collection]:
    sent = list(_sent(request))
    count = len(sent) + sum(map(len, uploaded.values()))
    check_limit(count, limits.gene_sets, "gene sets", "Send fewer.", "/gene_sets")
    pairs = sum(len(each.genes) for each in sent)
    check_limit(pairs, limits.memberships, "genes over all sets", "Send fewer sets.", "/gene_sets")
    if not all(each.id.strip() for each in sent):
        raise Invalid("empty_id", "A gene set has an empty id. Give each set one.", "/gene_sets")
    files = [one_source(name, table) for name, table in uploaded.items()]
    return [*files, Collection([each.source for each in sent], table_of_sets(sent))] if sent else files


def _sent(request: EnrichmentOptions) -> Iterator[GeneSet]:
    if not isinstance(request.gene_sets, dict):
        yield from request.gene_sets or ()
        return
    for key, value in request.gene_sets.items():
        if isinstance(value, dict):
            yield from (GeneSet(id=id_, genes=genes, source=key) for id_, genes in value.items())
        else:
            yield GeneSet(id=key, genes=value)


def gene_sets(collections: list[Collection], limits: Limits) -> GeneSets:
    table = pa.concat_tables(each.table for each in collections)
    sources = [source for each in collections for source in each.sources]
    keys = list(zip(sources, table["id"].to_pylist(), strict=True))
    # Of a repeated set's names the lowest stays, in whatever order they came.
    names = dict(sorted(zip(keys, table["name"].to_pylist(), strict=True), reverse=True))
    column_of = {key: column for column, key in enumerate(names)}

    lists = table["genes"].combine_chunks()
    genes = lists.flatten().dictionary_encode()
    advice = "Send one organism's sets."
    check_limit(len(genes.dictionary), limits.distinct_genes, "distinct genes", advice, "/gene_sets")
    columns = np.repeat(np.array([column_of[key] for key in keys], np.int32), np.diff(lists.offsets))
    members = coo_array(
        (np.ones(len(columns), np.bool_), (genes.indices.to_numpy(), columns)),
        shape=(len(genes.dictionary), len(names)),
    )

    # Clustering would take one id in two sources for one term.
    shared = {id_ for id_, count in Counter(id_ for _, id_ in names).items() if count > 1}
    labels = [
        Label(f"{source}: {id_}" if id_ in shared else id_, name, source)
        for (source, id_), name in names.items()
    ]
    warnings = []
    if repeated := sorted(id_ for (_, id_), count in Counter(keys).items() if count > 1):
        detail = f"{len(repeated):,} gene sets came more than once, and are united: {a_few(repeated)}."
        warnings.append(Notice("sets_united", detail))
    if shared:
        detail = f"Ids that several sources use now start with their source: {a_few(sorted(shared))}."
        warnings.append(Notice("set_ids_shared", detail))
    return GeneSets(labels, genes.dictionary.to_pylist(), members, warnings)
