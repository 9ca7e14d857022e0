"""Render the projected view as HTML. It is given only counts and the catalogue, so it cannot show a name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from ..._utils.text import format_count
from ...drawing import svg
from ...explore.session import FigureSession
from ...explore.settings import format_call, get_default_settings
from ...figures import FIGURES
from ..feedback.misconceptions import OPTION_PREFIX
from .catalogue import Catalogue, FigureEntry, Question
from .counts import ClassCounts, MisconceptionCount, QuestionCount
from .style import DOCUMENT_STYLE, VIEW_STYLE

MAX_CARD_COUNT = 10  # further misconceptions are folded, and have no picture
MAX_CODE_LENGTH = 80  # a longer call lists data points, which nobody would copy from a screen
MAX_SOURCE_COUNT = 3  # of questions listed under a misconception
DISCLAIMER = (
    "These results are self-reported. They are for teaching, not for marks: for marks, use a question bank."
)
NOTEBOOK_PREDICTIONS = (
    "A notebook does not record predictions. "
    "So students who handed in only notebooks are left out here, and do not count as untried or wrong."
)
FIRST_UNKNOWN = (
    "“+ 2?” means that two more students were right, but their files do not show their first attempt. "
    "They count as right in the end."
)


class Picture(NamedTuple):
    """A still of a live figure. `code` opens it in a notebook, or is "" if that needs the lesson."""

    url: str
    caption: str
    code: str


def draw_pictures(counts: ClassCounts, catalogue: Catalogue) -> dict[str, Picture]:
    """Return the pictures for the commonest misconceptions in `counts`, by figure."""
    keys = {count.figure for count in counts.misconceptions[:MAX_CARD_COUNT] if count.figure}
    return {key: _draw_picture(catalogue["figures"][key]) for key in keys}


def _draw_picture(figure: FigureEntry) -> Picture:
    """Draw `figure`. A lesson opens some at step 0 to hide a prediction's answer, so those get their last."""
    if "png" in figure:
        return Picture(f"data:image/png;base64,{figure['png']}", figure["caption"], "")
    state = {name: value for name, value in figure["state"].items() if (name, value) != ("step", 0)}
    session = FigureSession(FIGURES[figure["name"]], **state)
    defaults = get_default_settings(session.spec) | {"step": session.last_step}
    changes = {name: value for name, value in session.state.items() if value != defaults.get(name)}
    code = format_call(session.spec.call, (), changes)
    url = svg.render_data_url(session.scene, themed=False)
    return Picture(url, session.sentence, code if len(code) <= MAX_CODE_LENGTH else "")


def render_document(view: str) -> str:
    """Return a self-contained page around the fragment `view`."""
    return (
        '<!DOCTYPE html>\n<html lang="en-GB">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>Class report</title>\n<style>{DOCUMENT_STYLE}</style>\n</head>\n"
        f"<body>\n<main>{view}</main>\n</body>\n</html>\n"
    )


def render_view(
    counts: ClassCounts,
    catalogue: Catalogue,
    pictures: Mapping[str, Picture],
    site_url: str | None,
    level: int,
) -> str:
    """Return the view of `counts`. Its top heading has `level`, and its links start with `site_url`."""
    questions = catalogue["questions"]
    sections = {
        "The commonest misconceptions": _render_misconceptions(
            counts, catalogue, pictures, site_url, level + 2
        ),
        "Exercises": _render_questions(counts.exercises, "exercise", questions, counts.student_count),
        "Predictions": _render_questions(counts.predictions, "prediction", questions, counts.student_count),
        "Practice": _render_practice(counts, questions),
    }
    title = format_count(counts.student_count, "student")
    body = "".join(
        f"<h{level + 1}>{heading}</h{level + 1}>{html}" for heading, html in sections.items() if html
    )
    # The *_ignore classes stop MathJax from typesetting dollar signs.
    return (
        f'<div class="pl-report tex2jax_ignore mathjax_ignore"><style>{VIEW_STYLE}</style>'
        f'<h{level} class="pl-report-title">Class report: {title}</h{level}>'
        f"{_render_note(DISCLAIMER)}{body}</div>"
    )


