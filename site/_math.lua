-- Output each formula as its TeX source, which tools/typesetting.py renders. Pandoc then adds no script for it.
function Math(formula)
  local mode = formula.mathtype == "DisplayMath" and "display" or "inline"
  local source = formula.text:gsub("&", "&amp;"):gsub("<", "&lt;")
  return pandoc.RawInline("html", '<span class="math ' .. mode .. '">' .. source .. "</span>")
end
