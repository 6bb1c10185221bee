"""Builds the data that termfold embeds: `python -m termfold.reference.build_embedded SOURCES`."""

import sys
from collections import defaultdict
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from termfold.formats.gene_ids import GeneNames
from termfold.formats.upload import File, ReferenceFiles, open_file
from termfold.model.limits import Limits
from termfold.reference.build_genes import build_genes, text_array
from termfold.reference.bundle import MANIFEST, Bundle, arrow_file, write_bundle
from termfold.reference.folders import embedded_human
from termfold.reference.genes import PackedGenes
from termfold.reference.organisms import EMBEDDED, HUMAN, ORGANISMS, Organism
from termfold.reference.orthologs import SUMMARY, through_orthologs
from termfold.reference.uploads import own_reference


def build_release(sources: Path, pairs: pd.DataFrame, folder: Path) -> None:
    """NCBI gives some Ensembl ids to several genes. The one that HGNC's tables name keeps the id."""
    ids = _read(sources / "human_gene_ids.tsv.gz")
    lists = ids["ensembl"].str.split("|")
    claimed = {(ensembl, gene) for gene, each in zip(ids["entrez"], lists, strict=True) for ensembl in each}
    owners = dict(sorted(claimed & set(zip(pairs["human_ensembl"], pairs["human_entrez"], strict=True))))
    ids["ensembl"] = [
        "|".join(ensembl for ensembl in each if owners.get(ensembl, gene) == gene)
        for gene, each in zip(ids["entrez"], lists, strict=True)
    ]

    def read(name: str, filename: str) -> File:
        return File(name, open_file(filename, (sources / filename).read_bytes(), Limits().body_bytes).data)

    gene_ids = File("ids", ids.to_csv(sep="\t", index=False).encode())
    files = ReferenceFiles(read(sources.name, "go-basic.obo.gz"), read(HUMAN, "human.gaf.gz"), gene_ids)
    own = own_reference(files, Limits(), None)
    for old in [*folder.glob("*.arrow"), *folder.glob(MANIFEST)]:
        old.unlink()
    write_bundle(Bundle(folder, own.ontology, own.annotations))


def organism_tables(organism: Organism, sources: Path) -> dict[str, pa.Table]:
    pairs = _read(sources / "orthologs.tsv.gz")
    path = sources / "gene_ids.tsv.gz"
    listed = _read(path) if path.exists() else pd.DataFrame(columns=["db_id", "symbol", "ensembl", "aliases"])
    # Ids keep their database's prefix only where they are bare numbers.
    listed["db_id"] = listed["db_id"].str.replace(r"^\w+:(?=\D)", "", regex=True)
    if not organism.by_orthologs:
        listed["aliases"] = ""
    pairs["gene"] = _genes_of(pairs, listed)
    known = [GeneNames(*row) for row in listed[["db_id", "symbol", "ensembl", "aliases"]].to_numpy()]
    symbols = {each.gene: each.symbol for each in known}
    for gene, symbol, entrez, ensembl in pairs[["gene", "symbol", "entrez", "ensembl"]].to_numpy():
        known.append(GeneNames(gene, symbols.get(gene, symbol), f"{entrez}|{ensembl}", symbol))
    best = best_orthologs(pairs)
    genes = build_genes(known, set(best["gene"]))
    keys = np.array([name.encode() for name in genes.names["name"].to_pylist()])
    kept = np.flatnonzero(np.char.str_len(keys) < PackedGenes.WIDTH)
    kept = kept[keys[kept].argsort()]
    packed = pa.py_buffer(keys[kept].astype(f"S{PackedGenes.WIDTH}").tobytes())
    names = pa.Array.from_buffers(pa.binary(PackedGenes.WIDTH), len(kept), [None, packed])
    tables = {"genes": genes.table, "gene-names": genes.names.take(kept).set_column(0, "name", names)}
    if organism.by_orthologs:
        positions = pd.Index(genes.table["id"].to_pylist()).get_indexer(pd.Index(best["gene"]))
        human = {
            "human_id": text_array(best["human_entrez"]),
            "human_symbol": text_array(best["human_symbol"]),
        }
        tables["orthologs"] = pa.table({"gene": positions.astype(np.int32), **human})
    return tables


def best_orthologs(pairs: pd.DataFrame) -> pd.DataFrame:
    """One row for each gene: the best supported; of equals the namesake, and then the lowest Entrez id."""
    pairs = pairs[pairs["human_entrez"] != ""]
    ranked = pairs.assign(
        against=-pairs["support_n"].astype(int),
        renamed=[*map(_distance, pairs["symbol"], pairs["human_symbol"])],
        number=pairs["human_entrez"].astype(int),
    )
    best = ranked.sort_values(["against", "renamed", "number", "gene"]).drop_duplicates("gene")
    return best.sort_values(["number", "renamed", "against", "gene"])


def _distance(symbol: str, human: str) -> int:
    """0 for a namesake, 1 for a copy such as sox9a, and 2 for another name."""
    return 0 if symbol.upper() == human.upper() else 1 if symbol[:-1].upper() == human.upper() else 2


def _genes_of(pairs: pd.DataFrame, listed: pd.DataFrame) -> list[str]:
    """The orthologs are older than the lists of genes, so a symbol may have become an alias."""
    owners = defaultdict(set)
    for gene, symbol, ensembl, aliases in listed[["db_id", "symbol", "ensembl", "aliases"]].to_numpy():
        keys = [(symbol, ensembl), ("", ensembl), (symbol, ""), *aliases.split("|")]
        for key in keys:
            owners[key].add(gene)
    owners[""] = owners["", ""] = set()
    genes = []
    for symbol, entrez, ensembl in pairs[["symbol", "entrez", "ensembl"]].to_numpy():
        candidates = (owners[key] for key in [(symbol, ensembl), ("", ensembl), (symbol, ""), symbol])
        genes.append(next((min(each) for each in candidates if len(each) == 1), entrez or ensembl or symbol))
    return genes


def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


def main(sources: Path) -> None:
    folders = {each: sources / "organisms" / each.name for each in ORGANISMS.values()}
    folders = {each: folder for each, folder in folders.items() if folder.is_dir()}
    for organism, folder in folders.items():
        organism.folder.mkdir(parents=True, exist_ok=True)
        for name, table in organism_tables(organism, folder).items():
            (organism.folder / f"{name}.arrow").write_bytes(arrow_file(table))
    pairs = pd.concat(_read(folder / "orthologs.tsv.gz") for folder in folders.values())
    for release in sorted(sources.glob("go-*")):
        build_release(release, pairs, EMBEDDED / release.name)
    infos = [through_orthologs(each, embedded_human()).info for each in folders if each.by_orthologs]
    SUMMARY.write_bytes(msgspec.json.format(msgspec.json.encode(infos)) + b"\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
