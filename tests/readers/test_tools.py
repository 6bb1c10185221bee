# ruff: noqa: E501
"""Look-alikes of other tools' files. In each, the first term is DNA repair, with p = 0.001 and three genes."""

import pytest

from tests.readers.support import codes, read, refusal, tabs

WITH_GENES = {
    "gprofiler2": """
        "query","significant","p_value","term_size","intersection_size","term_id","source","term_name","parents","intersection"
        "query_1",TRUE,0.001,500,3,"GO:0006281","GO:BP","DNA repair","GO:0006259,GO:0006974","TP53,ATM,BRCA1"
        "query_1",TRUE,0.02,90,2,"REAC:R-HSA-73894","REAC","Repair","REAC:0000000","ATM,MYC"
    """,
    "gseapy enrich": """
        Gene_set,Term,Overlap,P-value,Adjusted P-value,Odds Ratio,Combined Score,Genes
        GO_BP,DNA repair (GO:0006281),3/500,1e-5,0.001,4.0,46.1,TP53;ATM;BRCA1
        KEGG_2021,Cell cycle,2/120,1e-3,0.02,3.0,20.7,ATM;MYC
    """,
    "gseapy prerank": """
        Name,Term,ES,NES,NOM p-val,FDR q-val,FWER p-val,Tag %,Gene %,Lead_genes
        prerank,GO_BP__DNA repair (GO:0006281),0.6,2.1,0.0,0.001,0.01,3/500,10%,TP53;ATM;BRCA1
        prerank,GO_BP__translation (GO:0006412),0.5,1.9,0.0,0.02,0.3,2/120,12%,ATM;MYC
    """,
    "GOrilla": """
        GO Term | Description | P-value | FDR q-value | Enrichment | N | B | n | b | Genes
        GO:0006281 | DNA repair | 1E-5 | 1E-3 | 4.1 | 9000 | 500 | 40 | 3 | [TP53  -  tumor protein, ATM  -  a kinase, of serine, BRCA1  -  breast cancer 1, early onset]
        GO:0006412 | translation | 1E-4 | 2E-2 | 3.1 | 9000 | 120 | 40 | 1 | [MYC  -  an oncogene]
    """,
    "agriGO": """
        GO_acc | term_type | Term | queryitem | querytotal | bgitem | bgtotal | pvalue | FDR | entries
        GO:0006281 | P | DNA repair | 3 | 40 | 500 | 9000 | 1e-05 | 0.001 | // TP53 // ATM // BRCA1
        GO:0006412 | P | translation | 2 | 40 | 120 | 9000 | 1e-04 | 0.02 | // ATM // MYC
    """,
    "ToppGene": """
        Category | ID | Name | Source | p-value | q-value Bonferroni | q-value FDR B&H | q-value FDR B&Y | Hit Count in Query List | Hit in Query List
        GO: Biological Process | GO:0006281 | DNA repair |  | 1E-5 | 3E-3 | 1E-3 | 9E-3 | 3 | TP53,ATM,BRCA1
        Pathway | 1270350 | Repair | BioSystems | 1E-4 | 3E-2 | 2E-2 | 9E-2 | 2 | ATM,MYC
    """,
    "KOBAS": """
        ##Databases: Gene Ontology, KEGG PATHWAY
        ##Statistical test method: hypergeometric test / Fisher's exact test

        #Term | Database | ID | Input number | Background number | P-Value | Corrected P-Value | Input | Hyperlink
        DNA repair | Gene Ontology | GO:0006281 | 3 | 500 | 1e-5 | 0.001 | TP53|ATM|BRCA1 | http://example.org/GO:0006281
        --------------------
        #Term | Database | ID | Input number | Background number | P-Value | Corrected P-Value | Input | Hyperlink
        Cell cycle | KEGG PATHWAY | hsa04110 | 2 | 120 | 1e-4 | 0.02 | ATM|MYC | http://example.org/?hsa04110
    """,
    "GREAT": """
        # GREAT version 4 | Species assembly: hg38 | Association rule: nearest
        #
        # Ontology | ID | Desc | BinomRank | BinomP | BinomBonfP | BinomFdrQ | RegionFoldEnrich | HyperP | HyperFdrQ | Regions | Genes
        GO Biological Process | GO:0006281 | DNA repair | 1 | 1e-5 | 3e-3 | 1e-3 | 4.1 | 0.1 | 0.4 | r1,r2 | TP53,ATM,BRCA1
        Human Phenotype | HP:0002664 | Neoplasm | 2 | 1e-4 | 3e-2 | 2e-2 | 3.1 | 0.1 | 0.4 | r1,r3 | ATM,MYC
    """,
    "STRING 12": """
        #category | term ID | term description | observed gene count | strength | false discovery rate | matching proteins in your network (IDs) | matching proteins in your network (labels)
        GO Process | GO:0006281 | DNA repair | 3 | 0.9 | 0.001 | 9606.P1,9606.P2,9606.P3 | TP53,ATM,BRCA1
        STRING clusters | CL:7012 | Mixed | 2 | 0.7 | 0.02 | 9606.P2,9606.P4 | ATM,MYC
    """,
    "STRING API": """
        category | term | number_of_genes | inputGenes | preferredNames | p_value | fdr | description
        Process | GO:0006281 | 3 | p53,atm,brca1 | TP53,ATM,BRCA1 | 1e-5 | 0.001 | DNA repair
        Keyword | KW-0227 | 2 | atm,myc | ATM,MYC | 1e-4 | 0.02 | DNA damage
    """,
    "DAVID clustering": """
        Annotation Cluster 1 | Enrichment Score: 4.2
        Category | Term | Count | % | PValue | Genes | List Total | Fold Enrichment | Bonferroni | Benjamini | FDR
        GOTERM_BP_DIRECT | GO:0006281~DNA repair | 3 | 7.5 | 1E-5 | TP53, ATM, BRCA1 | 40 | 4.1 | 0.003 | 0.001 | 1.7

        Annotation Cluster 2 | Enrichment Score: 2.1
        Category | Term | Count | % | PValue | Genes | List Total | Fold Enrichment | Bonferroni | Benjamini | FDR
        KEGG_PATHWAY | hsa04110:Cell cycle | 2 | 5.0 | 1E-4 | ATM, MYC | 40 | 3.1 | 0.03 | 0.02 | 22.4
    """,
    "ClueGO": """
        ID | Term | Ontology Source | Term PValue | Term PValue Corrected with Bonferroni step down | Group PValue | % Associated Genes | Nr. Genes | Associated Genes Found
        GO:0006281 | DNA repair | GO_BP | 1E-5 | 0.001 | 0.0001 | 0.6 | 3 | [TP53, ATM, BRCA1]
        GO:0006412 | translation | GO_BP | 1E-4 | 0.02 | 0.0001 | 1.6 | 2 | [ATM, MYC]
    """,
    "HOMER": """
        TermID | Term | Enrichment | logP | Genes in Term | Target Genes in Term | Fraction of Targets in Term | Total Target Genes | Total Genes | Entrez Gene IDs | Gene Symbols
        GO:0006281 | DNA repair | 0.001 | -6.908 | 500 | 3 | 0.075 | 40 | 9000 | 7157,472,672 | TP53,ATM,BRCA1
        GO:0006412 | translation | 0.02 | -3.912 | 120 | 2 | 0.05 | 40 | 9000 | 472,4609 | ATM,MYC
    """,
    "HOMER's peak annotation": """
        GO ID | Term | P-value | LogP | # of Genes in Term | # of Target Genes in Term | # of Total Genes | # of Target Genes | Common Genes
        GO:0006281 | DNA repair | 0.001 | -6.908 | 500 | 3 | 9000 | 40 | TP53,ATM,BRCA1
        GO:0006412 | translation | 0.02 | -3.912 | 120 | 2 | 9000 | 40 | ATM,MYC
    """,
    "FUMA": """
        Category | GeneSet | N_genes | N_overlap | p | adjP | genes
        GO_bp | DNA repair (GO:0006281) | 500 | 3 | 1e-5 | 0.001 | TP53:ATM:BRCA1
        GO_bp | translation (GO:0006412) | 120 | 2 | 1e-4 | 0.02 | ATM:MYC
    """,
    "missMethyl": """
        ONTOLOGY | TERM | N | DE | P.DE | FDR | SigGenesInSet
        GO:0006281 | BP | DNA repair | 500 | 3 | 1e-5 | 0.001 | TP53,ATM,BRCA1
        GO:0006412 | BP | translation | 120 | 2 | 1e-4 | 0.02 | ATM,MYC
    """,
    "pandas with lists": """
        ,native,name,p_value,intersections
        0,GO:0006281,DNA repair,0.001,"['TP53', 'ATM', 'BRCA1']"
        1,GO:0006412,translation,0.02,['MYC']
    """,
    "R with vectors": """
        ID,Term,Adj.P.Value,leadingEdge
        1,DNA repair [GO:0006281],0.001,"c(""TP53"", ""ATM"", ""BRCA1"")"
        2,translation [GO:0006412],0.02,MYC
    """,
    "write.table": """
        "ID" "Description" "p.adjust" "geneID"
        "GO:0006281" "GO:0006281" "DNA repair" 0.001 "TP53/ATM/BRCA1"
        "GO:0006412" "GO:0006412" "translation" 0.02 "ATM/MYC"
    """,
}
WITHOUT_GENES = {
    "goseq": """
        category,over_represented_pvalue,under_represented_pvalue,numDEInCat,numInCat,term,ontology
        GO:0006281,0.001,0.9999,3,500,DNA repair,BP
        GO:0006412,0.02,0.99,2,120,translation,BP
    """,
    "goana": """
        Term | Ont | N | DE | P.DE
        GO:0006281 | DNA repair | BP | 500 | 3 | 0.001
        GO:0006412 | translation | BP | 120 | 2 | 0.02
    """,
    "GOfuncR": """
        ontology,node_id,node_name,raw_p_underrep,raw_p_overrep,FWER_underrep,FWER_overrep
        biological_process,GO:0006281,DNA repair,0.9999,1e-5,1,0.001
        biological_process,GO:0006412,translation,0.999,1e-4,1,0.02
    """,
    "pathfindR": """
        ID,Term_Description,Fold_Enrichment,occurrence,support,lowest_p,highest_p
        GO:0006281,DNA repair,4.1,10,0.2,0.001,0.004
        GO:0006412,translation,3.1,9,0.1,0.02,0.04
    """,
    "GOstats": """
        GOBPID,Pvalue,OddsRatio,ExpCount,Count,Size,Term
        GO:0006281,0.001,4.1,0.7,3,500,DNA repair
        GO:0006412,0.02,Inf,0.1,2,120,translation
    """,
    "topGO": """
        GO.ID,Term,Annotated,Significant,Expected,Rank in classicFisher,classicFisher,weight01Fisher
        GO:0006281,DNA repair,500,3,0.7,1,< 1e-30,0.001
        GO:0006412,translation,120,2,0.1,2,0.001,0.02
    """,
    "PANTHER 18": """
        Analysis Type: | PANTHER Overrepresentation Test
        Correction: | FDR
        PANTHER GO-Slim Biological Process | Homo sapiens - REFLIST (20592) | Client Text Box Input (40) | Client Text Box Input (expected) | Client Text Box Input (over/under) | Client Text Box Input (fold Enrichment) | Client Text Box Input (raw P-value) | Client Text Box Input (FDR)
        DNA repair (GO:0006281) | 500 | 3 | .70 | + |  > 100 | 1.00E-05 | 1.00E-03
        translation (GO:0006412) | 120 | 2 | .10 | + | 20.00 | 1.00E-04 | 2.00E-02
    """,
    "Revigo": """
        TermID | Name | Value | LogSize | Frequency | Uniqueness | p-value | Representative
        GO:0006281 | DNA repair | -3 | 5.2 | 2.1 | 0.8 | 0.001 | null
        GO:0006412 | translation | -1.7 | 5.9 | 4.1 | 0.9 | 0.02 | GO:0006281
    """,
}


