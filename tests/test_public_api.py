"""Every name, keyword and result field that the docs have released. None may be removed."""

import inspect
from importlib import import_module
from operator import attrgetter

import pytest

import perceptron_lib as pl
from perceptron_lib.figures import Data, load

TRAIN_OPTIONS = "eta w_init order seed bias max_epochs stop_early threshold"
# The leading parameters of each callable in `pl`, in order. Those after * need only be accepted by keyword.
SIGNATURES = {
    "train": f"X t {TRAIN_OPTIONS}",
    "features": "X bias",
    "predict": "w X bias",
    "criterion": "w X t bias",
    "separability": "X t bias",
    "Separability.bound_from": "self w_init eta",
    "mistakes_over_orders": "X t n_orders seed * eta w_init order bias max_epochs stop_early threshold",
    "orders.by_class": "X t",
    "orders.easiest_first": "X t bias",
    "orders.hardest_first": "X t bias",
    "train_mlp": "X t hidden activation eta steps seed",
    "Network": "W v activation",
    "voted": "run X",
    "train_kernel": "X t kernel degree width order seed max_epochs stop_early",
    "train_stream": "examples * eta w_init bias classes threshold",
    "Stream": "eta w_init bias classes threshold",
    "train_multiclass": f"X t {TRAIN_OPTIONS} classes",
    "train_tagger": "sentences epochs seed",
    "viterbi": "emissions transitions",
    "held_out": "X t splits epochs seed",
    "Perceptron": "eta order seed bias max_epochs stop_early threshold average",
    "read_conllu": "path",
    "read_table": "file label features classes * sheet encoding header decimal multiline match_case "
    "skip_unreadable",
    "datasets.gate": "name",
    "datasets.separable": "n margin d seed",
    "datasets.noisy": "n noise margin d seed",
    "datasets.moons": "n noise seed",
    "datasets.circles": "n noise seed",
    "datasets.penguins": "classes features",
    "datasets.iris": "classes features",
    "datasets.digits": "classes",
    "datasets.breast_cancer": "",
    "datasets.sentences": "",
    "datasets.standardise": "X",
    "drawing.plane": "ax window names",
    "drawing.Window": "xlim ylim",
    "drawing.Window.square": "high",
    "drawing.Window.around": "X",
    "drawing.Window.grid": "self n",
    "drawing.frame": "ax xlim ylim xlabel ylabel log * title",
    "drawing.blank": "ax xlim ylim",
    "drawing.points": "ax X t size",
    "drawing.ring_wrong": "ax xy",
    "drawing.rings": "ax name xy",
    "drawing.hull": "ax xy color",
    "drawing.boundary": "ax w * tint",
    "drawing.curved_boundary": "ax window scores",
    "drawing.line": "ax name xy color",
    "drawing.dots": "ax name xy color",
    "drawing.polygon": "ax name xy color",
    "drawing.shade": "ax name xy color",
    "drawing.arrow": "ax name tail tip color text",
    "drawing.label": "ax name xy text color",
    "drawing.legend": "ax",
    "drawing.class_legend": "ax",
    "drawing.number": "",
    "drawing.vector": "",
    "drawing.extremes": "",
    "drawing.stepped": "",
    "drawing.use_style": "",
    "drawing.Scene": "* sentence",
    "drawing.Scene.panel": "self",
    "figures.Figure": "call state controls compute draw * drafts",
    "figures.controls.eta": "value",
    "figures.runs.train": "points",
    "figures.runs.outcome": "points run",
    "explore.explorer": "figure",
    "explore.your_data": "file label features classes * sheet encoding header decimal multiline match_case "
    "skip_unreadable",
    "explore.Explorer.save": "self path steps sliders",
    "exercises.check": "name",
    "exercises.hint": "name number",
    "exercises.solution": "name",
    "exercises.explore_rule": "rule X t",
    "exercises.add": "name * right wrong cases random_case hints why",
    "exercises.start_practice": "topic * results_path",
    "exercises.build_class_report": "path * site_url",
    "exercises.worksheet": "seed",
    "exercises.worksheets": "count seed",
}

