"""The network of a kappa clustering as tables of attributes, from which CX2 and GraphML are written."""

import re
from dataclasses import dataclass

import pyarrow as pa

from termfold.formats.json import encode_json
from termfold.model.clustering import Edge, KappaClustering
from termfold.render.exports.records import Columns, columns_of, integers, texts
from termfold.render.exports.views import main_table
from termfold.render.figures.network import term_points
from termfold.render.figures.parts.palette import cluster_colour

_SCALE = 3.5  # from the figure's points to Cytoscape's pixels, in which a node is 35 wide


@dataclass(frozen=True)
class Graph:
    about: pa.Table  # one row
    nodes: pa.Table
    points: list[tuple[float, float]]
    edges: pa.Table
    ends: list[tuple[int, int]]


def graph_of(result: KappaClustering) -> Graph:
    ids, edges = result.network.nodes, result.network.edges
    node_of, points = {id_: node for node, id_ in enumerate(ids)}, term_points(result)
    about = {
        "name": texts(["termfold term network"]),
        "description": texts(["The best terms of the best groups. An edge joins terms that share genes."]),
        "provenance": texts([encode_json(result.provenance).decode()]),
        "warnings": texts([" ".join(notice.detail for notice in result.warnings) or None]),
    }
    return Graph(
        pa.table(about),
        pa.table(_named_for_xml(_node_columns(result))),
        [(round(points[id_][0] * _SCALE, 1), round(points[id_][1] * _SCALE, 1)) for id_ in ids],
        pa.table(columns_of(edges, Edge, "kappa")),
        [(node_of[edge.source], node_of[edge.target]) for edge in edges],
    )


def _node_columns(result: KappaClustering) -> Columns:
    row_of = {member.id: row for row, member in enumerate(result.terms)}
    rows = [row_of[id_] for id_ in result.network.nodes]
    members = [result.terms[row] for row in rows]
    columns = {
        name: column.take(integers(rows)) for name, column in main_table(result).columns(result).items()
    }
    labels = {
        each.label_term if each.label_term in result.network.nodes else each.representative: each.label
        for each in result.clusters
    }
    del columns["inputs"]
    return {
        "term_id": columns.pop("id"),  # both formats keep `id` for their own numbering
        **columns,
        "gene_count": integers([len(member.genes) for member in members]),
        "label": texts([labels.get(member.id) for member in members]),
        "color": texts([cluster_colour(member.cluster) for member in members]),
    }


def _named_for_xml(columns: Columns) -> Columns:
    """GraphML wants name tokens, and a list's name may be anything."""
    named: Columns = {}
    for name, column in columns.items():
        token = re.sub(r"[^\w.:-]", "_", name, flags=re.ASCII)
        while token in named:
            token += "_"
        named[token] = column
    return named