def _render_note(text: str) -> str:
    return f'<p class="pl-report-note">{escape(text)}</p>'


def _render_bar(parts: Iterable[tuple[str, int]], total: int) -> str:
    """Return a stacked bar of the (class, count) `parts` of `total`. It repeats the numbers beside it."""
    spans = "".join(
        f'<span class="{name}" style="width:{count / total:.1%}"></span>' for name, count in parts if count
    )
    return f'<div class="pl-report-bar" aria-hidden="true">{spans}</div>'


def _render_misconceptions(
    counts: ClassCounts,
    catalogue: Catalogue,
    pictures: Mapping[str, Picture],
    site_url: str | None,
    level: int,
) -> str:
    if not counts.misconceptions:
        return "<p>No answer showed a misconception that the course can name.</p>"
    cards = []
    for index, count in enumerate(counts.misconceptions):
        picture = pictures.get(count.figure) if index < MAX_CARD_COUNT else None
        text = _render_explanation(count, counts.student_count, catalogue["questions"], level)
        figure = (
            _render_figure(count.figure, catalogue["figures"][count.figure], picture, site_url)
            if count.figure
            else ""
        )
        cards.append(f"<li><div>{text}</div>{figure}</li>")
    html = f'<ol class="pl-report-cards">{"".join(cards[:MAX_CARD_COUNT])}</ol>'
    if rest := cards[MAX_CARD_COUNT:]:
        html += f"<details><summary>{format_count(len(rest), 'rarer misconception')}</summary>"
        html += f'<ol class="pl-report-cards" start="{MAX_CARD_COUNT + 1}">{"".join(rest)}</ol></details>'
    return html


def _render_explanation(
    count: MisconceptionCount, class_size: int, questions: Mapping[str, Question], level: int
) -> str:
    resolved_count = count.student_count - count.unresolved_count
    bar = _render_bar(
        [("pl-report-wrong", count.unresolved_count), ("pl-report-later", resolved_count)], class_size
    )
    sources = [
        escape(f"{number:,} in {_name_question(subject, questions[subject])}")
        for subject, number in count.subject_counts.items()
    ]
    if more_count := len(sources[MAX_SOURCE_COUNT:]):
        sources[MAX_SOURCE_COUNT:] = [f"and {format_count(more_count, 'other question')}"]
    texts = "".join(f"<p>{escape(text)}</p>" for text in count.explanations)
    if len(count.explanations) > 1 and not count.name.startswith(OPTION_PREFIX):
        texts = _render_note("They were told one of these:") + texts
    total = format_count(class_size, "student")
    return (
        f'<p class="pl-report-count"><b>{count.student_count:,}</b> of {total}</p>'
        f"<h{level}>{escape(count.title)}</h{level}>{bar}"
        f"{_render_note(f'{count.unresolved_count:,} not yet right, {resolved_count:,} right in the end')}"
        f'{texts}<p class="pl-report-note">{" · ".join(sources)}</p>'
    )


def _name_question(subject: str, question: Question) -> str:
    """Return the title of `question`, with its id if it is an exercise."""
    kind, _, name = subject.partition(":")
    return (
        name
        if name == question["title"]
        else f"“{question['title']}” ({name if kind == 'exercise' else kind})"
    )


def _render_figure(key: str, figure: FigureEntry, picture: Picture | None, site_url: str | None) -> str:
    """Return `picture`, and a link to the live `figure`: on the website, or else in its lesson's notebook."""
    page, _, element_id = key.partition("#")
    url = f"{site_url}{quote(page)}.html#{element_id}" if site_url else f"{quote(page)}.ipynb"
    label = escape(": ".join(dict.fromkeys([figure["lesson"], figure["section"]])))
    caption = f'Reteach it with the live figure in <a href="{escape(url)}" target="_blank">{label}</a>'
    if picture and picture.code and not site_url:
        caption += f", or run <code>{escape(picture.code)}</code>"
    image = f'<img src="{escape(picture.url)}" alt="{escape(picture.caption)}">' if picture else ""
    return f"<figure>{image}<figcaption>{caption}.</figcaption></figure>"


