// The places that students write in, and what a scanner needs to find them. This file is plain Typst, not a Jinja template.
// Each area reports where it landed, so any arrangement of them can be scanned. Never print anything inside one.
#import "style.typ": blank-page, faint, foot, grey, in-bands, margin, note, pick

#let gap = 0.55em // between areas, so that ink in one is not taken for its neighbour's
#let cell-height = 2.6em
#let cell-width = 6.6em
#let number-width = 11em
#let line-height = 7mm // of working

// ---- Areas

// Placed, so that no alignment around the area can move it.
#let report(size, about) = place(top + left, [#metadata(about + (width: size.width.pt(), height: size.height.pt()))<area>])
#let area(width, height, stroke, ..about) = block(
  width: width, height: height, stroke: stroke, breakable: false, spacing: 0pt,
  layout(size => block(width: 100%, height: 100%, report(size, about.named()))),
)
#let write-box(name, width, height: cell-height, entry: none) = area(
  width, height, 0.7pt + grey, kind: "write", box: name, entry: entry,
)
#let tick-box(name, option) = box(baseline: 0.17em, area(1em, 1em, 0.7pt + grey, kind: "tick", box: name, option: option))
#let identity-box(name, width: 100%) = area(width, 26pt, 0.7pt + grey, kind: "identity", box: name)
#let working(part, height) = block(width: 100%, breakable: false, spacing: 0pt, {
  place(pad(0.35em, text(size: 0.75em, fill: grey, "Working")))
  area(100%, height, 0.4pt + faint, kind: "working", box: part)
})

// A ruled box. One that is too tall to be sure of a page comes in several pieces.
#let writing-lines(name, lines) = for piece in range(lines).chunks(calc.ceil(lines / calc.ceil(lines / 10))) {
  let spacing = 1.2em + 10pt
  block(width: 100%, breakable: false, spacing: gap, {
    for at in range(1, piece.len()) { place(dy: at * spacing, pad(x: 0.5em, line(length: 100%, stroke: 0.3pt + faint))) }
    write-box(name, 100%, height: piece.len() * spacing + 0.3em)
  })
}

// ---- Groups of areas. Each takes the width that it may use, and gives content that is no wider than it need be.

#let one-box(name, width) = room => write-box(name, calc.min(width.to-absolute(), room))

#let fitted(count, room) = calc.min(cell-width.to-absolute(), (room + gap.to-absolute()) / count - gap.to-absolute() - 0.01pt)
#let narrowest = 62pt

// A vector's entries run on to further lines. A matrix keeps its shape.
#let entry-cells(name, shape) = room => {
  let across = shape.last()
  if shape.len() == 1 {
    let most = calc.floor(room / (calc.max(narrowest, 5em.to-absolute()) + gap.to-absolute()))
    across = calc.ceil(across / calc.ceil(across / most))
  }
  let width = fitted(across, room)
  let caption(at) = if shape.len() == 1 and across < shape.last() { block(below: 0.3em, note(str(at))) }
  grid(
    columns: (width,) * across, gutter: gap,
    ..range(1, shape.product() + 1).map(at => caption(at) + write-box(name, width, entry: at)),
  )
}

#let table-cells(corner, columns, rows, names) = room => {
  let between = gap.to-absolute()
  let first = calc.min(calc.max(..(corner, ..rows).map(each => measure(each).width)) + 0.1pt, 0.4 * room)
  let each = if columns.len() == 1 { 8em.to-absolute() } else {
    calc.max(narrowest, 5em.to-absolute(), fitted(columns.len(), room - first - between))
  }
  let boxes = names.map(name => write-box(name, each)).chunks(columns.len())
  let lines = ((corner, ..columns),) + rows.zip(boxes).map(array.flatten)
  let widths = (first,) + (each,) * columns.len()
  in-bands(widths.map(width => width + between), room + between, chosen => block(breakable: rows.len() > 8, grid(
    columns: pick(widths, chosen), gutter: gap,
    align: (x, y) => (if y == 0 { bottom } else { horizon }) + if x == 0 { right } else { center },
    grid.header(..pick(lines.first(), chosen)), ..lines.slice(1).map(line => pick(line, chosen)).flatten(),
  )))
}

// `options` has what each tick stands for when typed, and its caption.
#let tick-row(name, options, apart: 1.3em) = par(leading: 0.9em, options.map(((option, caption)) => box(
  tick-box(name, option) + h(0.5em) + caption,
)).join(h(apart, weak: true) + " "))

