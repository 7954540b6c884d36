"""What the data show, judged from the printed paper and a fit of the test's own."""

import re
from functools import cache

import numpy as np
import pytest
from as_printed import papers

from regquiz.authoring.bank import Bank

SEEDS = 100


@cache
def sweeps(family_id):
    """For each variant: the candidates, their held-out errors, any test errors, and the flat line's error."""
    found = []
    for paper in papers(family_id, SEEDS):
        if family_id == "compute-sweep":
            x, y, x_valid, y_valid = paper.columns()
            lambdas = [float(text) for text in paper.headings("errors")]
            X, X_valid = (at[:, None] ** np.arange(11) for at in (x, x_valid))
            stacked = [np.vstack([X, lam**0.5 * np.eye(11)[1:]]) for lam in lambdas]
            fits = [np.linalg.lstsq(A, np.r_[y, np.zeros(10)])[0] for A in stacked]
            errors = np.array([np.mean((y_valid - X_valid @ w) ** 2) for w in fits])
            found.append((lambdas, errors, None, np.mean((y_valid - y.mean()) ** 2)))
        elif family_id == "cv-from-csv":  # whose keys test_from_csv.py checks
            errors, _, test = (part.key for part in paper.question.parts)
            lambdas, columns = [float(text) for text in errors.rows], paper.csv()
            tests = np.full(len(lambdas), float(test.values[0]))
            found.append((lambdas, np.array(errors.values, float), tests, columns["y"][columns["fold"] > 0].var()))
        elif family_id == "kfold-table":
            lambdas, *folds = paper.columns()
            found.append((lambdas, np.mean(folds, axis=0), None, None))
        elif family_id == "one-se-rule":
            found.append((*paper.columns()[:2], None, None))
        elif family_id == "read-sweep":
            found.append((range(7), paper.columns(start=1)[1], None, paper.find("validation MSE of #. ")))
        else:
            candidates, _, validation, test = paper.columns()
            sample = paper.experiment
            flat = np.mean((sample.held_out[1] - sample.train[1].mean()) ** 2) if sample else None
            found.append((candidates, validation, test, flat))
    return found


CHOOSING = ["compute-sweep", "pick-lambda", "pick-degree", "cv-from-csv", "kfold-table", "one-se-rule"]


@pytest.mark.parametrize("family_id", [*CHOOSING, "read-sweep"])
def test_the_held_out_error_makes_a_u_around_a_model_worth_having(family_id):
    textbook = [
        min(errors[0], errors[-1]) >= 1.2 * errors.min()
        and (flat is None or errors.min() < 2 / 3 * flat)
        and (test is None or 1 / 1.5 < test[errors.argmin()] / errors.min() < 1.5)
        for _, errors, test, flat in sweeps(family_id)
    ]
    assert np.mean(textbook) >= 0.95


@pytest.mark.parametrize("family_id", ["compute-sweep", "pick-lambda", "cv-from-csv", "read-sweep"])
def test_the_held_out_error_dips_just_once(family_id):
    for _, errors, _, _ in sweeps(family_id):
        steps, best = np.diff(errors), errors.argmin()
        assert (steps[:best] <= 0).all() and (steps[best:] >= 0).all()


@pytest.mark.parametrize("family_id", CHOOSING)
def test_the_winner_moves_about_the_grid(family_id):
    assert np.bincount([errors.argmin() for _, errors, _, _ in sweeps(family_id)]).max() < 0.35 * SEEDS


@pytest.mark.parametrize("family_id", ["pick-lambda", "pick-degree"])
def test_validation_and_test_mostly_but_not_always_agree(family_id):
    assert 0.5 < np.mean([errors.argmin() == test.argmin() for _, errors, test, _ in sweeps(family_id)]) < 0.98


@pytest.mark.parametrize("family_id", ["compute-sweep", "pick-lambda"])
def test_the_weakest_penalty_overfits(family_id):
    for paper in papers(family_id, 30):
        key = paper.question.parts[0].key
        training, validation = key.values[:2] if family_id == "compute-sweep" else paper.columns()[1:3, 0]
        assert validation > 1.5 * training


NUMERIC = [family for family in Bank() if family.script and family.about.mode in ("hand", "read", "code")]


@pytest.mark.parametrize("family_id", [family.id for family in NUMERIC])
def test_numeric_options_are_in_order_and_whole_answers_are_exact(family_id):
    for variants in zip(*(paper.question.parts for paper in papers(family_id, 12)), strict=True):
        for part in variants:
            labels = [option.label for option in part.key.offered]
            if labels and all(re.fullmatch(r"[\d.]+", label) for label in labels):
                assert labels == sorted(labels, key=float)
        keys = [part.key for part in variants if part.key.takes_tolerance]
        if keys and all((2 * value).denominator == 1 for key in keys for value in key.values):
            assert not any(key.tolerance.relative for key in keys), variants[0].name


def test_a_sum_worked_by_hand_is_not_accepted_one_per_cent_out():
    for paper in papers("evaluate-objective", 10):
        total = paper.question.parts[-1].key.values[0]
        assert paper.mark("total", str(total * 995 / 1000)).verdict == "wrong"


@pytest.mark.parametrize("family_id", ["compute-sweep", "ridge-from-csv", "cv-from-csv"])
def test_scores_and_sizes_are_between_0_and_100(family_id):
    for paper in papers(family_id, 40):
        columns = paper.csv()
        assert 0 < columns["y"].min() < columns["y"].max() <= 100
        assert all(values.min() > 0 for name, values in columns.items() if re.fullmatch(r"x\d+", name))
        assert not re.search("deviation from|change in", paper.question.stem)


def test_targets_of_either_sign_have_a_story_that_allows_it():
    for paper in papers("lasso-zero-set", 40):
        assert re.search("change|deviation|gain or loss|behind or ahead", paper.question.stem)
    for paper in papers("ridge-one-feature", 40):
        x, y = paper.rows()
        assert x @ y > 0 or not re.search("spring|pump|motor", paper.question.stem)


@pytest.mark.parametrize(("family_id", "count"), [("compute-sweep", 2), ("lasso-zero-set", 1)])
def test_the_solution_has_pictures_that_the_paper_lacks(family_id, count):
    (paper,) = papers(family_id, 1)
    assert len(paper.question.figures) == count
    assert "![" not in paper.text


def test_noise_as_penalty_does_not_print_the_answer_to_its_first_part():
    for paper in papers("noise-as-penalty", 12):
        options = " ".join(paper.options("meaning"))
        assert not re.search(r"w_1\^2|ridge", paper.text + options)


def test_singular_design_has_either_count_of_solutions():
    keys = [paper.question.parts[1].key for paper in papers("singular-design", 12)]
    assert len({key.options[key.answer[0]].text for key in keys}) == 2