@pytest.mark.parametrize("tool", [*WITH_GENES, *WITHOUT_GENES])
def test_a_tool_s_file_gives_its_terms(tool):
    first, second = read(tabs((WITH_GENES | WITHOUT_GENES)[tool])).request.terms
    assert (first.id, first.p_value, second.p_value) == ("GO:0006281", 0.001, 0.02)
    assert first.name.endswith("DNA repair")
    assert first.genes == (["TP53", "ATM", "BRCA1"] if tool in WITH_GENES else None)
    assert second.genes in (["ATM", "MYC"], ["MYC"], None)


# k, K, n and N of the first term.
SIZES = {
    "gprofiler2": (3, 500, None, None),
    "gseapy enrich": (3, 500, None, None),
    "gseapy prerank": (3, 500, None, None),
    "GOrilla": (3, 500, 40, 9000),
    "agriGO": (3, 500, 40, 9000),
    "ToppGene": (3, None, None, None),
    "KOBAS": (3, 500, None, None),
    "STRING 12": (3, None, None, None),
    "DAVID clustering": (3, None, 40, None),
    "ClueGO": (3, None, None, None),
    "HOMER": (3, 500, 40, 9000),
    "HOMER's peak annotation": (3, 500, 40, 9000),
    "FUMA": (3, 500, None, None),
    "missMethyl": (3, 500, None, None),
    "goseq": (3, 500, None, None),
    "goana": (3, 500, None, None),
    "GOstats": (3, 500, None, None),
    "topGO": (3, 500, None, None),
    "PANTHER 18": (3, 500, 40, 20592),
}


