import html
import random
import re

from handwritten import Booklet, copier, layouts
from marking_desk import ESSAY, start, totals

import regquiz
from regquiz.store.folder import ExamFolder


def test_a_written_answer_is_marked_from_its_scan(root, tmp_path, marker):
    regquiz.print_pack(root / "quiz", workers=1)
    booklet = Booklet(ExamFolder(root / "quiz"), layouts(root / "quiz")["id-ann"])
    number, area = booklet.areas(ESSAY)[0]
    booklet.write(number, area.rect, booklet.hand.strokes("12345 678"))
    for number, image in booklet.pages.items():
        copier(image, random.Random(number)).save(tmp_path / f"{number}.jpg")
    regquiz.scan(root / "quiz", list(tmp_path.glob("*.jpg")), workers=1)
    tab = start(marker)
    assert 'class="ink" src="data:image/jpeg' in tab.html
    assert "id-ann" not in tab.html
    whole_page = marker.get(html.unescape(re.search(r'loading="lazy" src="(.*?)"', tab.html)[1]))
    assert whole_page.data.startswith(b"\xff\xd8")
    whole_page.close()
    tab.send(point="1")
    assert totals(root) == {"ann": 2}
