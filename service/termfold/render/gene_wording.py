"""What figures, reports and exports say of a gene cluster: how far to trust it, and what it follows."""

from collections.abc import Iterable, Sequence

from termfold.errors import a_few
from termfold.model.common import SIGNIFICANT_P
from termfold.model.compression import Compression, GeneCluster, Subtree, Trait
from termfold.model.terms import BROAD, Term
from termfold.render.wording import number, strength

_SCALES = {"none": "values as sent", "log2": "log2(x + 1)", "log_cpm": "log2(CPM + 1)"}


def scale_text(result: Compression) -> str:
    return _SCALES[result.provenance.options["normalize"]]


def by_support(clusters: Sequence[GeneCluster]) -> list[GeneCluster]:
    return sorted(clusters, key=lambda cluster: (cluster.one_sample is not None, bool(cluster.flags)))


def label_term(cluster: GeneCluster) -> Term:
    return next(term for term in cluster.terms if term.id == cluster.label_term)


def label_strength(cluster: GeneCluster) -> float:
    return strength(cluster.label_p_value, label_term(cluster).log10_p)


def support_text(cluster: GeneCluster) -> str:
    only, broad = "only " * ("few_genes" in cluster.flags), "broad " * (BROAD in cluster.flags)
    family = f", all {cluster.label_family}*" if cluster.label_family else ""
    return f"{only}{cluster.label_hits:,} in the {broad}term{family}"


def one_sample_text(cluster: Subtree) -> str:
    return f"rests on one sample: {cluster.one_sample}" if cluster.one_sample else ""


def unnamed_artefacts(clusters: Iterable[Subtree]) -> str:
    odd = [f"{cluster.id} ({cluster.one_sample})" for cluster in clusters if cluster.one_sample]
    return f"Of those, these rest on one sample: {a_few(odd, 4)}." if odd else ""


def tested_traits(cluster: Subtree) -> list[Trait]:
    """Those that it follows by how much they explain, and then the others by p."""

    def rank(trait: Trait) -> tuple[float | None, ...]:
        is_followed = trait.p_value <= SIGNIFICANT_P
        return (0, -(trait.explained or 0)) if is_followed else (trait.p_value, trait.raw_p_value)

    return sorted((trait for trait in cluster.traits if trait.test), key=rank)


def followed(cluster: Subtree) -> list[Trait]:
    return [trait for trait in tested_traits(cluster) if trait.p_value <= SIGNIFICANT_P]


def trait_text(trait: Trait) -> str:
    if trait.test == "pearson":
        return f"{'rises' if (trait.correlation or 0) > 0 else 'falls'} with {trait.annotation}"
    where = f"in {trait.highest}" if isinstance(trait.highest, str) else f"at {number(trait.highest or 0)}"
    return f"{trait.annotation}: highest {where}"


def trait_p_text(trait: Trait) -> str:
    return f"p = {trait.p_value:.2g}"