// Each item is (box, label, text). The options head columns of ticks; if those would crowd the items, they go beneath each.
#let tick-grid(items, options) = room => {
  let widths = options.map(option => calc.max(2.1em.to-absolute(), measure(strong(option)).width + 0.9em.to-absolute()))
  let described = items.any(item => item.last() != none)
  let lead((_, label, body)) = (strong(label + "."),) + if described { (body,) }
  if widths.sum() > (if described { 0.5 } else { 0.85 }) * room {
    for item in items {
      block(breakable: false, spacing: 1em, {
        block(below: 0.7em, lead(item).join(" "))
        tick-row(item.first(), options.zip(options))
      })
    }
  } else {
    let leading = if described { (1.5em, 1fr) } else { (1.5em,) }
    block(breakable: items.len() > 6, grid(
      columns: leading + widths, inset: (y: 0.38em),
      align: (x, _) => horizon + if x < leading.len() { left } else { center },
      stroke: (_, y) => if described and y > 0 { (top: 0.3pt + faint) },
      grid.header(..leading.map(_ => none), ..options.map(strong)),
      ..items.map(item => lead(item) + options.map(option => tick-box(item.first(), option))).flatten(),
    ))
  }
}

// ---- A part of a question

#let full-width(body) = block(width: 100%, inset: (right: -margin), above: 0.7em, body)

// Narrow boxes stand beside the working, and wide ones beneath it. `height` is the working's, and may be zero.
#let answer(part, words, height, boxes) = full-width(layout(size => {
  let em = 1em.to-absolute()
  let boxes = boxes(size.width)
  let (width, height: tall) = measure(boxes, width: size.width)
  let column = calc.max(width, number-width.to-absolute())
  let words = block(spacing: 0pt, par(leading: 0.45em, note(words)))
  if height > 0pt and column <= 0.46 * size.width {
    let side = stack(spacing: 0.6em, words, boxes)
    let height = calc.max(height, measure(side, width: column).height)
    return block(breakable: false, grid(columns: (1fr, column), column-gutter: em, align: bottom, working(part, height), side))
  }
  if height > 0pt { block(sticky: true, below: 0.7em, working(part, height)) }
  if width + 10 * em <= size.width {
    block(breakable: tall > 25 * em, above: 0.7em, grid(
      columns: (1fr, width + 0.01pt), column-gutter: em, align: left + horizon, words, boxes,
    ))
  } else {
    block(sticky: true, spacing: 0.7em, words)
    block(above: 0.7em, boxes)
  }
}))

// ---- The answer sheet

#let sheet-part(number, boxes) = room => box(baseline: (at: top, shift: 0pt), {
  let indent = 2.3em.to-absolute()
  grid(columns: (indent, auto), pad(top: 0.15em, strong(number)), boxes(room - indent))
})
// The parts follow one another along each line.
#let sheet-question(..parts) = block(width: 100%, above: 0.75em, inset: (top: 0.75em), stroke: (top: 0.4pt + faint), layout(
  size => par(leading: 1em, parts.pos().map(part => part(size.width)).join(h(1.8em, weak: true) + " ")),
))

// ---- Pages

// What follows this starts on a fresh sheet of paper, when both sides are printed on.
#let end-of-leaf = context if calc.odd(here().page()) { blank-page }

#let mark-size = 13pt
#let mark-inset = 24.5pt
#let code-size = 42pt
#let code-inset = (x: 50pt, y: 24.5pt)

#let corner(side, inset, body) = place(side, pad(x: inset.x, y: inset.y, body))
#let printed-at(kind, size, body) = block(width: size, height: size, {
  report((width: size, height: size), (kind: kind))
  body
})

// regquiz supplies codes.json: an SVG for each page, and the copy's number if the copies of this paper are numbered.
#let furniture(unnamed) = {
  place(top + left, layout(size => report(size, (kind: "page"))))
  for side in (top + left, top + right, bottom + right, bottom + left) {
    corner(side, (x: mark-inset, y: mark-inset), printed-at("mark", mark-size, square(size: mark-size, fill: black, stroke: none)))
  }
  context {
    let (pages, copy) = json("codes.json")
    let number = here().page()
    let code = if number <= pages.len() { image(bytes(pages.at(number - 1)), format: "svg", width: code-size) }
    // Twice, since a thumb or a stray line can spoil one.
    for side in (left, right) { corner(bottom + side, code-inset, printed-at("code", code-size, code)) }
    set text(fill: grey)
    corner(bottom, (x: code-inset.x + code-size + 14pt, y: code-inset.y), block(width: 100%, height: code-size, {
      if unnamed and number > 1 {
        place(top + center, dy: -3pt, grid(columns: 2, column-gutter: 6pt, align: horizon, "Student id", identity-box("id", width: 150pt)))
      }
      if copy > 0 { place(top + right, dy: 10pt, "Copy " + str(copy)) }
      place(bottom, block(width: 100%, height: 1.1em, foot))
    }))
  }
}

#let scannable(unnamed: false, large: false, body) = {
  set text(size: 0.955em) if not large
  set page(
    margin: (x: if large { 15mm } else { 17mm }, top: 15mm, bottom: 26.5mm),
    footer: none,
    background: text(size: if large { 12pt } else { 9pt }, furniture(unnamed)),
  )
  body
}
