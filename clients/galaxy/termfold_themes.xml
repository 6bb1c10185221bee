<tool id="termfold_themes" name="termfold themes" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds the few terms that explain a gene list or an enrichment result</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="command"/>
    <inputs>
        <param name="analysis" type="hidden" value="themes"/>
        <param name="data" type="data" format="@TABLES@" multiple="true" label="Genes or terms" help="Gene lists, a table of DESeq2, limma, edgeR or Seurat, a ranking, or any enrichment tool's table."/>
        <expand macro="reference"/>
        <expand macro="gene_results"/>
        <expand macro="enrichment"/>
    </inputs>
    <outputs>
        <expand macro="outputs" table="terms by theme"/>
    </outputs>
    <tests>
        <!-- Two gene lists -->
        <test expect_num_outputs="2">
            <param name="data" value="repair.txt,t_cell.txt" ftype="txt"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="GO:0006302\t.*\t[a-z ]*repair[a-z -]*\tGO:.*"/>
                    <has_text text="p_value:t_cell"/>
                </assert_contents>
            </output>
            <expand macro="assert_report" text="reduced to themes"/>
        </test>
        <!-- Another tool's table -->
        <test expect_num_outputs="2">
            <param name="data" value="enrichgo.csv" ftype="csv"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_text text="cluster_label"/>
                    <has_text text="GO:0042110"/>
                </assert_contents>
            </output>
            <expand macro="assert_report" text="reduced to themes"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

An enrichment analysis gives hundreds of overlapping terms. This tool keeps the few that explain your list: a term
becomes a theme only if it is still enriched once the other themes' genes are accounted for.

**Input**

Send the file that you have. Genes are first tested against the Gene Ontology. A table with signed effects gives the
lists *up* and *down*, a marker table a list for each group, and a ranking is tested by GSEA. Several datasets are
several lists. Human, mouse, rat, zebrafish, cow, pig and chicken genes are recognised.

**Outputs**

- A table of the significant terms, each with its theme, and of whatever was left out, with the reason.
- A report, with figures and a methods paragraph.

@SERVICE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
