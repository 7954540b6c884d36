#set page(width: auto, height: auto, margin: 0pt, fill: white)
#set text(font: "DejaVu Sans")
#image(bytes(sys.inputs.svg), format: "svg")