def sizes(text):
    terms = read(tabs(text)).request.terms
    return [(term.hits, term.term_size, term.list_size, term.background_size) for term in terms]


@pytest.mark.parametrize("tool", [*WITH_GENES, *WITHOUT_GENES])
def test_sizes_are_read_rightly_or_not_at_all(tool):
    assert sizes((WITH_GENES | WITHOUT_GENES)[tool])[0] == SIZES.get(tool, (None,) * 4)


@pytest.mark.parametrize(
    ("names", "first", "second", "expected"),
    [
        ("x | n | X | N", "3 | 500 | 40 | 9000", "2 | 120 | 40 | 9000", (3, 500, 40, 9000)),
        ("C | O | E | R", "500 | 3 | 0.7 | 4.1", "120 | 2 | 0.1 | 20", (3, 500, None, None)),
        ("N | n", "500 | 3", "120 | 2", (None, None, None, None)),
        ("Total genes", "1500", "1200", (None, 1500, None, None)),
        ("Total genes", "30", "30", (None, 30, None, None)),
        ("TotalGenes", "9000", "9000", (None, None, None, 9000)),
        ("nGenes", "3", "2", (None, None, None, None)),
        ("significant | intersection_size", "1 | 3", "1 | 2", (3, None, None, None)),
        (
            "Count | Pop Hits | Pop Total",
            "3.0 | 1,000 | 16.792",
            "2.0 | 120 | 16.792",
            (3, 1000, None, 16792),
        ),
        ("Count | Size", "500 | 3", "120 | 2", (None, None, None, None)),
        ("Overlap", "12/3/2024", "2/120", (None, None, None, None)),
    ],
)
def test_sizes_under_names_that_mean_several_things(names, first, second, expected):
    text = f"ID | FDR | {names}\nGO:0006281 | 0.001 | {first}\nGO:0006412 | 0.02 | {second}"
    assert sizes(text)[0] == expected


