// How every PDF looks. This file is plain Typst, not a Jinja template. Lengths are in em, so that large print scales.

#let grey = luma(90)
#let faint = luma(170)
#let accent-colour = rgb("#17406b")
// Letters join only within one font, so every Arabic-script letter comes from the one that has Urdu's and Pashto's too.
// So must the joiners. Typst shapes all text in the first font before it tries the next, so the usual one comes first.
#let typefaces = (
  (name: "Libertinus Serif", covers: regex("[^\u{200c}\u{200d}]")),
  (name: "Amiri", covers: regex("[\u{600}-\u{6ff}\u{750}-\u{77f}\u{8a0}-\u{8ff}\u{200c}\u{200d}]")),
)
#let hanging = 2.4em // for a part's label
#let margin = 2.3em // for its marks

#let note(body) = text(size: 0.88em, fill: grey, body)
#let tag(body) = text(weight: "bold", fill: accent-colour, body)
#let label-line(body) = block(sticky: true, above: 1.1em, below: 0.65em, tag(body))
#let aside(body) = block(inset: (left: 1em), body)
#let rule = line(length: 100%, stroke: 0.5pt + faint)

// Typst reuses a layout from an earlier document only under the very same styles. So the title is set in a scope of
// its own, and each page looks its foot up: otherwise every student's paper would be laid out from scratch.
#let foot = context for entry in query(<foot>) {
  let (first, last) = entry.value
  place(left, first)
  place(center, "Page " + str(here().page()) + " of " + str(counter(page).final().first()))
  place(right, last)
}

#let starts-from-the-right = regex("^\\P{L}*[\\p{Hebrew}\\p{Arabic}]")

// `left` and `right` go at the foot of every page, either side of "Page x of y".
#let setup(title: "", size: "a4", large: false, left: "", right: "", columns: 1, body) = {
  set text(font: typefaces, size: if large { 18pt } else { 11pt }, lang: "en", region: "gb")
  set page(
    paper: if size == "letter" { "us-letter" } else { "a4" },
    margin: if large { (x: 15mm, top: 16mm, bottom: 24mm) } else { (x: 20mm, top: 17mm, bottom: 20mm) },
    columns: columns,
    footer: text(size: if large { 13pt } else { 9pt }, fill: grey, foot),
  )
  let brief(words) = if words.clusters().len() > 40 { words.clusters().slice(0, 39).join() + "…" } else { words }
  [#set document(title: title, date: none);#metadata((brief(left), brief(right)))<foot>]
  set par(leading: 0.6em, spacing: 0.95em, linebreaks: "simple")
  // Bold maths would read as vectors. Set this way, a formula keeps its own weight within bold text.
  set strong(delta: 0)
  show strong: set text(weight: "bold")
  set math.mat(column-gap: 0.9em, row-gap: 0.3em)
  show heading.where(level: 1): set text(size: if large { 23pt } else { 20pt })
  show heading.where(level: 2): set text(size: if large { 20pt } else { 13pt })
  show heading: set text(fill: accent-colour)
  show heading: it => if it.body.at("text", default: "").contains(starts-from-the-right) {
    set text(dir: rtl)
    block(width: 100%, it)
  } else { it }
  body
}

// ---- What converted Markdown and maths call

// An equation that is too wide shrinks a little, or else runs over several lines if it can.
#let shown(ems, equation) = if ems < 18 { equation } else {
  layout(size => {
    if (ems * 1em).to-absolute() < size.width { return equation }
    let wide = measure(equation).width
    if wide <= size.width { return equation }
    let pieces = equation.body.at("children", default: (equation.body,))
    let unbreakable = linebreak() in pieces or pieces.any(piece => measure($ piece $).width > size.width)
    if unbreakable or wide < 1.1 * size.width {
      return align(center, scale(size.width / wide * 100%, reflow: true, box(width: wide, equation)))
    }
    let flowing = par(leading: 0.9em, math.equation(math.display(equation.body)))
    block(width: 100%, align(center, flowing))
  })
}

