"""Find where a matplotlib figure can be cut into columns, which the website stacks on a narrow screen."""

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

MAX_UNSTACKED_INCHES = 5.5  # 12 pt text in a figure this wide is 11 px on a 360 px screen


def find_column_edges(figure: Figure) -> list[float] | None:
    """Return the edges of the columns of `figure`, as fractions of its width when it is cropped tightly.

    Return None if it is narrow or has one column, or if its columns share a title, a legend or tick labels.
    """
    axes = [ax for ax in figure.axes if ax.get_visible()]
    is_narrow = figure.get_figwidth() <= MAX_UNSTACKED_INCHES
    if is_narrow or len(axes) < 2 or figure.texts or figure.legends or any(map(_borrows_tick_labels, axes)):
        return None
    figure.draw_without_rendering()
    boxes = [(box, ax) for ax in axes if (box := ax.get_tightbbox())]
    columns: list[Bbox] = []
    for box, ax in sorted(boxes, key=lambda pair: pair[0].x0):
        if columns and (box.x0 < columns[-1].x1 or ax.get_label() == "<colorbar>"):
            columns[-1] = Bbox.union([columns[-1], box])
        else:
            columns.append(box)
    image = figure.get_tightbbox().padded(mpl.rcParams["savefig.pad_inches"])
    cuts = [(left.x1 + right.x0) / 2 / figure.dpi for left, right in zip(columns, columns[1:], strict=False)]
    return [0, *(round(float((cut - image.x0) / image.width), 3) for cut in cuts), 1] if cuts else None


def _borrows_tick_labels(ax: Axes) -> bool:
    """Return whether `ax` has y ticks whose labels are only on another Axes."""
    is_shared = len(ax.get_shared_y_axes().get_siblings(ax)) > 1
    return is_shared and ax.axison and len(ax.get_yticks()) > 0 and not ax.get_yticklabels()


def describe_columns(figure: Figure) -> tuple[dict[str, object], dict[str, object]]:
    """Return the MIME bundle, which is empty, and the metadata that IPython adds to an output of `figure`."""
    edges = find_column_edges(figure)
    return {}, {"perceptron_lib": {"column_edges": edges}} if edges else {}
