"""No source files import each other in a circle. Tests do not count, nor does a bare `mod` line or re-export."""

import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
USE = re.compile(r"^\s*(pub\S*(?: \S+\))? )?use ([^;]+);", re.MULTILINE)


def paths_of(tree):
    """`a::{b, c::d}` gives a::b and a::c::d."""
    tree = re.sub(r"\s+as \w+|\s", "", tree)
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        members = ",".join(group[1] + member for member in group[2].split(",") if member)
        tree = tree[: group.start()] + members + tree[group.end() :]
    return [path.removesuffix("::self") for path in tree.split(",")]


class Crate:
    def __init__(self, folder):
        self.code = {}
        for file in folder.rglob("*.rs"):
            module = file.relative_to(folder).with_suffix("").parts
            if "tests" not in module:
                text = file.read_text().split("mod tests {")[0]
                self.code[module[:-1] if module[-1] in ("mod", "lib") else module] = re.sub(r"//.*", "", text)

    def absolute(self, module, path):
        """It is empty for a path into another crate."""
        first, *rest = path.split("::")
        if first == "crate":
            return tuple(rest)
        if first == "super":
            parent = module[:-1]
            return self.absolute(parent, "::".join(rest)) if rest[:1] == ["super"] else (*parent, *rest)
        return (*module, first, *rest) if (*module, first) in self.code else ()

    def definer(self, path):
        """The module that defines what the path names, behind any re-exports."""
        module = next(path[:end] for end in range(len(path), -1, -1) if path[:end] in self.code)
        if module == path:
            return module
        name = path[len(module)]
        for _, tree in USE.findall(self.code[module]):
            for imported in paths_of(tree):
                target = self.absolute(module, imported)
                if target[-1:] == (name,):
                    return self.definer(target)
        exporters = (other for other, code in self.code.items() if f"macro_rules! {name} " in code)
        return next(exporters, module)

    def imports(self, module):
        body = USE.sub("", self.code[module])
        body = re.sub(r"pub\(in .*?\)|\$crate::|mod \w+;", "", body)
        paths = re.findall(r"(?<![:\w])\w+(?:::\w+)+", body)
        for is_public, tree in USE.findall(self.code[module]):
            used = (path for path in paths_of(tree) if re.search(rf"\b{re.escape(path.split('::')[-1])}\b", body))
            paths += used if is_public else paths_of(tree)
        targets = filter(None, (self.absolute(module, path) for path in paths))
        return {self.definer(target) for target in targets} - {module}


def check_has_no_circle(graph):
    graphlib.TopologicalSorter(graph).prepare()


@pytest.mark.parametrize("folder", sorted(ROOT.glob("crates/*/src")), ids=lambda folder: folder.parent.name)
def test_rust(folder):
    crate = Crate(folder)
    check_has_no_circle({module: crate.imports(module) for module in crate.code})


def test_a_circle_in_rust_is_found(tmp_path):
    (tmp_path / "lib.rs").write_text("mod a;\nmod b;\npub use a::A;\n")
    (tmp_path / "a.rs").write_text("use super::b::{self, B};\n")
    (tmp_path / "b.rs").write_text("fn f(_: crate::A) {}\n")
    with pytest.raises(graphlib.CycleError):
        test_rust(tmp_path)


@pytest.mark.parametrize(
    ("files", "statement"),
    [("web/page/*.js", r'^import .*"\./(\w+)\.js"'), ("python/glidr/*.py", r"^from (?:glidr)?\.(\w+) import")],
)
def test_other_languages(files, statement):
    graph = {file.stem: re.findall(statement, file.read_text(), re.MULTILINE) for file in ROOT.glob(files)}
    assert any(graph.values())
    check_has_no_circle(graph)