@pytest.mark.parametrize("tool", ["gseapy enrich", "gseapy prerank"])
def test_the_genes_may_stand_first(tool):
    lines = tabs(WITH_GENES[tool]).replace("ATM;MYC", "ATM;MYC;FOS").splitlines()
    backwards = "\n".join(",".join(line.split(",")[::-1]) for line in lines)
    assert read(backwards).request.terms == read("\n".join(lines)).request.terms


def test_each_list_has_its_own_sizes_beside_the_term_s():
    text = """
        term_id,term_size,effective_domain_size,p_value__a,query_size__a,intersection_size__a,p_value__b,query_size__b,intersection_size__b
        GO:0006281,500,9000,0.001,40,3,0.04,70,2
    """
    assert sizes(text) == [(3, 500, 40, 9000), (2, 500, 70, 9000)]
    text = ",Term,Ont,N,Up,Down,P.Up,P.Down\nGO:0006281,DNA repair,BP,500,9,4,0.001,0.5"
    assert sizes(text) == [(9, 500, None, None), (4, 500, None, None)]


def test_reactome():
    text = """
        Pathway identifier,Pathway name,#Entities found,Entities ratio,Entities pValue,Entities FDR,Species identifier,Submitted entities found,Mapped entities
        R-HSA-73894,DNA Repair,3,0.02,1E-5,0.001,9606,TP53;ATM;BRCA1,P04637;Q13315;P38398
    """
    (term,) = read(tabs(text)).request.terms
    assert (term.id, term.name, term.p_value) == ("R-HSA-73894", "DNA Repair", 0.001)
    assert term.genes == ["TP53", "ATM", "BRCA1"]


