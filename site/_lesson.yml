# Only the content: no theme, script or navigation of Quarto's.
tbl-colwidths: false
filters: [{ path: _math.lua, at: post-render }]
format:
  html:
    minimal: true
    template: _templates/content.html
    code-summary: Code for the figure
    code-copy: false
    html-table-processing: none
