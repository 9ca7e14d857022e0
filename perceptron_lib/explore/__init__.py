"""Open a live figure in a notebook. Each function takes the figure's state as keywords, and most take `X, t`.

`session.py` holds a figure's state, and `player.py` handles the requests of the JavaScript player in `web/`.
Neither depends on its host. The hosts are `jupyter/`, `export/` for files, and `worker/figures.py`.
"""

from collections.abc import Sequence
from inspect import Parameter
from typing import TYPE_CHECKING, Any

from ..figures import FIGURES
from ..figures.builtin.tagger import create_tagger_figure
from ..variants.tagger import Tagger
from .errors import get_error_log
from .factory import build_signature, create_explorer, explorer

if TYPE_CHECKING:
    from ..tables.formats import Source
    from .jupyter.explorer import Explorer
    from .jupyter.table_panel.panel import TablePanel

# One assignment for each figure, so that type checkers and editors can see the names.
adversary = explorer(FIGURES["adversary"])
bound = explorer(FIGURES["bound"])
criterion = explorer(FIGURES["criterion"])
digits = explorer(FIGURES["digits"])
kernel = explorer(FIGURES["kernel"])
mlp = explorer(FIGURES["mlp"])
model = explorer(FIGURES["model"])
noise = explorer(FIGURES["noise"])
one_step = explorer(FIGURES["one_step"])
proof = explorer(FIGURES["proof"])
relatives = explorer(FIGURES["relatives"])
stream = explorer(FIGURES["stream"])
training = explorer(FIGURES["training"])
xor = explorer(FIGURES["xor"])


def tagger(model: Tagger | None = None, **state: Any) -> "Explorer[Any, Any]":
    """Tag a sentence with `model`, from `train_tagger`. The default is trained on the course's toy corpus."""
    return create_explorer(FIGURES["tagger"] if model is None else create_tagger_figure(model), **state)


vars(tagger)["__signature__"] = build_signature(
    FIGURES["tagger"], Parameter("model", Parameter.POSITIONAL_OR_KEYWORD, default=None)
)


def your_data(
    file: "Source | None" = None,
    label: str | int | None = None,
    features: Sequence[str | int] | None = None,
    classes: Sequence[Any] | None = None,
    **options: Any,
) -> "TablePanel":
    """Return a panel that reads and analyses `file`, with the parameters of `read_table`."""
    from ..tables.options import ReadOptions
    from .jupyter.table_panel.panel import TablePanel

    for name in options.keys() - ReadOptions.__annotations__:
        raise TypeError(f"your_data() got an unexpected keyword argument {name!r}")
    return TablePanel(file, ReadOptions(label, features, classes, **options))


def __getattr__(name: str) -> type:
    """Import `Explorer` on first use, because it imports ipywidgets and matplotlib."""
    if name == "Explorer":
        from .jupyter.explorer import Explorer

        return Explorer
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = ["explorer", "get_error_log", "your_data"]
__all__ += FIGURES
