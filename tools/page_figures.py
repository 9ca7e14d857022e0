"""Convert live figures and filmstrips for a web page."""

from base64 import b64decode
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from perceptron_lib.drawing import Scene, svg
from perceptron_lib.explore.export.web_page import record_animation
from perceptron_lib.explore.session import FigureSession
from perceptron_lib.figures import hero
from perceptron_lib.figures.builtin import one_step
from perceptron_lib.figures.spec import LAST_STEP
from perceptron_lib.worker.figures import Origin, build_config, load_figure

from .code_html import escape_text
from .course import list_exercises
from .page_cells import convert_definition as convert_definition_source
from .page_cells import list_page_cells
from .page_context import PageContext, create_html_cell, render_json_script
from .page_pictures import render_picture, render_scene
from .stored_outputs import get_declaration, open_figure_session

MAX_HERO_FRAMES = 400  # the capacity of the player's cache
EMBED_PAGE = """<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<title>Interactive figure</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="live.css">
<script type="module" src="live.js"></script>
</head>
<body class="pl-embed">
<main>
<h1 class="pl-visually-hidden">Interactive figure</h1>
<noscript>This figure needs JavaScript.</noscript>
</main>
</body>
</html>
"""


def convert_figure(cell: NotebookNode, page: PageContext) -> list[NotebookNode]:
    """Return the live figure that the stored output of `cell` declares, after the report of a table panel."""
    declaration, cells = get_declaration(cell, "figure"), []
    if "report" in declaration:
        cells.append(new_markdown_cell(f"```python\n{cell.source}\n```"))
        report = escape_text(declaration["report"])
        cells.append(create_html_cell(f'<pre class="pl-table-report pl-outset">{report}</pre>'))
    if declaration.get("figure") == "explore_rule":
        html = _render_rule_figure(cell, page)
    elif session := open_figure_session(cell):
        name = session.spec.name
        origin: Origin = {"call": declaration["call"]} if "call" in declaration else {"name": name}
        html = _render_live_figure(session, origin, _assign_id(name, page), page.project_directory)
    else:
        html = _render_stored_figure(cell, page.project_directory)
    return [*cells, create_html_cell(html)]


def convert_definition(cell: NotebookNode, page: PageContext) -> list[NotebookNode]:
    """Return the definition `cell`, followed by its live figure if it ends by displaying one."""
    figure_cells = convert_figure(cell, page) if get_declaration(cell, "figure") else []
    return [*convert_definition_source(cell, page), *figure_cells]


def convert_filmstrip(cell: NotebookNode, page: PageContext) -> list[NotebookNode]:
    """Return the filmstrip of the last figure above `cell`, which must be one_step."""
    figure_cells = [other for other in page.list_preceding_cells(cell) if get_declaration(other, "figure")]
    session = open_figure_session(figure_cells[-1]) if figure_cells else None
    if not (session and isinstance(session.result, one_step.Result)):
        raise ValueError("A filmstrip must follow a one_step figure that shows an update. Tag it `drawing`.")
    images = []
    for panel in (scene := one_step.draw_filmstrip(session.result)).panels:
        panel_scene = Scene(size=(3, scene.size[1]), sentence=panel.frame.title)
        panel_copy = panel_scene.panel((0.12, 0.1, 2.76, 2.76))
        panel_copy.set_frame(panel.frame)
        panel_copy.marks = panel.marks
        images.append(svg.render_image_tag(panel_scene, themed=False))
    attributes = 'class="pl-filmstrip pl-wide" role="group" aria-label="The four phases of the update"'
    return [create_html_cell(f"<div {attributes}>{''.join(images)}</div>")]


def render_hero_figure(project_directory: Path) -> str:
    """Return the front page's figure, with the frames that it plays before Python has loaded."""
    session = FigureSession(hero.FIGURE)
    animation = record_animation(session, MAX_HERO_FRAMES, has_hints=True)
    return _render_live_figure(session, {"name": "hero"}, "hero", project_directory, animation=animation)


def write_embed_page(site_directory: Path) -> None:
    """Write embed.html, whose script fetches one figure from the page that its URL names."""
    (site_directory / "embed.html").write_text(EMBED_PAGE, encoding="utf-8")


def _assign_id(figure_name: str, page: PageContext) -> str:
    """Return the element id of the next figure called `figure_name` on `page`."""
    page.figure_counts[figure_name] += 1
    return f"{figure_name}-{page.figure_counts[figure_name]}"


def _render_rule_figure(cell: NotebookNode, page: PageContext) -> str:
    """Return the figure that the answer to the last exercise above `cell` drives."""
    if not (exercises := list_exercises(page.list_preceding_cells(cell))):
        raise ValueError(
            "explore_rule must follow the exercise that defines its rule. Tag it `notebook-only`."
        )
    origin: Origin = {"exercise": exercises[-1].name}
    session = FigureSession(
        load_figure(origin, list_page_cells(page)), **get_declaration(cell, "figure")["state"]
    )
    page.figure_counts["your-rule"] += 1
    element_id = "your-rule" if (count := page.figure_counts["your-rule"]) == 1 else f"your-rule-{count}"
    state = session.state | {"step": LAST_STEP}  # the stub's run has no steps, but the reader's has
    return _render_live_figure(session, origin, element_id, page.project_directory, state=state)


def _render_live_figure(
    session: FigureSession, origin: Origin, element_id: str, project_directory: Path, **extra_config: object
) -> str:
    """Return a static picture of `session`, and the configuration that makes it live."""
    picture = render_scene(session.scene, project_directory)
    config = render_json_script(dict(build_config(session, origin) or {}) | extra_config)
    classes = "pl-explorer pl-page" + (" pl-opening-figure" if element_id == "hero" else "")
    content = f'{picture}<p aria-hidden="true">{escape_text(session.sentence)}</p>{config}'
    return f'<div class="{classes}" id="{escape_text(element_id)}" data-prevent-swipe>{content}</div>'


def _render_stored_figure(cell: NotebookNode, project_directory: Path) -> str:
    """Return the stored picture of a figure whose data or model the notebook does not store."""
    [data] = [output.data for output in cell.outputs if "image/png" in output.get("data", {})]
    picture = render_picture(b64decode(data["image/png"]), data["text/plain"], project_directory)
    return f"{picture}<p><em>This figure is live in the notebook, but not on this page.</em></p>"
