from numpy.random import Generator

from regquiz import Variant

from .._shared.cases import Values, errors_of, whole, word
from .._shared.picks import in_random_order, one_of

# Each technique's possible settings.
SETTINGS = {
    "decay": (0.01, 0.02, 0.05, 0.2),
    "dropout": (0.1, 0.2, 0.3, 0.4, 0.6),
    "stopping": (5, 8, 12, 20, 40),
    "pruning": (4, 6, 15, 25, 40),
    "inverse": (0.02, 0.05, 0.25, 4, 20),
    "degree": (3, 4, 5, 6, 7),
}


def project(rng: Generator, technique: str, state: str) -> Values:
    noise = whole(rng, 6, 40)
    return {
        "technique": technique,
        "value": one_of(rng, SETTINGS[technique]),
        "count": whole(rng, 3, 8),
        "state": state,
        "noise": noise,
        **errors_of(rng, state, noise),
    }


def draw(rng: Generator) -> Variant:
    states = in_random_order(rng, ["overfits", "underfits", word(rng, "overfits underfits neither neither")])
    techniques = in_random_order(rng, list(SETTINGS))[:3]
    projects = [project(rng, technique, state) for technique, state in zip(techniques, states, strict=True)]
    return Variant({"projects": projects, "claim": word(rng, "term training trade noise")})
