"""Reading a PDF back, with a library that had no part in writing it."""

import unicodedata

import pypdfium2


def pages(document):
    """Each page's text on one line. Maths italics become ordinary letters."""
    texts = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(document)]
    # pdfium marks a hyphen at the end of a line with U+FFFE.
    return [" ".join(unicodedata.normalize("NFKC", text).replace("\ufffe", "-").split()) for text in texts]


def text_of(document):
    return " ".join(pages(document))


def outside_margins(document, margin=25):
    """The numbers of the pages with text closer than `margin` points to an edge, or beyond it."""
    found = []
    for number, page in enumerate(pypdfium2.PdfDocument(document), 1):
        (width, height), text = page.get_size(), page.get_textpage()
        boxes = [text.get_rect(at) for at in range(text.count_rects())]
        if any(min(left, bottom, width - right, height - top) < margin for left, bottom, right, top in boxes):
            found.append(number)
    return found
