"""What the user should know of the reference data that a request uses."""

from termfold.errors import a_few
from termfold.model.common import Notice
from termfold.reference.annotations import Annotations
from termfold.reference.ontology import Ontology
from termfold.reference.organisms import ORGANISMS


def missing_parents(ontology: Ontology) -> list[Notice]:
    count = ontology.info.unknown_parents
    detail = (
        f"'{ontology.name}' names {count:,} `is_a` parents that it does not define, so those edges do not "
        "count. Imports are never fetched: use a release that has them merged in."
    )
    return [Notice("ontology_parents_unknown", detail)] if count else []


def unknown_terms(annotations: Annotations, built_in: bool) -> list[Notice]:
    unknown, ontology = annotations.unknown_ids, annotations.ontology
    # Each release of GO retires a few terms, which is no news to one who fetched it.
    if not unknown or (built_in and ontology.info.download):
        return []
    detail = (
        f"{len(unknown):,} term ids of the annotations '{annotations.name}' are unknown or obsolete in "
        f"'{ontology.name}', so their rows do not count: {a_few(unknown)}."
    )
    if annotations.stored.info.download and not ontology.info.download:
        detail += " `termfold reference fetch go` gets the current ontology."
    return [Notice("annotation_terms_unknown", detail)]


def orthologs_used(annotations: Annotations) -> list[Notice]:
    if not (source := annotations.orthologs):
        return []
    detail = (
        f"The {annotations.name} genes have the annotations of their human orthologs ({source}), and genes "
        f"that share an ortholog count once. For the {annotations.name}'s own annotations, run "
        f"`{ORGANISMS[annotations.name].fetch_command}` where termfold is installed, or upload its GAF file."
    )
    return [Notice("orthologs_used", detail)]