def _render_table(headers: Sequence[str], bodies: Iterable[str]) -> str:
    header_cells = "".join(f'<th scope="col">{header}</th>' for header in headers)
    groups = "".join(f"<tbody>{body}</tbody>" for body in bodies)
    return f"<table><thead><tr>{header_cells}</tr></thead>{groups}</table>"


def _render_row(label: str, cells: Iterable[str]) -> str:
    return f'<tr><th scope="row">{label}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'


def _render_questions(
    counts: Mapping[str, QuestionCount], kind: str, questions: Mapping[str, Question], class_size: int
) -> str:
    """Return the table of the exercises or predictions in `counts`, without the lessons that nobody tried."""
    bodies, omitted_count, shown_counts = [], 0, []
    for group, group_names in groupby(counts, lambda name: questions[f"{kind}:{name}"]["group"]):
        names = list(group_names)
        if not any(counts[name].tried for name in names):
            omitted_count += 1
            continue
        rows = "".join(_render_question(counts[name], questions[f"{kind}:{name}"]) for name in names)
        bodies.append(f'<tr><th scope="rowgroup" colspan="4">{escape(group)}</th></tr>{rows}')
        shown_counts += [counts[name] for name in names]
    if not counts:
        return ""
    notes = list(_list_notes(kind, shown_counts, omitted_count, class_size))
    headers = [kind.capitalize(), "Tried", "Right at first", "Right in the end"]
    table = _render_key(shown_counts) + _render_table(headers, bodies) if bodies else ""
    return table + "".join(map(_render_note, notes))


def _list_notes(
    kind: str, counts: Sequence[QuestionCount], omitted_count: int, class_size: int
) -> Iterator[str]:
    """Yield what a reader must know about the table of `counts`, which omits `omitted_count` lessons."""
    if not counts:
        yield f"No file records an attempt at any {kind}."
    elif omitted_count:
        yield f"No file records an attempt in the other {format_count(omitted_count, 'lesson')}."
    if kind == "prediction" and (not counts or any(count.recorded < class_size for count in counts)):
        yield NOTEBOOK_PREDICTIONS
    elif any(count.recorded < class_size for count in counts):
        yield (
            "“Tried” is out of the students whose files show whether they did. "
            "The others handed in no notebook for that lesson, or one with no stored result."
        )
    if any(count.first_unknown for count in counts):
        yield FIRST_UNKNOWN


def _render_key(counts: Sequence[QuestionCount]) -> str:
    labels = {
        "first": "right at first",
        "later": "right later",
        "wrong": "not yet right",
        "untried": "not tried",
    }
    if any(count.first_unknown for count in counts):
        labels["unknown"] = "right, first attempt unknown"
    items = "".join(f'<span><i class="pl-report-{name}"></i>{label}</span>' for name, label in labels.items())
    return f'<p class="pl-report-key" aria-hidden="true">{items}</p>'


def _render_question(count: QuestionCount, question: Question) -> str:
    label = escape(question["title"])
    if not count.recorded:
        return _render_row(label, ["not recorded", "–", "–"])
    parts = {
        "pl-report-first": count.right_at_first,
        "pl-report-unknown": count.first_unknown,
        "pl-report-later": count.right_in_the_end - count.right_at_first - count.first_unknown,
        "pl-report-wrong": count.tried - count.right_in_the_end,
    }
    label += _render_bar(parts.items(), count.recorded)
    for letter, number in list(count.first_choices.items())[:1]:
        label += _render_note(f"Commonest wrong first choice ({number:,}): {question['options'][letter]}")
    unknown = f" <small>+&nbsp;{count.first_unknown:,}?</small>" if count.first_unknown else ""
    tried = f"{count.tried:,} <small>of&nbsp;{count.recorded:,}</small>"
    return _render_row(label, [tried, f"{count.right_at_first:,}{unknown}", f"{count.right_in_the_end:,}"])


def _render_practice(counts: ClassCounts, questions: Mapping[str, Question]) -> str:
    rows = "".join(
        _render_row(escape(questions[f"practice:{name}"]["title"]), (f"{number:,}" for number in count))
        for name, count in counts.practice.items()
    )
    has_practice = any(count.question_count for count in counts.practice.values())
    return _render_table(["Topic", "Students", "Questions", "Right"], [rows]) if has_practice else ""
