"""Benchmark the multiclass, streaming and tagging variants.

The environment variable CONLLU is the path of a treebank for the tagger.
"""

import os
from collections.abc import Hashable, Iterator
from functools import partial

import numpy as np
from nltk.tag.perceptron import PerceptronTagger
from river.linear_model import Perceptron as RiverPerceptron
from sklearn.linear_model import Perceptron

import perceptron_lib as pl
from benchmarks.results import Row, compare_with_peer, time_against_peer


def benchmark_multiclass() -> Row:
    """Time `train_multiclass`. scikit-learn trains one-vs-rest, so the weights are not compared."""
    X = np.random.default_rng(0).normal(size=(20_000, 300))
    datasets = {"digits": pl.datasets.digits(None), "Gaussian 20,000 × 300": (X, X[:, :10].argmax(axis=1))}
    train = partial(pl.train_multiclass, max_epochs=5, stop_early=False)
    peer = Perceptron(max_iter=5, tol=None, shuffle=False)
    cases = {
        name: time_against_peer(partial(train, *dataset), partial(peer.fit, *dataset))
        for name, dataset in datasets.items()
    }
    workload = f"`train_multiclass`, {' and '.join(datasets)}, ten classes, given order, 5 epochs"
    return compare_with_peer(workload, "scikit-learn", cases)


def benchmark_stream() -> Row:
    """Time `train_stream`. River's update rule differs from ours, so the weights are not compared.

    Building River's input dictionaries is excluded from its duration.
    """
    X, t = pl.datasets.noisy(20_000, d=20)
    examples: list[tuple[dict[Hashable, float], bool]] = [
        (dict(enumerate(x)), label > 0) for x, label in zip(X.tolist(), t.tolist(), strict=True)
    ]

    def train_river() -> None:
        model = RiverPerceptron()
        for features, label in examples:
            model.learn_one(features, label)

    streams = {
        "chunks of 100 rows": [(X[k : k + 100], t[k : k + 100]) for k in range(0, len(X), 100)],
        "single rows": list(zip(X, t, strict=True)),
    }
    cases = {
        name: time_against_peer(partial(pl.train_stream, stream), train_river)
        for name, stream in streams.items()
    }
    return compare_with_peer("`train_stream`, dense noisy 20,000 × 20, given order", "River", cases)


def benchmark_tagger() -> Row:
    """Time five epochs of `train_tagger` on 80% of the corpus."""
    treebank_path = os.environ.get("CONLLU")
    corpus = pl.read_conllu(treebank_path) if treebank_path else pl.datasets.sentences() * 12
    training_set = [sentence for index, sentence in enumerate(corpus) if index % 5]
    durations = time_against_peer(
        partial(pl.train_tagger, training_set), lambda: PerceptronTagger(load=False).train(list(training_set))
    )
    corpus_name = "treebank" if treebank_path else "toy"
    workload = f"`train_tagger`, {len(training_set):,} {corpus_name} sentences, reshuffled, 5 epochs"
    return compare_with_peer(workload, "NLTK", {corpus_name: durations})


def run_benchmarks() -> Iterator[Row]:
    """Yield one row for each variant."""
    yield benchmark_multiclass()
    yield benchmark_stream()
    yield benchmark_tagger()
