<macros>
    <token name="@TOOL_VERSION@">0.2.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">24.2</token>
    <token name="@TABLES@">tabular,tsv,csv,txt,xlsx</token>
    <xml name="requirements">
        <requirements>
            <requirement type="package" version="3.13">python</requirement>
            <requirement type="package" version="0.28.1">httpx</requirement>
            <requirement type="package" version="0.22.0">msgspec</requirement>
        </requirements>
    </xml>
    <!-- The form travels in a JSON file, so nothing that a user types or names reaches the shell. -->
    <xml name="command">
        <command detect_errors="exit_code"><![CDATA[
python '$__tool_directory__/run_tool.py' '$form' table.tsv report.html
        ]]></command>
        <configfiles>
            <inputs name="form" data_style="staging_path_and_source_path"/>
        </configfiles>
    </xml>
    <xml name="outputs" tokens="table">
        <data name="table" format="tabular" from_work_dir="table.tsv" label="${tool.name} on ${on_string}: @TABLE@"/>
        <data name="report" format="html" from_work_dir="report.html" label="${tool.name} on ${on_string}: report"/>
    </xml>
    <xml name="text" tokens="name,label" token_help="">
        <param name="@NAME@" type="text" optional="true" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false"/>
        </param>
    </xml>
    <xml name="reference">
        <conditional name="reference">
            <param name="reference_source" type="select" label="Ontology and annotations">
                <option value="built_in" selected="true">Gene Ontology</option>
                <option value="mounted">Installed on the termfold service</option>
                <option value="history">From the history</option>
            </param>
            <when value="built_in">
                <param name="annotations" type="select" optional="true" label="Organism" help="Empty: recognised from the genes.">
                    <option value="human">Human</option>
                    <option value="mouse">Mouse</option>
                    <option value="rat">Rat</option>
                    <option value="zebrafish">Zebrafish</option>
                    <option value="cow">Cow</option>
                    <option value="pig">Pig</option>
                    <option value="chicken">Chicken</option>
                </param>
                <param name="ontology" type="select" optional="true" label="Release" help="Empty: the newest, or the one that suits your terms.">
                    <option value="go-2026-01">January 2026</option>
                    <option value="go-2022-07">July 2022</option>
                </param>
            </when>
            <when value="mounted">
                <expand macro="text" name="ontology" label="Name of the ontology" help="Empty: the Gene Ontology."/>
                <expand macro="text" name="annotations" label="Name of the annotations" help="Your administrator knows the names."/>
            </when>
            <when value="history">
                <param name="obo" type="data" format="obo" optional="true" label="Ontology" help="Empty: the Gene Ontology."/>
                <param name="annotations_file" type="data" format="tabular,txt" optional="true" label="Annotations" help="A GAF file, or a table of genes and their terms."/>
            </when>
        </conditional>
    </xml>
    <xml name="enrichment">
        <section name="enrichment" title="Enrichment test">
            <expand macro="text" name="sources" label="Sources" help="Separated by commas, such as GO:BP,GO:MF. Empty: the whole ontology."/>
            <param name="gmt" type="data" format="tabular,txt" multiple="true" optional="true" label="Your own gene sets" help="GMT files. Each is a source, named after its dataset."/>
            <param name="background" type="data" format="txt,tabular" optional="true" label="Background" help="The genes that could have been found."/>
            <param name="correction" type="select" optional="true" label="Correction for testing many terms" help="Empty: discrete, or the false discovery rate for GSEA.">
                <option value="discrete">Discrete</option>
                <option value="bonferroni">Bonferroni</option>
                <option value="fdr">False discovery rate</option>
            </param>
            <param name="alpha" type="float" value="0.05" min="0" max="1" label="Highest adjusted p-value"/>
            <param name="min_term_size" type="integer" optional="true" min="1" label="Fewest genes in a term"/>
            <param name="max_term_size" type="integer" optional="true" min="1" label="Most genes in a term"/>
            <expand macro="text" name="exclude_evidence" label="Evidence codes to leave out" help="Separated by commas, such as IEA."/>
        </section>
    </xml>
    <xml name="gene_results">
        <section name="gene_results" title="Tables of results by gene">
            <param name="test" type="select" optional="true" label="Test" help="Empty: GSEA for a ranking, and otherwise the hypergeometric test.">
                <option value="hypergeometric">Hypergeometric, of the significant genes</option>
                <option value="gsea">GSEA, of the whole table</option>
            </param>
            <param name="gene_max_p" type="float" optional="true" min="0" max="1" label="Highest adjusted p-value of a gene" help="Empty: 0.05."/>
            <param name="min_effect" type="float" optional="true" min="0" label="Least effect of a gene" help="Such as 1, for a log2 fold change of twofold."/>
            <param name="top_genes" type="integer" optional="true" min="1" label="Most genes in a list" help="Empty: all, or 200 markers."/>
        </section>
    </xml>
    <xml name="assert_report" tokens="text">
        <output name="report" ftype="html">
            <assert_contents>
                <has_text text="&lt;/html&gt;"/>
                <has_text text="@TEXT@"/>
            </assert_contents>
        </output>
    </xml>
    <token name="@SERVICE_HELP@"><![CDATA[
Your datasets are sent to the termfold service that this Galaxy's administrator chose, which keeps nothing.
Warnings appear in the dataset's details. If the report shows no figures in Galaxy, download it: it works offline.
    ]]></token>
    <xml name="citations">
        <citations>
            <yield/>
            <citation type="doi">10.1038/75556</citation>
        </citations>
    </xml>
</macros>
