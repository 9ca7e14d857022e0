"""The report's style sheets. The view takes the website's colours, or JupyterLab's, or else its own."""

VIEW_STYLE = """
.pl-report {
  --text: var(--pl-text, var(--jp-content-font-color1, #1d2433));
  --muted: var(--pl-muted, var(--jp-content-font-color1, #586174));
  --rule: var(--pl-border, var(--jp-border-color2, #dde1e8));
  --right: var(--pl-right, #00875f);
  --wrong: var(--pl-wrong, #d55e00);
  container-type: inline-size;
  width: 100%;
  color: var(--text);
  font-family: var(--pl-font-ui, system-ui, sans-serif);
  line-height: 1.4;
  overflow-wrap: break-word;
}
/* The type grows with the view, so that it can be read from the back of a hall. */
.pl-report.pl-report > * { font-size: clamp(16px, 1.9cqi, 34px); max-width: none }
.pl-report.pl-report :is(h1, h2, h3, h4) { font-family: inherit; line-height: 1.15; font-weight: 650 }
.pl-report.pl-report > :is(h2, h3) { font-size: clamp(21px, 2.8cqi, 50px); margin: 1.8em 0 0.5em }
.pl-report.pl-report > .pl-report-title { font-size: clamp(25px, 3.6cqi, 64px); margin: 0 0 0.3em }
.pl-report.pl-report p { margin: 0.5em 0; text-align: left }
.pl-report.pl-report .pl-report-note { color: var(--muted); font-weight: 400 }
.pl-report.pl-report :is(li, th) .pl-report-note { font-size: 0.85em; margin: 0.3em 0 }
.pl-report a { color: var(--pl-accent, var(--jp-content-link-color, #006aa6)); text-decoration: underline }
.pl-report code { overflow-wrap: anywhere }
.pl-report summary { padding: 0.5em 0; font-size: inherit; cursor: pointer }

.pl-report.pl-report .pl-report-cards { list-style: none; margin: 0; padding: 0 }
.pl-report.pl-report .pl-report-cards > li {
  display: grid; gap: 0.5em 1.5em; align-items: center; margin: 0; padding: 1em 0;
  grid-template-columns: minmax(0, 1fr); border-top: 1px solid var(--rule); break-inside: avoid;
}
@container (width > 760px) {
  .pl-report.pl-report .pl-report-cards > li:has(img) { grid-template-columns: minmax(0, 2fr) minmax(0, 3fr) }
}
.pl-report.pl-report li :is(h3, h4) { font-size: 1.45em; margin: 0 0 0.4em }
.pl-report.pl-report .pl-report-count { margin: 0 }
.pl-report-count b { color: var(--wrong); font-size: 2.8em; line-height: 1.1 }
.pl-report.pl-report figure { margin: 0 }
.pl-report.pl-report img { display: block; width: 100%; height: auto; margin: 0 0 0.4em; background: #fff }
.pl-report.pl-report figcaption { color: var(--muted); font: inherit; font-size: 0.85em; text-align: left }

.pl-report.pl-report table {
  display: table; width: 100%; margin: 0.5em 0; border-collapse: collapse; table-layout: auto;
  color: inherit; font-family: inherit; font-variant-numeric: tabular-nums;
}
.pl-report.pl-report tbody tr { background: none }
.pl-report.pl-report :is(th, td) {
  max-width: none; padding: 0.45em 0 0.45em 2cqi; border: 0; border-bottom: 1px solid var(--rule);
  font-size: inherit; text-align: right; vertical-align: top; white-space: normal;
}
.pl-report.pl-report th:first-child { width: 58%; padding-left: 0; text-align: left; overflow-wrap: anywhere }
.pl-report.pl-report thead th { color: var(--muted); font-size: 0.8em; vertical-align: bottom }
.pl-report.pl-report th[scope="row"] { font-weight: 400 }
.pl-report.pl-report th[scope="rowgroup"] { padding-top: 1.1em; font-weight: 650 }
.pl-report small { color: var(--muted); font-size: 0.8em }

.pl-report-bar { display: flex; gap: 2px; height: 0.55em; margin: 0.3em 0; background: var(--rule) }
.pl-report-key span { display: inline-block; margin-right: 1.2em; font-size: 0.8em }
.pl-report-key i { display: inline-block; width: 1.6em; height: 0.7em; margin-right: 0.4em }
.pl-report-bar, .pl-report-key { print-color-adjust: exact }
.pl-report-first { background: var(--right) }
.pl-report-later { background: repeating-linear-gradient(120deg, var(--right) 0 3px, var(--rule) 3px 6px) }
.pl-report-unknown { box-shadow: inset 0 0 0 2px var(--right) }
.pl-report-wrong { background: var(--wrong) }
.pl-report-untried { background: var(--rule) }
"""
DOCUMENT_STYLE = "body { max-width: 1800px; margin: 0 auto; padding: 3vw; background: #fff }"
