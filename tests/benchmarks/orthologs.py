"""How often random genes of each built-in organism give a term: `python -m tests.benchmarks.orthologs`."""

from collections import defaultdict

import numpy as np

from termfold.reference.organisms import ORGANISMS
from tests.support import analyse

SIZES, LISTS = (20, 100, 500, 2000), 1000


def genes_with_ortholog(name):
    organism = ORGANISMS[name]
    return sorted(set(organism.genes.symbols[organism.orthologs["gene"].to_numpy()]))


def with_both_copies(symbols):
    """Zebrafish's duplicates are named like sox9a and sox9b. Each pair is drawn as one."""
    copies, human = defaultdict(list), set(ORGANISMS["zebrafish"].orthologs["human_symbol"].to_pylist())
    for symbol in symbols:
        is_copy = symbol.endswith(("a", "b")) and symbol[:-1].upper() in human and symbol.upper() not in human
        copies[symbol[:-1] if is_copy else symbol].append(symbol)
    return list(copies.values())


def share_with_a_term(name, draws, size, count, seed=0):
    rng, found = np.random.default_rng(seed), 0
    for _ in range(count // 100):
        picks = (rng.choice(len(draws), size, replace=False) for _ in range(100))
        lists = {str(at): [gene for each in pick for gene in draws[each]] for at, pick in enumerate(picks)}
        result = analyse("enrich", lists=lists, annotations=name).result
        found += sum(each.significant_terms > 0 for each in result.lists)
    return found / count


if __name__ == "__main__":
    served = [name for name, each in ORGANISMS.items() if each.by_orthologs]
    rows = [(name, name, [[gene] for gene in genes_with_ortholog(name)]) for name in served]
    rows.append(("zebrafish, both copies", "zebrafish", with_both_copies(genes_with_ortholog("zebrafish"))))
    for label, name, draws in rows:
        shares = (f"{share_with_a_term(name, draws, size, LISTS):.1%}" for size in SIZES)
        print("|", " | ".join([label, *shares]), "|", flush=True)
