"""SciPy's sparse matrices and NetworkX's graphs, as the library's lists of links."""

from typing import Any

from ._arrays import is_sparse
from ._library import InputError

Columns = dict[str, Any]


def _numbers(graph: Any) -> dict[Any, int]:
    """Nodes named 0 to n - 1 keep their names. Others are numbered in the graph's order."""
    named = set(graph) == set(range(len(graph)))
    return {node: int(node) if named else place for place, node in enumerate(graph)}


def _ends(graph: Any, edges: list[Any]) -> Columns:
    number = _numbers(graph)
    return {"from": [number[edge[0]] for edge in edges], "to": [number[edge[1]] for edge in edges]}


def weighted_links(weights: Any) -> tuple[Columns, int]:
    """With the number of nodes, as the last ones may have no links."""
    if not is_sparse(weights):
        edges = list(weights.to_directed(as_view=True).edges(data="weight", default=1))
        return _ends(weights, edges) | {"weight": [edge[2] for edge in edges]}, len(weights)
    if weights.shape != (weights.shape[0],) * 2:
        raise InputError(f"weights must be square, but their shape is {weights.shape}")
    matrix = weights.tocoo(copy=True)
    matrix.sum_duplicates()
    return {"from": matrix.col, "to": matrix.row, "weight": matrix.data}, matrix.shape[0]


def circuit_edges(graph: Any) -> Columns:
    """Edge attributes are device keys, apart from NetworkX's own `weight`. `pos` places the nodes."""
    edges = list(graph.edges(data=True))
    columns = _ends(graph, edges)
    for name in dict.fromkeys(name for edge in edges for name in edge[2] if name != "weight"):
        columns[name] = [edge[2].get(name, float("nan")) for edge in edges]
    if all("pos" in attributes for attributes in graph.nodes.values()):
        for side, end in enumerate(["from", "to"]):
            for axis, letter in enumerate("xy"):
                columns[f"{end}_{letter}"] = [graph.nodes[edge[side]]["pos"][axis] for edge in edges]
    return columns