def rows(text, **options):
    terms = read(tabs(text), **options).request.terms
    return [(term.id[-4:], term.list_name, term.direction, term.p_value or term.log10_p) for term in terms]


def test_camera_has_row_names_and_a_direction():
    text = (
        '"","NGenes","Direction","PValue","FDR"\n"SET_AAAA",20,"Up",1e-5,0.001\n"SET_BBBB",9,"Down",1e-4,0.02'
    )
    assert rows(text) == [("AAAA", None, "up", 0.001), ("BBBB", None, "down", 0.02)]


def test_goana_has_a_p_value_for_each_direction():
    text = ",Term,Ont,N,Up,Down,P.Up,P.Down\nGO:0006281,DNA repair,BP,500,9,0,0.001,1\nGO:0006412,x,BP,9,1,5,.5,.02"
    assert rows(text) == [
        ("6281", "up", None, 0.001),
        ("6412", "up", None, 0.5),
        ("6412", "down", None, 0.02),
    ]


def test_gprofiler_has_columns_for_each_query():
    text = """
        source,term_name,term_id,term_size,adjusted_p_value__a,negative_log10_of_adjusted_p_value__a,intersections__a,adjusted_p_value__b,intersections__b
        GO:BP,DNA repair,GO:0006281,500,0.001,3,"TP53,ATM",0.04,"ATM,BRCA1"
        GO:BP,translation,GO:0006412,120,1,0,,0.02,"MYC,RPL3"
    """
    assert rows(text) == [("6281", "a", None, 0.001), ("6281", "b", None, 0.04), ("6412", "b", None, 0.02)]
    assert [term.genes[0] for term in read(tabs(text)).request.terms] == ["TP53", "ATM", "MYC"]
    assert rows(text, p_column="adjusted_p_value__b") == [
        ("6281", None, None, 0.04),
        ("6412", None, None, 0.02),
    ]


def test_metascape_has_a_log_p_for_each_list():
    text = """
        _MEMBER_a,_MEMBER_b,_LogP_a,_LogP_b,GO,CategoryID,Description,PARENT_GO,LogP,GeneID,Hits,Log(q-value),GROUP_ID
        1,0,-3.5,0,GO:0006281,19,DNA repair,19_GO:0008152 metabolism,-3.1,7157|472,TP53|ATM,0,1
        1,1,-2.5,-4,R-HSA-73894,6,Repair,,-5,472|4609,ATM|MYC,-1.2,1
    """
    assert rows(text) == [("6281", "a", None, -3.5), ("3894", "a", None, -2.5), ("3894", "b", None, -4)]


def test_panther_has_columns_for_each_list_and_marks_depletion():
    text = """
        GO biological process complete | REFLIST (20592) | a (over/under) | a (FDR) | b (over/under) | b (FDR)
        DNA repair (GO:0006281) | 500 | + | 1E-03 | - | 4E-02
        translation (GO:0006412) | 120 | - | 2E-02 | + | 1E00
    """
    expected = [
        ("6281", "a", "enriched", 0.001),
        ("6281", "b", "depleted", 0.04),
        ("6412", "a", "depleted", 0.02),
    ]
    assert rows(text) == expected


