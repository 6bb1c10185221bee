"""The words that set a cluster's names apart from all names."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, compress

import numpy as np

from termfold.analyses.cached import while_loaded
from termfold.kernels.compiled import Indices, Mask
from termfold.kernels.hypergeometric import log_tails
from termfold.model.common import Keyword
from termfold.reference.ontology import Ontology

STOP_WORDS = frozenset(
    {"an", "and", "as", "at", "by", "during", "for", "from", "in", "into", "involved", "of", "on", "or"}
    | {"the", "to", "via", "with", "another", "but", "its", "not", "other", "that", "activity", "process"}
)
_WORD = re.compile(r"[^\W_]{2,}")
_IN_CLUSTER, _IN_ONTOLOGY, _MOST = 2, 5, 15


class Corpus:
    def __init__(self, names: Sequence[str], rarest: int = 1, counts: Mask | None = None) -> None:
        """Only the names for which `counts` is true belong to it. The others only hold a place."""
        belong = names if counts is None else list(compress(names, counts))
        found = {name: _WORD.findall(name) for name in belong}
        spellings = Counter(chain.from_iterable(found.values()))
        commonest = {word.lower(): word for word in sorted(spellings, key=lambda w: (spellings[w], w))}
        words = sorted(word for word in commonest if word not in STOP_WORDS and not word.isdecimal())
        number = {word: position for position, word in enumerate(words)}
        number_of = {word: number[word.lower()] for word in spellings if word.lower() in number}
        distinct = [{number_of[w] for w in found.get(name, ()) if w in number_of} for name in names]
        self._words = np.fromiter(chain.from_iterable(distinct), np.intp)  # of each name, end to end
        self._offsets = np.cumsum([0, *map(len, distinct)])
        self._spelling = np.array([commonest[word] for word in words], object)
        self._names, self._size, self._rarest = names, len(belong), rarest
        places = np.arange(len(names)) if counts is None else np.flatnonzero(counts)
        self._counts = np.bincount(self._words_at(places)[0], minlength=len(words))

    def keywords(self, clusters: Sequence[Sequence[str]]) -> list[list[Keyword]]:
        """For each cluster of the corpus's names."""
        places = np.array([self._places.get(name, -1) for names in clusters for name in names], np.intp)
        found = self.keywords_at(
            places, np.repeat(np.arange(len(clusters)), [len(each) for each in clusters])
        )
        return [found.get(label, []) for label in range(len(clusters))]

    def keywords_at(self, places: Indices, labels: Indices) -> dict[int, list[Keyword]]:
        """For the names that share each label, by a one-sided Fisher test. No word is rarer than usual."""
        sizes = np.bincount(labels)
        words, per_name = self._words_at(places)
        pairs, hits = np.unique(np.repeat(labels, per_name) * len(self._counts) + words, return_counts=True)
        owners, words = np.divmod(pairs, max(len(self._counts), 1))
        overall = self._counts[words]
        tested = (
            (hits >= _IN_CLUSTER) & (overall >= self._rarest) & (hits * self._size >= overall * sizes[owners])
        )
        owners, words, hits = owners[tested], words[tested], hits[tested]
        log_p = log_tails(hits, overall[tested], sizes[owners], self._size)
        order = np.lexsort((words, log_p, owners))
        columns = (each[order].tolist() for each in (self._spelling[words], hits, np.exp(log_p)))
        keywords = list(map(Keyword, *columns))
        found, starts, lengths = (
            each.tolist() for each in np.unique(owners, return_index=True, return_counts=True)
        )
        return {
            label: keywords[start : start + min(length, _MOST)]
            for label, start, length in zip(found, starts, lengths, strict=True)
        }

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self._names)}

    def _words_at(self, places: Indices) -> tuple[Indices, Indices]:
        """The distinct words of each name, end to end, and how many each has. At −1 there are none."""
        starts = self._offsets[places]
        lengths = (self._offsets[places + 1] - starts).clip(0)
        shifts = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
        return self._words[shifts + np.arange(len(shifts))], lengths


@while_loaded
def ontology_corpus(ontology: Ontology) -> Corpus:
    """Its places are the ontology's terms."""
    return Corpus(ontology.names, _IN_ONTOLOGY, counts=~ontology.obsolete)
