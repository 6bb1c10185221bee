"""From the terms of all lists to one set of themes, in which a theme that lists share is one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from termfold.analyses.context import Context
from termfold.analyses.folding.by_genes import GeneFolder
from termfold.analyses.folding.by_meaning import themes_by_meaning
from termfold.analyses.folding.lists import Found, by_list
from termfold.analyses.terms.breadth import flag_broad
from termfold.analyses.terms.describe import add_keywords
from termfold.analyses.terms.entries import Entry, natural_order
from termfold.analyses.terms.gene_table import gene_table
from termfold.analyses.terms.members import add_lists, members_of
from termfold.analyses.terms.naming import label_fields
from termfold.analyses.terms.placement import Placement, place
from termfold.analyses.terms.study import Study, prepare
from termfold.model.clustering import LARGE_CLUSTER, BinaryCutRequest, Scores
from termfold.model.common import Reason
from termfold.model.outcome import Outcome, RankedSet
from termfold.model.terms import Term, TermRequest, each_list_has_genes
from termfold.model.themes import Support, ThemeCluster, Themes


def fold(
    terms: Sequence[str | Term],
    max_p: float | None,
    context: Context,
    ranked_sets: Mapping[tuple[str, str], RankedSet] | None = None,
) -> Outcome[Themes]:
    """The result's provenance holds only what the folding decided."""
    if each_list_has_genes(terms):
        study = _without_matrix(terms, max_p, context)
    else:
        study = prepare(BinaryCutRequest(terms=list(terms), max_p=max_p), context)
    entries, lists = study.entries, by_list(study.entries)
    with_genes = {name: [term for term in its if term.genes] for name, its in lists.items()}
    listed = [term for its in with_genes.values() for term in its]
    genes = gene_table([term.genes for term in listed], context.limits)
    study.genes = study.genes or genes.unions(
        np.array([term.entry for term in listed], np.intp), len(entries)
    )
    context.progress("Choosing themes")
    folder, found, start = GeneFolder(entries, study.context.reference), {}, 0
    for name, its in with_genes.items():
        if its:
            hits = genes.sets[start : (start := start + len(its))]
            ranked = [ranked_sets[name, term.row.id] for term in its] if ranked_sets else None
            found[name] = folder.themes(its, hits, ranked)
        else:
            found[name] = themes_by_meaning(lists[name], study) if study.similarity.size else []
    return _described(study, found)


def _without_matrix(terms: Sequence[str | Term], max_p: float | None, context: Context) -> Study:
    most = max(context.limits.term_rows, context.limits.found_terms)
    roomy = msgspec.structs.replace(context.limits, terms=most, term_rows=most)
    placement = (
        place(terms, "kappa", max_p, replace(context, limits=roomy))
        if terms
        else Placement(context, "kappa", [])
    )
    entries = sorted(placement.entries, key=lambda entry: entry.id)
    flag_broad(entries, context.reference)
    return Study(TermRequest(terms=[]), context, placement, entries, resolved={"max_p": placement.max_p})


def _described(study: Study, found: Mapping[str, list[Found]]) -> Outcome[Themes]:
    entries, lists = study.entries, study.placement.lists
    in_lists: dict[int, dict[str, Found]] = {}
    for name in sorted(found, key=natural_order):
        for theme in found[name]:
            in_lists.setdefault(theme.leader.entry, {})[name] = theme
    leaders = sorted(
        in_lists,
        key=lambda at: (
            entries[at].is_broad,
            min(each.rank for each in in_lists[at].values()),
            entries[at].id,
        ),
    )
    ids = np.zeros(len(entries), np.intp)
    id_of = {leader: number for number, leader in enumerate(leaders, 1)}
    # A term that several lists have follows the theme that it has where it is most significant.
    followers = [
        (term.significance, id_of[theme.leader.entry], term.entry)
        for themes in found.values()
        for theme in themes
        for term in theme.followers
    ]
    for _, number, at in sorted(followers, reverse=True):
        ids[at] = number
    ids[leaders] = np.arange(1, len(leaders) + 1)

    rows = [[leader] for leader in leaders]
    for at in sorted(range(len(entries)), key=lambda at: (entries[at].is_broad, entries[at].best)):
        if not ids[at]:
            study.placement.leave_out(entries[at], _why_left_out(entries[at]))
        elif at not in id_of:
            rows[ids[at] - 1].append(at)
    members = members_of(study, ids)
    clusters = [
        _theme(number, [entries[at] for at in its], in_lists[its[0]], named=bool(lists))
        for number, its in enumerate(rows, 1)
    ]
    add_lists(study, members, clusters, rows, speakers=1)
    add_keywords(study, clusters, rows)
    result = Themes(
        terms=[members[at] for at in study.request_order if ids[at]],
        clusters=clusters,
        by_list={
            name: [id_of[theme.leader.entry] for theme in found.get(name, ())] for name in lists or found
        },
        scores=Scores(
            difference_score=None,
            block_mean=None,
            clusters=len(rows),
            large_clusters=sum(len(its) >= LARGE_CLUSTER for its in rows),
        ),
        lists=lists,
        **study.result_fields(),
    )
    if not study.similarity.size:  # the options of an empty request say nothing
        del result.provenance.options["universe"]
    outcome = study.outcome(result)
    return outcome if study.similarity.size else replace(outcome, matrix=None, rows=())


def _why_left_out(entry: Entry) -> Reason:
    return "depleted" if entry.direction == "depleted" else "broad" if entry.is_broad else "weak"


def _theme(number: int, entries: Sequence[Entry], in_lists: Mapping[str, Found], named: bool) -> ThemeCluster:
    own, best = entries[0], max(in_lists.values(), key=lambda each: each.weight or 0)
    support = {
        name: Support(each.weight, each.evidence, sorted({gene.strip() for gene in each.leader.genes} - {""}))
        for name, each in in_lists.items()
    }
    return ThemeCluster(
        id=number,
        size=len(entries),
        terms=[entry.id for entry in entries],
        representative=own.id,
        **label_fields(own),
        namespace=own.namespace,
        genes=sorted({gene for each in support.values() for gene in each.genes}),
        p_value=own.best.stated_p,
        log10_p=own.best.finite_log10_p,
        weight=best.weight,
        evidence=best.evidence,
        by_list=support if named else {},
    )