def test_minus_log_p_and_names_only():
    text = (
        "Ingenuity Canonical Pathways\t-log(p-value)\tRatio\tMolecules\nATM Signaling\t3.5\t0.1\tTP53,ATM\n"
    )
    (term,) = read(text).request.terms
    assert (term.id, term.log10_p, term.genes) == ("ATM Signaling", -3.5, ["TP53", "ATM"])


def test_homer_s_p_value_is_no_enrichment_even_when_its_logarithm_is_chosen():
    for options in ({}, {"p_column": "logP"}):
        first = read(tabs(WITH_GENES["HOMER"]), **options).request.terms[0]
        assert (first.p_value, first.log10_p, first.enrichment) == (0.001, None, None)
    (term,) = read("ID,Enrichment,LogP\nGO:0006281,4.2,-3").request.terms
    assert (term.log10_p, term.enrichment) == (-3, 4.2)


@pytest.mark.parametrize(
    ("name", "cell"), [("-log2(p)", 9.966), ("ln(p)", -6.908), ("lnP", -6.908), ("-log(p)", 3)]
)
def test_a_logarithm_has_the_base_that_its_name_says(name, cell):
    (term,) = read(f"ID,{name}\nGO:0006281,{cell}", p_column=name).request.terms
    assert term.log10_p == pytest.approx(-3, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("NES", (2.1, 1.5), ["up", "up"]),
        ("ES", (4.2, 1.5), [None, None]),
        ("ES", (0.6, -0.5), ["up", "down"]),
        ("enrichmentScore", (0.6, -0.5), ["up", "down"]),
        ("logFC", (-0.6, 0.5), ["down", "up"]),
        ("Tags", ("[OVER]", "[UNDER]"), ["enriched", "depleted"]),
    ],
)
def test_what_tells_a_direction(name, cells, expected):
    text = f"ID,FDR,{name}\nGO:0006281,0.001,{cells[0]}\nGO:0006412,0.02,{cells[1]}"
    assert [term.direction for term in read(text).request.terms] == expected


def test_piano_has_a_p_value_for_each_direction():
    text = """
        Name | Genes (tot) | p (dist.dir.up) | p adj (dist.dir.up) | p (dist.dir.dn) | p adj (dist.dir.dn) | p adj (non-dir.) | Genes (up) | Genes (down)
        GO:0006281 | 30 | 1e-5 | 0.001 | 0.99 | 1 | 0.3 | 25 | 5
        GO:0006412 | 20 | 0.99 | 1 | 1e-4 | 0.02 | 0.4 | 2 | 18
    """
    assert rows(text) == [("6281", "up", None, 0.001), ("6412", "down", None, 0.02)]


def test_magma_cuts_names_short_beside_the_full_ones():
    text = "# TOTAL_GENES = 9000\nVARIABLE  TYPE  NGENES  P  FULL_NAME\nGOBP_DNA...  SET  30  0.001  GOBP_DNA_REPAIR\n"
    text += "GOBP_TRA...  SET  20  0.02  GOBP_TRANSLATION\n"
    assert [term.id for term in read(text).request.terms] == ["GOBP_DNA_REPAIR", "GOBP_TRANSLATION"]


def test_magma_s_comments_are_no_header():
    text = "# CONDITIONED_INTERNAL = gene size, gene density, log(gene size), log(sample size)\n"
    text += "VARIABLE  TYPE  NGENES  BETA  P\n" + "".join(
        f"Cluster{n}  SET  30  0.2  0.00{n}\n" for n in (1, 2, 3)
    )
    first = read(text).request.terms[0]
    assert (first.id, first.p_value, first.term_size) == ("Cluster1", 0.001, 30)


def test_a_sum_that_rounding_took_past_1_is_1():
    text = "ID,pvalue\nGO:0006281,1.00000000000094\nGO:0006412,1.00000000004"
    assert [term.p_value for term in read(text).request.terms] == [1, 1]
    assert refusal(read, text + "\nGO:0006302,1.001").code == "bad_p_value"


