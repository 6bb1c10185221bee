"""The figures of a result, as SVG that can stand inside a report."""

from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

from markupsafe import Markup
from msgspec.structs import replace

from termfold.model.compression import Compression
from termfold.model.outcome import Outcome
from termfold.model.transfer import OutputOptions
from termfold.render.figures.choice import draw, figures_of

# Drawing is the slow part of a report. Later clusters still have their eigengene, keywords and heatmap.
_CLUSTERS_DRAWN = 10


@dataclass(frozen=True)
class InlineFigure:
    name: str
    title: str
    svg: Markup
    options: dict[str, Any]  # those that ask the service for it


def check_choice(outcome: Outcome[Any], options: OutputOptions) -> None:
    """A figure or cluster that the result lacks is refused, in the words that it is for a file."""
    if options.figure or options.cluster or options.sample_order:
        draw(outcome, options)


def pictures_of(outcome: Outcome[Any], options: OutputOptions) -> list[InlineFigure]:
    """The one that `options` ask for comes first."""

    def picture(name: str, title: str, **wanted: Any) -> InlineFigure:
        asked = replace(options, **{"figure": None, "cluster": None, "show_sparse": False} | wanted)
        return InlineFigure(name, title, _inline(draw(outcome, asked).save("svg")), wanted)

    result, pictures = outcome.result, []
    for figure in sorted(figures_of(outcome), key=lambda figure: figure.name != options.figure):
        if figure.per_cluster:
            ids = [
                each.id for each in (result.subtrees if isinstance(result, Compression) else result.clusters)
            ]
            drawn = [each for each in ids if each <= _CLUSTERS_DRAWN or each == options.cluster]
            pictures += [
                picture(f"{figure.name}-{each}", figure.title, figure=figure.name, cluster=each)
                for each in drawn
            ]
        else:
            pictures.append(picture(figure.name, figure.title, figure=figure.name))
    if isinstance(result, Compression) and result.sparse:
        sparse = picture("dendrogram-sparse", "With sparse clusters", show_sparse=True)
        pictures.insert(0 if options.show_sparse else len(pictures), sparse)
    return pictures


def _inline(svg: bytes) -> Markup:
    """Styles become attributes, since the report's policy allows no inline style."""
    root = ElementTree.fromstring(svg)
    root.set("stroke-linejoin", "round")  # what Matplotlib's own style sheet says
    for element in root.iter():
        element[:] = [child for child in element if _local(child.tag) not in ("style", "metadata")]
        rules = (rule.split(":", 1) for rule in element.attrib.pop("style", "").split(";") if ":" in rule)
        attributes = {_local(name): " ".join(value.split()) for name, value in element.attrib.items()}
        element.attrib = attributes | {name.strip(): value.strip() for name, value in rules}
        element.tag, element.tail = _local(element.tag), None
        if element.tag not in ("text", "tspan"):
            element.text = None
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def _local(name: str) -> str:
    """HTML knows SVG's elements and links without their namespaces."""
    return name.rpartition("}")[2]