AND = pl.datasets.gate("AND")
RUN_FIELDS = "status mistakes epochs mistakes_per_epoch updates visits predict"
TABLE = b"size,mass,kind\n1.5,20,a\n2.5,35,b\n"
# For each result: a function that creates it, and its attributes.
RESULTS = {
    "run": (lambda: pl.train(*AND), f"w weights lifetimes averaged pocket {RUN_FIELDS}"),
    "separability": (lambda: pl.separability(*AND), "separable gamma radius bound w_star witness exact"),
    "counts": (lambda: pl.mistakes_over_orders(*AND, 2), "mistakes converged"),
    "mlp": (lambda: pl.train_mlp(*AND, steps=1), "solved networks losses errors steps network predict"),
    "network": (lambda: pl.train_mlp(*AND, steps=1).network, "W v hidden score loss gradient"),
    "kernel": (lambda: pl.train_kernel(*AND), f"alpha score {RUN_FIELDS}"),
    "stream": (lambda: pl.train_stream([AND]), "learn w seen mistakes predict"),
    "multiclass": (lambda: pl.train_multiclass(*AND), f"w averaged classes {RUN_FIELDS}"),
    "tagger": (lambda: pl.train_tagger([[("a", "DET")]]), "tag tags accuracy emissions transitions"),
    "held_out": (lambda: pl.held_out(*pl.datasets.separable(), splits=1), "errors"),
    "estimator": (lambda: pl.Perceptron().fit(*AND), "classes_ status_ coef_ intercept_ partial_fit"),
    "table": (lambda: pl.read_table(TABLE), "X labels t features lines left_out notes"),
    "panel": (lambda: pl.explore.your_data(), "table"),
    "drawing": (lambda: pl.drawing, "BLUE ORANGE GREEN MAGENTA INK GREY FAINT PAPER CHART"),
    "points": (lambda: load(Data(), lambda: AND), "X t plane draw handles"),
    "explorer": (
        lambda: pl.explore.one_step(),
        "controls set sentence figure state reset close filmstrip play save code",
    ),
    "verdict": (lambda: pl.exercises.check("01-gate", [1, 1, 1]), "status diagnoses example figure"),
    "exercises": (lambda: pl.exercises, "EXERCISES"),
    "worksheet": (lambda: pl.exercises.worksheet(seed=1), "key save"),
    "worksheets": (lambda: pl.exercises.worksheets(2, seed=1)[:1], "save"),
    "lecture": (lambda: import_module("perceptron_lib.publish.lecture"), "slides"),
}

DATA_STATE = "X t window names classes edited standardise"
# For each explorer: its controls, and the other keys of its state. Links and exported files store both.
EXPLORERS = {
    "model": ("w0 w1 w2 point", DATA_STATE),
    "criterion": ("w1 w2 margin surface bias w0", DATA_STATE),
    "training": ("eta margin order start bias tool", f"w_init {DATA_STATE}"),
    "one_step": ("eta margin order bias", f"w_init point kept {DATA_STATE}"),
    "proof": ("eta margin order axes", DATA_STATE),
    "bound": ("margin n order d vary", DATA_STATE),
    "adversary": ("margin bias", f"picks {DATA_STATE}"),
    "xor": ("t00 t01 t10 t11 lift turn", DATA_STATE),
    "mlp": ("width eta seed data activation", DATA_STATE),
    "noise": ("noise threshold order", DATA_STATE),
    "kernel": ("width degree noise data kernel tool", DATA_STATE),
    "relatives": ("margin C tool", DATA_STATE),
    "stream": ("d s change", ""),
    "digits": ("seed threshold weights", ""),
    "tagger": ("text", ""),
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_released_parameters_are_accepted(name):
    signature = inspect.signature(attrgetter(name)(pl))
    positional, _, keywords = (part.split() for part in SIGNATURES[name].partition("*"))
    assert list(signature.parameters)[: len(positional)] == positional
    signature.bind_partial(*positional, **dict.fromkeys(keywords))


@pytest.mark.parametrize("name", RESULTS)
def test_released_attributes_exist(name):
    create_result, attributes = RESULTS[name]
    result = create_result()
    assert [attribute for attribute in attributes.split() if not hasattr(result, attribute)] == []


@pytest.mark.parametrize("name", EXPLORERS)
def test_released_controls_and_state_keys_exist(name):
    controls, other_keys = (set(names.split()) for names in EXPLORERS[name])
    explorer = getattr(pl.explore, name)()
    assert isinstance(explorer, pl.explore.Explorer)
    assert explorer.controls.keys() >= controls | {"step"}
    assert explorer.state.keys() >= controls | other_keys | {"step"}