def test_pathfindr_has_a_term_s_genes_in_two_columns():
    text = (
        'ID,lowest_p,Up_regulated,Down_regulated\nhsa04110,0.001,"TP53, ATM",MYC\nhsa03030,0.02,,"PCNA, MCM2"'
    )
    assert [term.genes for term in read(text).request.terms] == [["TP53", "ATM", "MYC"], ["PCNA", "MCM2"]]
    assert read(text, genes_column="Up_regulated").request.terms[0].genes == ["TP53", "ATM"]


def test_goseq_s_category_holds_any_sets():
    text = "category,over_represented_pvalue,numDEInCat\nHALLMARK_HYPOXIA,0.001,3\nmy set,0.02,2"
    assert [term.id for term in read(text).request.terms] == ["HALLMARK_HYPOXIA", "my set"]


IPA = tabs("""
    © QIAGEN
    Analysis Details for My Projects->Liver->Fasting
    Project | Liver
    Analysis ID | 17
    Canonical Pathways for My Projects->Liver->Fasting
    Ingenuity Canonical Pathways | -log(p-value) | Ratio | Molecules
    ATM Signaling | 3.5E00 | 0.1 | TP53,ATM
    p53 Signaling | 2E00 | 0.1 | TP53,
    Causal Networks for My Projects->Liver->Fasting
    Diseases and Bio Functions for My Projects->Liver->Fasting
    Categories | Functions | Diseases or Functions Annotation | p-Value | Molecules | # Molecules
    Cancer, Cell Cycle | arrest | Arrest in G1 phase | 1E-03 | TP53,ATM | 2
    Cancer | arrest | Arrest in G2 phase | 2E-02 | ATM | 1
""")


def test_ipa_s_tables_are_sheets():
    reading = read(IPA)
    assert [(term.id, term.log10_p) for term in reading.request.terms] == [
        ("ATM Signaling", -3.5),
        ("p53 Signaling", -2),
    ]
    assert (reading.tables[0].sheet, codes(reading)) == ("Canonical Pathways", ["sheet_chosen"])
    assert "Diseases and Bio Functions" in reading.warnings[0].detail
    first, _ = read(IPA, sheet="diseases and bio functions").request.terms
    assert (first.id, first.p_value, first.genes) == ("Arrest in G1 phase", 0.001, ["TP53", "ATM"])
    assert refusal(read, IPA, sheet="Networks").code == "unknown_sheet"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [((0.2, 22.4), [0.002, 0.224]), ((0.2, 0.9), [0.002, 0.009]), ((0.0009, 0.019), [0.0009, 0.019])],
)
def test_david_s_fdr_was_in_percent(cells, expected):
    text = f"Term,Pop Hits,Benjamini,FDR\nGO:0006281,500,0.001,{cells[0]}\nGO:0006412,120,0.02,{cells[1]}"
    reading = read(text, p_column="FDR")
    assert [term.p_value for term in reading.request.terms] == pytest.approx(expected)
    assert codes(reading) == ["p_scale"] * (expected[0] != cells[0])


@pytest.mark.parametrize("name", ["score", "FDR"])
@pytest.mark.parametrize("sign", [1, -1])
def test_logarithms_under_any_name_can_be_chosen(name, sign):
    reading = read(
        f"ID,{name}\nGO:0006281,{7.5 * sign}\nGO:0006412,{2 * sign}\nGO:0006302,{0.3 * sign}", p_column=name
    )
    assert ([term.log10_p for term in reading.request.terms], codes(reading)) == (
        [-7.5, -2, -0.3],
        ["p_scale"],
    )


@pytest.mark.parametrize("name", ["score", "FDR"])
def test_one_slip_makes_no_logarithms(name):
    text = f"ID,{name}\nGO:0006281,1e-9\nGO:0006412,2\nGO:0006302,0.3"
    assert refusal(read, text, p_column=name).pointer == "/data/3"


def test_revigo_s_value_is_a_logarithm_unless_it_is_some_score():
    text = "TermID,Name,Value,Dispensability\nGO:0006281,DNA repair,{},0"
    assert [read(text.format(cell)).request.terms[0].log10_p for cell in (-3, 3)] == [-3, None]
