#let accent = rgb("#006aa6")
#let muted = rgb("#586174")
#let border = rgb("#d5d9e0")

#set text(size: 10.5pt)
#set par(justify: true)
#set page(numbering: "1", footer: context {
  let chapters = query(heading.where(level: 1)).filter(chapter => chapter.location().page() <= here().page())
  if chapters.len() > 0 { text(9pt, fill: muted)[#chapters.last().body #h(1fr) #counter(page).display()] }
})
#show heading: set par(justify: false)
#show heading.where(level: 1): set text(22pt)
#show heading.where(level: 1): it => pagebreak(weak: true) + block(below: 0.7em, it)
#show heading.where(level: 2): set text(13pt, fill: accent)
#show heading.where(level: 2): set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 3): set block(above: 1.4em, below: 0.7em)
#show figure.caption: set text(size: 9pt, fill: muted)
#show table: set par(justify: false)
#show table: set text(9.5pt)
#set table(inset: (x: 6pt, y: 4.5pt), stroke: (_, row) => (bottom: if row == 0 { 0.6pt } else { 0.3pt + border }))
// Quarto puts a cell's image in a box of its own width.
#show box: it => if it.at("body", default: none) != none and it.body.func() == image { align(center, it.body) } else { it }
#show image.where(width: auto): it => box(width: 100%, align(center, scale(75%, reflow: true, it)))

// Code has a background, and its output has a left border. A line of 100 characters fits.
#show raw.where(block: true): set text(size: 7.3pt)
#show raw.where(block: true): set par(justify: false)
#show raw.where(block: true): set block(fill: rgb("#f3f5f7"), breakable: false)
#show raw.where(block: true, lang: none): set block(
  fill: none, stroke: (left: 1.5pt + border), inset: (x: 8pt, y: 3pt), radius: 0pt,
)

// Each entry in the table of contents is followed by its chapter's question.
#show outline.entry: entry => {
  strong(entry)
  context {
    let question = query(selector(<question>).after(entry.element.location())).first().value
    block(above: 0.5em, below: 0.95em, inset: (left: 1em), text(style: "italic", fill: muted, question))
  }
}

// tools/handout.py calls these functions.
#let cover(title, description, has-answers) = {
  set par(justify: false)
  v(1.2cm)
  block(below: 0.9cm, text(34pt, weight: "bold", title))
  block(width: 88%, text(13pt, fill: muted, description))
  block(above: 0.8cm, below: 0.6cm, line(length: 100%, stroke: 1.5pt + accent))
  [On the website and in the notebooks, the figures are interactive and your answers are checked. ]
  if has-answers [The answers to the predictions and exercises are in the appendix. ]
  [In the code, `pl` is `perceptron_lib` and `np` is NumPy.]
  v(0.5cm)
  outline(title: none, depth: 1)
}
#let question(body) = [#metadata(body) <question> #block(below: 1.6em, text(13pt, style: "italic", fill: muted, body))]
#let options(body) = block(breakable: false, { set list(marker: none); body })
#let aside(body) = block(width: 100%, stroke: (left: 1.5pt + accent), inset: (left: 8pt, y: 3pt), body)
#let prediction(body) = block(width: 100%, fill: rgb("#eef6fb"), inset: 9pt, radius: 3pt, breakable: false, body)

// A question and its answer each give the other's page number.
#let link-page(prefix, target) = context link(
  label(target), text(9pt, fill: muted, weight: "regular")[#prefix #counter(page).at(label(target)).first()],
)
#let answer-link(key) = block(above: 0.6em, width: 100%, align(right)[
  #metadata(key) #label("question-" + key) #link-page("Answer on page", "answer-" + key)
])
#let answer-title(key, title) = block(above: 1.4em, below: 0.7em, sticky: true)[
  #metadata(key) #label("answer-" + key) #strong(title) #h(1fr) #link-page("Question on page", "question-" + key)
]
