<tool id="termfold_enrich" name="termfold enrich" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>tests gene lists for enriched terms</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="command"/>
    <inputs>
        <param name="analysis" type="hidden" value="enrich"/>
        <param name="data" type="data" format="@TABLES@" multiple="true" label="Gene lists" help="One gene per line, a column per list, a table such as DESeq2's, or a ranking."/>
        <expand macro="reference"/>
        <expand macro="gene_results"/>
        <expand macro="enrichment"/>
    </inputs>
    <outputs>
        <expand macro="outputs" table="terms"/>
    </outputs>
    <tests>
        <!-- One list -->
        <test expect_num_outputs="2">
            <param name="data" value="repair.txt" ftype="txt"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="GO:0006302\tdouble-strand break repair\t.*"/>
                    <not_has_text text="GO:0042110"/>
                </assert_contents>
            </output>
            <expand macro="assert_report" text="double-strand break repair"/>
        </test>
        <!-- Two lists, against one namespace and the user's own sets -->
        <test expect_num_outputs="2">
            <param name="data" value="repair.txt,t_cell.txt" ftype="txt"/>
            <section name="enrichment">
                <param name="sources" value="GO:CC"/>
                <param name="gmt" value="sets.gmt" ftype="tabular"/>
                <param name="correction" value="bonferroni"/>
            </section>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="MY_T_CELL\t.*\tt_cell\t.*"/>
                    <has_text text="T cell receptor complex"/>
                    <not_has_text text="GO:BP"/>
                </assert_contents>
            </output>
            <expand macro="assert_report" text="my repair genes"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It finds the terms that hold more of your genes than chance would give, by the hypergeometric test. It tests the
Gene Ontology, your own ontology, and your own gene sets.

**Input**

Gene symbols, or Entrez, Ensembl or UniProt ids. With your own annotations or gene sets, use the ids that they use.
If only some genes could have been found, such as the expressed ones, give those as the background.

**Outputs**

- A table of the significant terms, which **termfold cluster** takes as it is.
- A report, with a methods paragraph.

@SERVICE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
