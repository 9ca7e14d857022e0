# Only the slides are kept. site/_templates/slides.html has the rest of the page, and reveal.js's settings.
filters: [{ path: _math.lua, at: post-render }]
format:
  revealjs:
    auto-stretch: false
    code-copy: false
    code-line-numbers: false
    html-table-processing: none
execute:
  echo: false
