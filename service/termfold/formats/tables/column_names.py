"""The one table of column names. To read another tool's files, add its names here.

A name is matched in lower case, without anything but letters and digits. Earlier patterns are preferred.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from math import e, log10

_P = "(p|pval|pvals|pvalue|pvalues)"
_Q = "(q|qval|qvalue|qvalues)"
_ADJUSTED = "(adj|adjust|adjusted|corr|corrected)"
_FDR = "(fdr|falsediscoveryrate|bh|benjamini|benjaminihochberg|fdrbh|fdrby)"
_LOG = "(neg|negative|minus|m|n)?log(10)?(of)?"
_NATURAL = r"(?<![a-z])ln(?![a-oq-z])"
_T_TEST = "(students|welchs)?ttest"
_OF_TEST = f"({_T_TEST}|abundanceratio)?"  # Perseus and Proteome Discoverer
_LOG_RATIO = (
    "(avg|shrunken|mean|summary)?((log2?|lg)(fc|foldchanges?|ratio)|lfc)|avgdiff|coef"
    f"|{_T_TEST}difference|abundanceratiolog2"
)
_RATIO = "fc|foldchange|linearfc|abundanceratio"
_NES = "nes|normali[sz]edenrichmentscore"
_TOPGO = "(fisher|fis|ks|t)?"
_GENES = "(gene|genes|protein|proteins)"

COLUMN_NAMES = {
    "id": [
        "(term|go|goterm|pathway|geneset|set|category|kegg|annotation)?(id|ids|identifier|acc|accession)",
        "native|stid|go|gos|inputid",
    ],
    "name": [
        "(term|go|goterm|pathway|geneset|set|node|full)(name|description)|description|desc|name",
        "(go|enriched|ontology)?terms?|pathways?|.*canonicalpathways?",
        "(go|panther|reactome).*(complete|process|function|component|pathways|class)",
        "genesets?|sets?|functionalcategory|variable",
        "diseases(or|and)functionsannotation|upstreamregulator|ingenuitytoxicitylists",
    ],
    "p_value": [
        f"{_P}{_ADJUSTED}{_FDR}?|{_ADJUSTED}{_P}{_FDR}?|{_ADJUSTED}overrepresented{_P}",
        f"benjamini|(term)?{_P}correctedwith.*|{_P}{_FDR}|{_Q}fdrbh|{_FDR}{_ADJUSTED}{_P}",
        f"(enrichment|entities|binom|binomial|overrepresented)?({_FDR}({_Q}|{_P})?|adjpbh|padj)",
        f"(hyper|hypergeometric)({_FDR}{_Q}?|adjpbh)|{_Q}({_FDR})?|{_ADJUSTED}{_Q}",
        f"({_P}|{_Q})?(bonferroni|holm|sidak|fwer)({_ADJUSTED})?({_P}|{_Q})?|fweroverrep|lowestp",
        f"{_LOG}({_ADJUSTED}{_P}|{_P}{_ADJUSTED}|{_FDR}{_P}?)",
        "(?!.*(log|old|rank|uncorr|unadj|raw)).*(padj|adjp|adjustedp|corrected|fdr|qval|benjamini).*",
        f"{_P}?(weight01|weight|elim|parentchild){_TOPGO}{_P}?|{_TOPGO}(weight01|weight|elim)|topgofisher",
        f"(term|entities|overrepresented|binom|hyper|enrichment|fisher)?{_P}(de|overrep)?",
        f"(raw|nom|nominal|uncorrected|binomraw|hyperraw){_P}(overrep)?|{_P}(uncorrected|raw)",
        f"{_P}?classic{_TOPGO}|{_TOPGO}classic|fisher|ks|result1|ease(score)?",
        # Metascape picks and ranks its terms by LogP, and most of its Log(q-value) are 0.
        f"{_LOG}{_P}",
        f"{_LOG}{_Q}",
        "(?!.*(rank|underrep)).*pval(?!b).*",
    ],
    "genes": [
        f"{_GENES}|({_GENES})?(symbols?|hits)|{_GENES}(names?|list)|matching.*labels|preferrednames|userid",
        f"{_GENES}ids?|intersections?|coreenrichment|leadingedge({_GENES}|ids?)?|(lead|ledge){_GENES}",
        f"(overlap|overlapping|input|study|associated|sig|significant|de|hit|core|matched|query){_GENES}(found)?",
        "overlapid|studyitems|genesintestset|submittedentitiesfound|hitinquerylist|matching.*|molecules",
        f"(common|genesetpeak){_GENES}|siggenesinset|genemembers|membersinputoverlap|genesofselectedset.*",
        "entries|members|mappedentities|input|targetmoleculesindataset",
    ],
    # pathfindR has a term's genes in two columns.
    "up_genes": [f"up(regulated)?{_GENES}?"],
    "down_genes": [f"down(regulated)?{_GENES}?"],
    # These name terms only in a table that has nothing better. Elsewhere they name a term's library.
    "category": ["category"],
    "nes": [_NES],
    "signed_score": [_NES, "activationzscore|statmean"],
    # These tell a direction only if some are negative: many tools call a fold enrichment so.
    "maybe_signed": ["es|enrichmentscore", "log2?(fc|foldchange)|deltarank"],
    "enrichment": [
        "(region|binom|gene)?fold(enrich|enrichment)|enrichment(ratio|fold|factor)?|fe",
        "oddsratio|richfactor|strength|enrichmentscore|es",
    ],
    # Sizes, alone or as the two sides of a ratio such as 12/340. terms/sizes.py has the single letters.
    "term_size": [
        "matchedsize",
        "(term|set|geneset|pathway|category)size|pophits|annotated|(pathway|background)genes?(count)?",
        "(of)?genesinterm|geneingo|numincat|entitiestotal|hypertotalgenes|.*reflist.*",
        "bgitem|backgroundnumber|hitcountingenome|genestot|size|totalgenes",
    ],
    "hits": [
        "hits|count|(intersection|overlap)size|n?overlap|numdeincat|observedgenecount|studycount",
        "(of)?targetgenesinterm|genesinterminquery|geneingoandhitlist|hitcountinquerylist|entitiesfound",
        "queryitem|inputnumber|hyperobservedgenehits|obsgenes|nrgenes|significant",
    ],
    "list_size": ["(list|query)(size|total)|genesinquery|geneinhitlist|totaltargetgenes|oftargetgenes"],
    "background_size": [
        "backgroundsize|poptotal|(effective)?domainsize|bgtotal|totalgeneinlibrary|(of)?totalgenes"
    ],
    "hits/list_size": ["generatio|ratioinstudy"],
    "term_size/background_size": ["bgratio|ratioinpop"],
    "hits/term_size": ["overlap|interminlist|tagpercent"],
    "direction": ["direction|regulation|regulated|sign|overunder|updown|enrichment|phenotype|status|tags"],
    "list": ["list|listname|query|genelist|comparison|contrast|condition|module|celltype"],
    # These number a tool's groups of terms as often as they name lists.
    "list_or_group": ["cluster|group|sample"],
    "cluster": ["cluster|clusterid|groupid"],
    # Tables of genes.
    "gene": [
        "(gene|hgnc|mgi|externalgene)?(symbols?|names?)|identifier",
        "genes?|(gene|ensembl|ensemblgene|entrez|entrezgene|uniprot|ncbigene|protein)(stable)?ids?",
        "ensembl|entrez(gene)?|uniprot|entry|locus(tag|id)?|orf|ids?|idref|(probe|probeset|feature|target|tracking)(id)?",
    ],
    "gene_list": ["(up|down)(regulated)?(genes)?|degs?|x|v1|targets|candidates|background|universe"],
    "symbol": ["(gene|hgnc|mgi)?symbols?", "(external)?genename"],
    "alias": ["(gene|external)?(alias|aliases|synonyms?)|preferredname|genenames"],
    "effect": [_LOG_RATIO, ".*(log2?fc|log2?foldchange).*"],
    "log_ratio": [_LOG_RATIO],
    "ratio": [_RATIO, "ratio[hml][hml]normalized", "ratio[hml][hml]"],
    "plain_ratio": [_RATIO],
    "signed_statistic": [
        f"stat|t|z|zscore|(wald|t|test|{_T_TEST}test)(stat|statistic)|statistic|scores?|(rank)?metric"
    ],
    "raw_p": [f"(raw)?{_OF_TEST}{_P}"],
    "plain_p": [f"{_OF_TEST}({_P}({_ADJUSTED})?|{_ADJUSTED}{_P}|{_FDR}|{_Q})"],
    # In a table of proteins, a score and a q-value say how surely each was identified.
    "proteomics": ["(razor|unique|razorunique)?peptides|psms|(majority)?proteinids|expqvalue.*"],
    "identification": ["(exp)?qvalue(combined)?|score"],
    "mean_expression": ["basemean|aveexpr|logcpm"],
    "contrast": ["comparison|contrast|condition|list|listname|query|genelist"],
    "sample": ["samples?(ids?|names?)?|run|cell|barcode|library|geoaccession|patient|subject"],
    # Tables of annotations.
    "query": ["query(name|id)?|seq(name|id)|sequence(name|id)?|transcript(id)?"],
    "go": ["gos?|go(term)?(ids?|acc|accession)|geneontology(ids?)?|goidlist|geneontology(blast[px]?|pfam)"],
    "annotation": ["(hpo|hp|do|mp|mondo|term|ontology|phenotype)(term)?(ids?|accession)|doid"],
    "evidence": ["(goterm)?evidence(code)?|golinkagetype"],
    "qualifier": ["qualifiers?"],
    # Numbers in an expression matrix that are no sample.
    "not_a_sample": [
        "(gene|transcript|effective|eff|exon)?(length|len)|width|chr|chrom|chromosome(name)?|seqnames?|strand",
        "(gene)?(start|end|stop)(pos|position|bp)?|gccontent|percentgc|gweight|gorder|.*(geneid|taxid)|index|row|rank",
        "basemean[ab]?|(avg)?(log2?|lg)(foldchange|fc)|foldchange|lfc|lfcse|stat|logcpm|aveexpr|dispersion",
        "mean|average|median|total|sum|stdev|variance",
        "copies|score|molweight(kda)?|mwkda|(razor|unique|razorunique)?peptides|psms|(sequence)?coverage(percent)?",
    ],
    # Some tables have a column of each of these for every sample.
    "quantity": [
        "lfqintensity.+|.+lfqintensity",
        "intensity.+|.+intensity",
        "tpm.+|.+tpm",
        "[fr]pkm.+|.+[fr]pkm",
        "(read|raw)?count.+|.+counts?",
        "peptides.+|.+conflo",
    ],
    # Statistics of limma and edgeR, which only right beside other statistics are not the name of a sample.
    "statistic": ["t|b|f|lr|z|pct[12]|.*(log2?fc|foldchange).*"],
    "test": [".*(padj|adjp|pval(?!b)|qval|fdr).*"],  # PVALB is a gene
    "transcript": ["(ensembl)?(transcript|tx|isoform)(stable)?(id|name)?(version)?"],
    "effective_length": ["eff(ective)?len(gth)?"],
    # What a quantifier measures in a file of one sample.
    "abundance": ["tpm", "fpkm|rpkm", "numreads|expectedcount|estcounts|counts?|unstranded"],
}
_PATTERNS = {role: [re.compile(each) for each in patterns] for role, patterns in COLUMN_NAMES.items()}
# A column for each list: FDR__up, up (FDR), _LogP_up, P.Up, p adj (dist.dir.up) and p_value:up.
_PER_LIST_ROLES = ("p_value", "genes", "enrichment", "direction", "signed_score", "hits", "list_size")
_PER_LIST = [
    re.compile(pattern, re.I)
    for pattern in [
        r"(?P<name>.+?)(?:__|: ?)(?P<list>.+)",
        r"(?P<name>p|p adj) \(dist\.dir\.(?P<list>up|dn)\)",
        r"(?P<list>.+) \((?P<name>[^()]+)\)",
        r"_(?P<name>LogP)_(?P<list>.+)",
        r"(?P<name>P|FDR)\.(?P<list>Up|Down)",
    ]
]


@lru_cache(maxsize=2**14)
def _plain(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower().replace("%", "percent"))


def _rank(name: str, role: str) -> int | None:
    """How well a name fits a role, where 0 is best."""
    plain = _plain(name[:100])
    return next((at for at, pattern in enumerate(_PATTERNS[role]) if pattern.fullmatch(plain)), None)


def has_role(name: str, *roles: str) -> bool:
    return any(_rank(name, role) is not None for role in roles)


def columns_for(header: Sequence[str], role: str) -> list[int]:
    """The columns whose name fits a role, the best first."""
    ranks = {column: at for column, name in enumerate(header) if (at := _rank(name, role)) is not None}
    return sorted(ranks, key=ranks.__getitem__)


def groups_for(header: Sequence[str], role: str) -> list[list[int]]:
    """The columns that fit each of a role's patterns, the best first."""
    ranked = groupby(columns_for(header, role), key=lambda column: _rank(header[column], role))
    return [list(columns) for _, columns in ranked]


def is_logarithm(name: str) -> bool:
    return re.search(f"(?<!o)log|{_NATURAL}", name, re.I) is not None


def to_log10(name: str) -> float:
    """The factor that turns a column of logarithms into base 10."""
    if re.search(_NATURAL, name, re.I):
        return log10(e)
    return log10(2) if re.search(r"log[ _]?2(?!\d)", name, re.I) else 1.0


def _is_p_value(name: str) -> bool:
    """As in `P-value (FDR)`, which is about no list. A list may be named Q or KS."""
    return has_role(name, "p_value") and _plain(name).endswith(("value", "val"))


def split_list(name: str) -> tuple[str, str | None]:
    """A column's name without the list that it is about, and that list."""
    for pattern in _PER_LIST:
        found = pattern.fullmatch(name[:300])
        if found and has_role(found["name"], *_PER_LIST_ROLES) and not _is_p_value(found["list"]):
            return found["name"], found["list"]
    return name, None
