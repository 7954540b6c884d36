"""Print every family's answers at a few seeds, so that two Pythons can be compared."""

from regquiz.authoring.bank import Bank
from regquiz.authoring.drawing import Drawer
from regquiz.model.marking import right_answers

for family in Bank():
    drawer = Drawer(family)
    for seed in range(20):
        print(seed, right_answers(drawer.study(seed, figures=False).question))
