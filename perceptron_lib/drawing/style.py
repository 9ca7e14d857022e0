"""The colour palette for the light and dark themes, and the matplotlib rcParams."""

from base64 import b64encode
from typing import Any

# Blue, orange and green are Okabe and Ito's, which remain distinguishable with colour blindness.
BLUE = "#0072b2"  # t = +1
ORANGE = "#d55e00"  # t = −1
GREEN = "#00875f"  # updates and solutions
MAGENTA = "#b5179e"  # misclassified points and bounds
INK = "#1d2433"  # w and its decision boundary
GREY = "#667085"  # previous values, axes and guide lines
FAINT = "#d5d9e0"
VIOLET = "#4a3a8c"  # values of a surface over weight space
PAPER = "#ffffff"

# For each colour: its CSS variable, and its value in a dark theme.
THEME_VARIABLES = {
    BLUE: ("--pl-blue", "#56b4e9"),
    ORANGE: ("--pl-orange", "#f59440"),
    GREEN: ("--pl-green", "#2fcf9a"),
    MAGENTA: ("--pl-magenta", "#f27ae0"),
    INK: ("--pl-ink", "#eef1f6"),
    GREY: ("--pl-grey", "#a3adbf"),
    FAINT: ("--pl-faint", "#454b57"),
    VIOLET: ("--pl-violet", "#9c8cf0"),
    PAPER: ("--pl-paper", "#111111"),
}
DARK_THEME_CSS = ";".join(f"{variable}:{color}" for variable, color in THEME_VARIABLES.values())

RC_PARAMS: dict[Any, Any] = {
    "figure.figsize": (6.4, 3.8),
    "figure.dpi": 90,
    "figure.facecolor": "white",
    "savefig.facecolor": "white",
    "font.family": "DejaVu Sans",
    "font.size": 12,
    "text.color": INK,
    "axes.facecolor": "white",
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.titlesize": 13,
    "axes.grid": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": f"cycler(color={[BLUE, ORANGE, GREEN, MAGENTA, GREY]})",
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelsize": 12,
    "ytick.labelsize": 12,
    "lines.linewidth": 2,
    "legend.frameon": False,
    "legend.fontsize": 12,
    "pdf.fonttype": 42,
    "svg.hashsalt": "perceptron",
}


# matplotlib writes its name at a fixed offset of a PNG, so this text is in the data URL of all its figures.
MATPLOTLIB_PNG_SIGNATURE = b64encode(b"XtSoftware\0Matplotlib").decode()
# A stored figure has a white background, which is legible anywhere. In JupyterLab's dark theme, this inverts
# its lightness and keeps its hues. The empty element limits that to the notebook that called `use_style`.
STATIC_FIGURE_HTML = f"""<span class="pl-use-style"></span><style>@media screen {{
[data-jp-theme-light="false"] .jp-Notebook:has(.pl-use-style) img[src*="{MATPLOTLIB_PNG_SIGNATURE}"] {{
filter: invert(0.933) hue-rotate(180deg) }} }}</style>"""


def use_style() -> None:
    """Give a notebook's matplotlib figures the style of the live ones, in JupyterLab's dark theme too.

    Do nothing without matplotlib, as in the website's Python.
    """
    try:
        import matplotlib.figure
    except ModuleNotFoundError:
        return
    from IPython import get_ipython
    from IPython.display import display

    from .columns import describe_columns

    matplotlib.rcParams.update(RC_PARAMS)
    if shell := get_ipython():
        shell.display_formatter.mimebundle_formatter.for_type(matplotlib.figure.Figure, describe_columns)
        display({"text/html": STATIC_FIGURE_HTML}, raw=True)
