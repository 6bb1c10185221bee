"""An expression matrix, checked, sorted, normalised and without gaps."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from termfold.errors import Invalid, a_few, check_limit
from termfold.kernels.arranging import canonical_order, rearranged
from termfold.kernels.compiled import Floats, Indices, Mask
from termfold.kernels.scale import Scale, scale_of
from termfold.model.common import Notice, Unplaced
from termfold.model.compression import CompressRequest, NormalizationName
from termfold.model.limits import Limits

_FEWEST_SAMPLES = 3
_LARGEST = 1e150  # its square is still finite
_FLAT = 1e-13  # a row that varies by less than this share of its values varies by rounding alone
_PSEUDOBULK = "For single cells, sum or average the cells of each sample or cell type first (pseudobulk)."


@dataclass(frozen=True)
class Expression:
    """The rows that vary. Rows and columns are sorted, so that their order as sent cannot matter."""

    genes: list[str]
    values: Floats
    rows: Indices  # each one's position in the request
    columns: Indices  # likewise
    imputed: Mask
    samples: list[str]  # in the request's order
    normalization: NormalizationName
    unplaced: list[Unplaced]
    warnings: list[Notice]


def _log2(values: Floats) -> None:
    values += 1
    np.log2(values, out=values)


def _log_cpm(values: Floats) -> None:
    totals = values.sum(axis=0, where=~np.isnan(values))
    values /= np.where(totals > 0, totals, 1)
    values *= 1e6
    _log2(values)


# Each works in place.
NORMALIZATIONS: dict[NormalizationName, Callable[[Floats], None]] = {
    "none": lambda values: None,
    "log2": _log2,
    "log_cpm": _log_cpm,
}
_KEEP = "Set normalize=none to keep them."
_AUTO: dict[Scale, tuple[NormalizationName, str, str]] = {
    "counts": ("log_cpm", "normalized", f"like counts, so they became log2(counts per million + 1). {_KEEP}"),
    "amounts": ("log2", "normalized", f"unlogged, so they became log2(x + 1). {_KEEP}"),
    "other": ("none", "scale_kept", "logged or scaled already, so they were used as sent (normalize=none)."),
}


def check_shape(request: CompressRequest, limits: Limits) -> None:
    rows, columns = request.values.shape if request.values.ndim == 2 else (0, 0)
    check_limit(rows, limits.genes, "genes", "Keep the genes that are expressed and vary.", "/values")
    check_limit(columns, limits.samples, "samples", _PSEUDOBULK, "/values")
    check_limit(rows * columns, limits.cells, "cells", f"Send fewer genes. {_PSEUDOBULK}", "/values")
    if len(request.genes) != rows:
        detail = (
            f"There are {len(request.genes):,} `genes` but {rows:,} rows of `values`. Send a row per gene."
        )
        raise Invalid("length_mismatch", detail, "/values")
    if not rows:
        raise Invalid("no_genes", "The matrix has no rows.", "/values")
    if request.samples and len(request.samples) != columns:
        detail = f"There are {len(request.samples):,} `samples` but {columns:,} values in each row."
        raise Invalid("length_mismatch", detail, "/samples")
    if columns < _FEWEST_SAMPLES:
        detail = (
            f"Correlation needs at least three samples, and there are {columns}. Try /enrich on gene lists."
        )
        raise Invalid("too_few_samples", detail, "/values")
    for track, values in request.sample_annotations.items():
        if len(values) != columns:
            detail = f"The annotation {a_few([track])} has {len(values):,} values, for {columns:,} samples."
            raise Invalid("length_mismatch", detail, "/sample_annotations")


def prepare_expression(request: CompressRequest) -> Expression:
    samples, warnings = _sample_names(request)
    sent = np.require(request.values, np.float64, ["C", "W"])
    rows, columns = canonical_order(sent, ranks_of(request.genes), ranks_of(samples))
    values = rearranged(sent, rows, columns)
    normalization = _normalize(values, request, samples, warnings)

    lowest, highest = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
    varies = highest - lowest > _FLAT * np.maximum(abs(lowest), abs(highest)) + np.finfo(float).tiny
    unplaced = [
        Unplaced(request.genes[rows[at]], "empty" if np.isnan(lowest[at]) else "constant")
        for at in np.flatnonzero(~varies).tolist()
    ]
    if len(rows) - len(unplaced) < 2:
        detail = f"A tree needs two genes whose values vary. Of {len(rows):,}, {varies.sum()} do."
        raise Invalid("too_few_genes", detail, "/values")
    if unplaced:
        values, rows = values[varies], rows[varies]
        detail = f"{len(unplaced):,} rows are constant or empty, so they have no place in the tree"
        warnings.append(Notice("rows_constant", f"{detail}: {a_few(each.input for each in unplaced)}."))

    missing = np.isnan(values)
    if (imputed := np.logical_or.reduce(missing, axis=1)).any():
        np.copyto(values, values.mean(axis=1, where=~missing, keepdims=True), where=missing)
        detail = f"{missing.sum():,} missing values, in {imputed.sum():,} rows, took the mean of their row."
        warnings.append(Notice("imputed", detail))
    genes = [request.genes[row] for row in rows.tolist()]
    return Expression(genes, values, rows, columns, imputed, samples, normalization, unplaced, warnings)


def _sample_names(request: CompressRequest) -> tuple[list[str], list[Notice]]:
    sent = request.samples or [""] * request.values.shape[1]
    sent = [name if name.strip() else str(number) for number, name in enumerate(sent, 1)]
    counts, taken, names = Counter(sent), set(sent), []
    for number, name in enumerate(sent, 1):
        unique = name
        while counts[name] > 1 and unique in taken:
            unique += f" ({number})"
        names.append(unique)
    if not (repeated := [name for name, count in counts.items() if count > 1]):
        return names, []
    detail = f"Samples that share a name now end in the number of their column: {a_few(repeated)}."
    return names, [Notice("samples_renamed", detail)]


def _normalize(
    values: Floats, request: CompressRequest, samples: list[str], warnings: list[Notice]
) -> NormalizationName:
    name = request.normalize
    lowest, highest = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    if max(-lowest, highest) > _LARGEST:
        advice = "Send finite numbers, and leave missing ones empty."
        raise _bad_cell(request, samples, abs(request.values) > _LARGEST, "not_a_number", advice)
    if name == "auto":
        name, code, why = _AUTO[scale_of(values)]
        warnings.append(Notice(code, f"The values look {why}"))
        if name != "none" and lowest < 0:
            detail = f"Values below 0 have no logarithm, and count as 0: {np.count_nonzero(values < 0):,}."
            warnings.append(Notice("negatives_raised", detail))
            np.maximum(values, 0, out=values)
    elif name != "none" and lowest < 0:
        advice = (
            f"normalize={name} needs values of 0 or more. If they are on a log scale, use normalize=none."
        )
        raise _bad_cell(request, samples, request.values < 0, "negative_values", advice)
    NORMALIZATIONS[name](values)
    return name


def _bad_cell(request: CompressRequest, samples: list[str], bad: Mask, code: str, advice: str) -> Invalid:
    row, column = divmod(int(bad.argmax()), len(samples))
    detail = (
        f"Row {row + 1} ({a_few([request.genes[row]])}) has {request.values[row, column]:g} in sample "
        f"{a_few([samples[column]])}. {advice}"
    )
    return Invalid(code, detail, f"/values/{row}/{column}")


def ranks_of(names: list[str]) -> Indices:
    rank = {name: at for at, name in enumerate(sorted(set(names)))}
    return np.array([rank[name] for name in names], np.intp)
