"""Tiny inputs about two themes, DNA repair and T cells, for the examples of the analyses."""

_REPAIR = ["BRCA1", "BRCA2", "RAD51", "ATM", "MRE11", "NBN"]
_T_CELL = ["CD3E", "CD3D", "LCK", "ZAP70", "CD28", "LAT"]
_MORE_REPAIR = ["RAD50", "PALB2", "BARD1", "XRCC2", "BLM", "EXO1"]
_MORE_T_CELL = ["CD3G", "CD247", "ITK", "CD8A", "LCP2", "THEMIS"]
IDS = ["GO:0006281", "GO:0006302", "GO:0000724", "GO:0042110", "GO:0050852", "GO:0030217"]
TERMS = [
    {"id": "GO:0006281", "p_value": 1e-9, "genes": _REPAIR},
    {"id": "GO:0006302", "p_value": 4e-8, "genes": _REPAIR[:5]},
    {"id": "GO:0000724", "p_value": 2e-5, "genes": _REPAIR[:4]},
    {"id": "GO:0042110", "p_value": 3e-7, "genes": _T_CELL},
    {"id": "GO:0050852", "p_value": 6e-6, "genes": _T_CELL[:5]},
    {"id": "GO:0030217", "p_value": 8e-4, "genes": _T_CELL[:4]},
]
_RISING = [[1 + row % 2, 2 + row % 3, 6 + row % 4, 9] for row in range(12)]
GENES = _REPAIR + _T_CELL
MATRIX = {
    "genes": _REPAIR + _MORE_REPAIR + _T_CELL + _MORE_T_CELL,
    "samples": ["0h", "6h", "24h", "48h"],
    "values": _RISING + [row[::-1] for row in _RISING],
}
