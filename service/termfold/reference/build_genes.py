"""From the names that files give to genes, to the one gene that each name means."""

import re
from collections.abc import Sequence, Set

import numpy as np
import pandas as pd
import pyarrow as pa

from termfold.formats.gene_ids import GeneNames
from termfold.reference.gene_names import gene_key
from termfold.reference.genes import AMBIGUOUS, Genes
from termfold.reference.organisms import ORGANISMS

_ID, _SYMBOL, _OTHER_ID, _ALIAS = range(4)
_MIXED_CASE = 0.1
# A GAF lists ids such as yeast's YGR149W among the synonyms.
_AN_ID = re.compile("|".join(each.id_pattern for each in ORGANISMS.values()), re.IGNORECASE)


def build_genes(known: Sequence[GeneNames], annotated: Set[str]) -> Genes:
    frame = pd.DataFrame(known, columns=GeneNames._fields)
    # A gene is shown by its first symbol that is not just its id.
    frame["symbol"] = frame["symbol"].mask(frame["symbol"] == "", frame["gene"])
    genes = frame.assign(bare=frame["symbol"] == frame["gene"]).sort_values(["gene", "bare"], kind="stable")
    genes = genes.drop_duplicates("gene")
    names = _ranked_names(frame.assign(position=pd.Index(genes["gene"]).get_indexer(pd.Index(frame["gene"]))))
    # Read-throughs and unnamed loci share the ids of the genes that they overlap.
    minor = 2 * ~genes["gene"].isin(annotated) + _is_derived(genes["symbol"])
    names["minor"] = np.where(names["rank"] == _OTHER_ID, minor.to_numpy()[names["gene"]], 0)
    # Of two genes with one symbol, the annotated one is meant, unless case tells them apart.
    twins = names["rank"] == _SYMBOL
    names.loc[twins, "minor"] = minor.to_numpy()[names.loc[twins, "gene"]] // 2
    keys = names["name"].map(gene_key)
    folded = _owners(names.assign(name=keys, minor=names["minor"].mask(twins, 0)))
    # Fly has both dl and Dl. Where symbols start in either case, that of an alias tells genes apart too.
    owner = keys.map(folded["gene"])
    by_case = (names["rank"] <= _SYMBOL) & (owner == AMBIGUOUS)
    if _MIXED_CASE < genes["symbol"].str.match("[a-z]").mean() < 1 - _MIXED_CASE:
        by_case |= (names["name"] != keys) & names["name"].isin(names.loc[owner != names["gene"], "name"])
    exact = _owners(names[by_case])
    owners = pd.concat([exact, folded.drop(exact.index, errors="ignore")]).sort_index()
    return Genes(
        pa.table({"id": text_array(genes["gene"]), "symbol": text_array(genes["symbol"])}),
        pa.table(
            {
                "name": text_array(owners.index.to_series()),
                "gene": owners["gene"].to_numpy(np.int32),
                "alias": (owners["rank"] == _ALIAS).to_numpy(np.int8),
            }
        ),
    )


def text_array(column: "pd.Series[str]") -> pa.Array:
    return pa.array(column.to_numpy(dtype=object), pa.string())


def _ranked_names(known: pd.DataFrame) -> pd.DataFrame:
    """An id or symbol is whole, whatever it holds. The parts of TP53|7157 are further ids."""
    columns = [
        (known["gene"], _ID),
        (known["symbol"], _SYMBOL),
        (
            (
                known["ids"] + "|" + known["gene"].where(known["gene"].str.contains("|", regex=False), "")
            ).str.split("|"),
            _OTHER_ID,
        ),
        (known["aliases"].str.split("|"), _ALIAS),
    ]
    parts = [
        pd.DataFrame({"name": names, "gene": known["position"], "rank": rank}) for names, rank in columns
    ]
    ranked = pd.concat(parts).explode("name")
    ranked = ranked[ranked["name"] != ""].reset_index(drop=True)
    aliases = ranked.loc[ranked["rank"] == _ALIAS, "name"]
    ranked.loc[aliases.index[[bool(_AN_ID.fullmatch(name)) for name in aliases]], "rank"] = _OTHER_ID
    return ranked


def _is_derived(symbols: "pd.Series[str]") -> "pd.Series[bool]":
    known = set(symbols)
    return symbols.map(
        lambda symbol: symbol.startswith("LOC") or ("-" in symbol and not known.isdisjoint(symbol.split("-")))
    ).astype(bool)


def _owners(ranked: pd.DataFrame) -> pd.DataFrame:
    """A name that two genes have by the same right is ambiguous."""
    right = 4 * ranked["rank"] + ranked["minor"]
    best = ranked[right == right.groupby(ranked["name"]).transform("min")]
    span = best.groupby("name").agg(low=("gene", "min"), high=("gene", "max"), rank=("rank", "min"))
    return span.assign(gene=span["low"].where(span["low"] == span["high"], AMBIGUOUS))