#let ruled(sides, rows, widths: auto, heights: auto) = block(breakable: rows.len() > 14, table(
  columns: if widths == auto { sides.len() } else { widths },
  rows: heights,
  align: sides,
  inset: (x: 0.6em, y: 0.33em),
  stroke: none,
  table.hline(stroke: 0.8pt),
  table.header(..rows.first()),
  table.hline(stroke: 0.4pt),
  ..rows.slice(1).flatten(),
  table.hline(stroke: 0.8pt),
))

#let pick(items, positions) = positions.map(at => items.at(at))

// Columns that do not fit side by side go into further tables, each repeating the first column. `build` gets the
// positions of the columns to show.
#let in-bands(widths, room, build) = {
  let bands = ((0,),)
  for column in range(1, widths.len()) {
    let fits = pick(widths, bands.last()).sum() + widths.at(column) <= room
    if fits or bands.last().len() == 1 { bands.last().push(column) } else { bands.push((0, column)) }
  }
  bands.map(build).join()
}

// A cell that is a string is a bare number, whose size is known. Left to itself, Typst would measure each one twice.
// Loops are used because Typst records every call of a function, which would cost more than the cell's layout.
#let data-table(sides, rows, at: center) = layout(size => {
  let em = 1em.to-absolute()
  let (widths, heights) = ((0pt,) * sides.len(), ())
  for row in rows {
    let height = 1.32em
    for (column, cell) in row.enumerate() {
      let width = if type(cell) == str { cell.codepoints().len() * 0.48 * em } else {
        height = auto
        measure(cell).width
      }
      if width > widths.at(column) { widths.at(column) = width }
    }
    heights.push(height)
  }
  let widths = for width in widths { (width + 1.25 * em,) }
  let build(sides, rows, widths) = ruled(sides, rows, widths: if widths.sum() <= size.width { widths } else { auto }, heights: heights)
  // Words can wrap, but numbers cannot.
  let wraps = widths.sum() <= size.width or widths.map(each => calc.min(each, 7 * em)).sum() <= size.width
  block(width: 100%, align(at, if wraps { build(sides, rows, widths) } else {
    in-bands(widths, size.width, chosen => build(pick(sides, chosen), rows.map(row => pick(row, chosen)), pick(widths, chosen)))
  }))
})

#let svg-width = regex("width=\"([0-9.]+)")

// Each is (svg, alt). As many stand side by side as can without shrinking much.
#let plots(..figures) = layout(size => {
  let natural((svg, _)) = float(svg.match(svg-width).captures.first()) * 1em.to-absolute() / 11.5
  let figures = figures.pos()
  let across = calc.clamp(calc.floor(size.width / (0.72 * calc.max(..figures.map(natural)))), 1, figures.len())
  if across == 3 and figures.len() == 4 { across = 2 }
  for row in figures.chunks(across) {
    block(width: 100%, breakable: false, align(center, stack(dir: ltr, ..row.map(each => image(
      bytes(each.first()), format: "svg", alt: each.last(), width: calc.min(natural(each), size.width / across),
    )))))
  }
})

#let converted = (
  label-line: label-line, aside: aside, rule: rule, shown: shown, data-table: data-table, plots: plots,
  words: body => math.class("normal", body),
  ord: body => math.class("normal", body),
  gap: ems => h(ems * 1em),
  stacked: (top, bottom) => math.vec(delim: none, top, bottom),
  caption: body => block(sticky: true, body), // a bold line names what follows it
  phantom: hide,
  tall: equation => text(top-edge: "bounds", bottom-edge: "bounds", equation), // so that lines part to make room
  code: words => if words.len() < 30 { box(raw(words)) } else { raw(words) }, // a break in a file name would mislead
  boxed: body => box(stroke: 0.5pt, inset: 0.3em, baseline: 0.3em, math.equation(body)),
)
#let prose(markup) = eval(markup, mode: "markup", scope: converted)

// ---- Questions

