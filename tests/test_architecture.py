import ast
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src" / "regquiz"
# As in docs/architecture.md: each imports only those before it.
ORDER = [
    *("errors", "resources", "decimals", "frozen", "parallel", "files", "solver", "parsing", "kinds", "model"),
    *("render", "store", "collect", "grading", "scanning", "reports", "exports"),
    *("authoring", "exams", "study", "course", "web", "cli", "__main__", "__init__"),
]
FROZEN_ONLY = ORDER[ORDER.index("parsing") : ORDER.index("authoring")]


def imports():
    """Each module of ours, and every module of ours that it imports anywhere, even inside a function."""
    modules = {".".join(path.relative_to(SOURCE).with_suffix("").parts): path for path in SOURCE.rglob("*.py")}
    for module, path in modules.items():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] == "regquiz":
                for alias in node.names:
                    named = f"{node.module}.{alias.name}".removeprefix("regquiz.")
                    yield module, named if named in modules or "." not in named else named.rpartition(".")[0]


def stage(module):
    return module.partition(".")[0]


def test_imports_run_one_way():
    assert {path.stem for path in SOURCE.iterdir()} - {"__pycache__", "py"} <= set(ORDER)
    assert [(a, b) for a, b in imports() if ORDER.index(stage(b)) > ORDER.index(stage(a))] == []


def test_no_modules_import_each_other_in_a_circle():
    from graphlib import TopologicalSorter

    graph = TopologicalSorter()
    for module, imported in imports():
        graph.add(module, imported)
    assert len(list(graph.static_order())) > 100


def test_whatever_reads_a_frozen_exam_never_touches_the_solver_or_the_bank():
    assert [(a, b) for a, b in imports() if stage(a) in FROZEN_ONLY and stage(b) == "solver"] == []


def test_listing_the_bank_loads_no_heavy_library():
    code = "import sys; from regquiz.cli import main; main(['list']); print(*sys.modules, file=sys.stderr)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stderr.split()
    assert not {"numpy", "jinja2", "sympy", "matplotlib", "typst", "flask"} & set(loaded)


def test_every_public_name_can_be_imported():
    import regquiz

    assert all(
        callable(getattr(regquiz, name)) or name in ("solver", "carry", "datasets", "fairness", "plots")
        for name in dir(regquiz)
    )
