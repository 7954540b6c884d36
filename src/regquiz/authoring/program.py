"""Running a question's Python file."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from regquiz.authoring.source import read_text
from regquiz.resources import QUESTION_BANK


class Program:
    """`draw` and the optional `plan` each take the generator, then any of `plan`, `setting` and `data` by name.

    `plan` runs once and its result is kept through redraws, so whatever it picks stays uniform.
    """

    def __init__(self, path: Path, root: Path) -> None:
        module = _run(path, root)
        if not callable(getattr(module, "draw", None)):
            raise ValueError("define a function draw(rng) that returns a Variant")
        self._functions: dict[str, tuple[Callable[..., object], list[str]]] = {
            name: (function, list(inspect.signature(function).parameters)[1:])
            for name in ("plan", "draw")
            if (function := getattr(module, name, None))
        }

    @property
    def takes_data(self) -> bool:
        return "data" in self._functions["draw"][1]

    def call(self, name: str, rng: object, **offered: object) -> object:
        if name not in self._functions:
            return None
        function, wanted = self._functions[name]
        return function(rng, **{key: value for key, value in offered.items() if key in wanted})


def _run(path: Path, root: Path) -> ModuleType:
    """The bank's folder acts as a package, so that questions can share code by relative imports.

    The bundled bank lies behind it, so a copy of a bundled question finds the helpers that it was not copied with.
    The package is within another like it, for a copy that is in no topic's folder.
    """
    outer = "regquiz_bank_" + hashlib.sha256(str(root).encode()).hexdigest()[:8]
    package = f"{outer}.bank"
    for name in {outer, package} - sys.modules.keys():
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(root), str(QUESTION_BANK)]
        sys.modules[name] = module_from_spec(spec)
    parent = ".".join([package, *path.parent.relative_to(root).parts])
    module = module_from_spec(ModuleSpec(f"{parent}.{path.stem}", None))
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # Run from source each time, so that an edit shows at once in a notebook.
    exec(compile(read_text(path), path, "exec"), vars(module))
    return module