#let question-head(title, marks) = block(
  sticky: true, width: 100%, above: 1.9em, below: 0.9em, inset: (bottom: 0.45em), stroke: (bottom: 0.6pt + accent-colour),
  grid(columns: (1fr, auto), column-gutter: 1em, align: bottom, heading(level: 2, title), marks),
)
// A run of sticky blocks moves to the next page together, unless it is at the top of one already.
#let stem(body, sticky: false) = block(sticky: sticky, width: 100%, body)

#let part(label, marks, prompt, body, together: false) = block(
  breakable: not together, width: 100%, above: 1.4em, inset: (left: hanging, right: margin),
  {
    block(sticky: true, width: 100%, below: 0.7em, {
      place(dx: -2 * hanging, box(width: 2 * hanging - 0.55em, align(right, strong(label))))
      place(right, dx: margin, "[" + marks + "]")
      prompt
    })
    body
  },
)

#let facts(..pairs) = grid(
  columns: (auto, 1fr), column-gutter: 1.2em, row-gutter: 0.75em,
  ..pairs.pos().map(((name, value)) => (text(fill: grey, name), value)).flatten(),
)
#let facts-row(..pairs) = par(pairs.pos().map(((name, value)) => box(text(fill: grey, name) + " " + value)).join(h(1.3em, weak: true) + " "))
// Isolated, so that a right-to-left name keeps its own order and leaves its neighbours alone.
#let as-written(words) = "\u{2068}" + words + "\u{2069}"

#let worked(body) = block(width: 100%, inset: (left: 0.8em, y: 0.2em), stroke: (left: 1.5pt + accent-colour.lighten(55%)), body)

// ---- Options and tables of answers. The places to write in are in areas.typ.

#let option(mark, label, body, sticky: false) = block(
  width: 100%, spacing: 0.8em, breakable: false, sticky: sticky, inset: (left: if mark == none { 1.5em } else { 3em }),
  {
    if mark != none { place(dx: -3em, dy: -0.15em, mark) }
    place(dx: -1.5em, strong(label))
    body
  },
)
#let option-row(mark, labels) = block(sticky: mark == none, par(leading: 0.9em, labels.map(label => box(
  inset: (right: 1.4em), if mark == none { label } else { mark + h(0.45em) + label },
)).join(" ")))

// `cells` is row by row.
#let answer-grid(corner, columns, rows, cells: none) = data-table(
  (left,) + (right,) * columns.len(), ((corner, ..columns),) + rows.zip(cells.chunks(columns.len())).map(array.flatten), at: left,
)

#let blank-line = box(width: 100%, height: 1.7em, stroke: (bottom: 0.6pt))
#let marks-grid(rows, total) = table(
  columns: (auto, 1fr, auto, 5em), align: (right, left, right, center), inset: (x: 0.6em, y: 0.5em), stroke: 0.5pt + grey,
  table.header([], strong("Question"), strong("Marks"), strong("Awarded")),
  ..rows.map(row => (..row, [])).flatten(),
  [], strong("Total"), strong(total), [],
)

#let blank-page = {
  colbreak()
  place(center + horizon, text(fill: grey, "This page is intentionally blank."))
}

// ---- For staff

#let key-head(title, marks) = block(
  sticky: true, width: 100%, above: 1.1em, below: 0.6em, inset: (bottom: 0.3em), stroke: (bottom: 0.4pt + accent-colour),
  tag(title) + h(1fr) + marks,
)
#let key-part(letter, marks, body) = block(width: 100%, spacing: 0.8em, inset: (left: hanging, right: margin), {
  place(dx: -hanging, "(" + letter + ")")
  place(right, dx: margin, "[" + marks + "]")
  set par(spacing: 0.6em)
  body
})
#let summary(rows) = ruled((left,) + (right,) * (rows.first().len() - 1), rows)
#let banner(words) = block(sticky: true, width: 100%, above: 2em, below: -1em, inset: 0.5em, fill: luma(235), strong(words))
