"""import-linter holds the layers. These hold what it can't see."""

import re
from graphlib import TopologicalSorter

import grimp
from django.conf import settings
from django.utils.module_loading import import_string

from tests.support.install import REPO


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("config", "flows", "calls", "integrations", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)  # A circle raises.


def test_every_wired_name_exists():
    wired = [*settings.CALLPATH_WIRING.values(), *settings.CALLPATH_CARRIERS.values()]
    assert all(callable(import_string(name)) for name in [*wired, *settings.CALLPATH_PUBLISH_CHECKS])


def test_no_test_or_benchmark_imports_a_test():
    files = [*REPO.glob("tests/**/*.py"), *REPO.glob("benchmarks/**/*.py")]
    assert [
        file.name for file in files if re.search(r"^ *from tests\S*\.test_", file.read_text(), re.M)
    ] == []
