# `make site` copies this directory, adds a page for each notebook, and renders it. tools/layout.py completes the pages.
project:
  output-dir: _site
  lib-dir: site_libs
  render: ["*.qmd", "*.ipynb", "!notebooks/"]
  resources: [icon.svg, install, live.css, live.js, notebooks, pictures, runtime]

lang: en-GB
