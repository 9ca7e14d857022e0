# The template partial replaces Quarto's title block. tools/handout.py writes the cover.
tbl-colwidths: false
format:
  typst:
    papersize: a4
    margin: { x: 2.4cm, y: 2.4cm }
    syntax-highlighting: idiomatic
    template-partials: [_templates/typst-show.typ]
    include-before-body: _handout.typ
