"""Writes the reference, a page for each function and class, whenever Sphinx builds the manual."""

import inspect
import re
import shutil
import textwrap
from collections import defaultdict
from pathlib import Path

from numpydoc.docscrape import Parameter
from numpydoc.docscrape_sphinx import SphinxDocString

import statclust as sc
from docs import inventory
from statclust._clustering.plots import draw
from statclust._clustering.result import Clustering
from statclust.cli import steps

FOLDER = Path(__file__).parent / "reference" / "generated"
#: In the order of the contents, with the packages whose names each holds.
GROUPS = {
    "Data and files": "io datasets",
    "Printing, tables and random numbers": "base _rformat _core",
    "Plots of plain data, and additions to any plot": "plotting",
    "Distances": "distance",
    "Trees and other merging": "hierarchy",
    "Partitions": "partition large",
    "Density and grids": "density grid",
    "Mixtures, concepts and maps": "models",
    "Judging and describing clusters": "validity _clustering describing",
    "Discriminant analysis": "discriminant",
    "Factors and components": "reduction",
    "SPSS's procedures": "spss",
    "Reports": "reporting",
    "Comparing with R": "testing",
    "Errors": "_errors",
}
_STUB = Path(sc.__file__).with_suffix(".pyi").read_text("utf-8")
_PACKAGE_OF = {
    name: package
    for package, names in re.findall(r"from \.(\w+)\S* import (\([^)]*\)|.*)", _STUB)
    for name in re.findall(r"\w+", names)
}


def _parsed(x):
    return SphinxDocString(inspect.cleandoc(x.__doc__ or ""), config={"use_plots": False})


def _signature(parameters):
    plain = [x.replace(annotation=x.empty) for x in parameters]
    return str(inspect.Signature(plain))


def _entry(directive, heading, body):
    return f".. py:{directive}:: {heading}\n\n{textwrap.indent(str(body), '   ')}\n\n"


def _class_text(kind):
    doc = _parsed(kind)
    bases = inventory.own_bases(kind)[::-1]
    attributes = {x.name: x for base in bases for x in _parsed(base)["Attributes"]}
    named = {name.strip() for names in attributes for name in names.split(",")}
    for name, x in inventory.properties(kind).items():
        if name not in named:
            attributes[name] = Parameter(name, "", inspect.cleandoc(x.__doc__).split("\n"))
    doc["Attributes"] = []
    parts = [str(doc), "\n\n"]
    if attributes:
        parts.append(".. rubric:: Components\n\n")
    for x in attributes.values():
        heading = f"**{x.name}** : {x.type}" if x.type else f"**{x.name}**"
        parts.append(f"{heading}\n{textwrap.indent(chr(10).join(x.desc), '   ')}\n\n")
    for name, method in sorted(inventory.methods(kind).items()):
        parts.append(_method_text(kind, name, method))
    return "".join(parts)


def _method_text(kind, name, method):
    """`plot`, `summary` and `report` are shown with the options that they have for this class."""
    if name not in inventory.VIEWS or not method.__qualname__.startswith(("Result.", "PrintsAsR.")):
        return _entry("method", name + _signature(inventory.options(method)), _parsed(method))
    if (view := inventory.view(name, kind)) is None:
        return ""
    options = inventory.options(view)
    if name == "report":
        doc, general = _parsed(method), inventory.options(method)
        own = _parsed(view)["Parameters"]
        doc["Parameters"] = [*doc["Parameters"][:-1], *own, doc["Parameters"][-1]]
        named = [x.replace(kind=x.KEYWORD_ONLY) for x in options]
        return _entry("method", name + _signature([*general[:-1], *named, general[-1]]), doc)
    doc = _parsed(view if view.__doc__ else method)
    if name == "plot" and issubclass(kind, Clustering) and (own := draw.dispatch(kind)).__doc__:
        doc["Summary"], doc["Extended Summary"] = _parsed(own)["Summary"], []
        doc["Parameters"][-1:] = _parsed(own)["Parameters"]
    # A view that is a public function, too, explains its first argument as well.
    first = next(iter(inspect.signature(view).parameters))
    doc["Parameters"] = [x for x in doc["Parameters"] if view.__doc__ and x.name != first]
    return _entry("method", name + _signature(options), doc)


def _page(path, x):
    module, _, name = path.rpartition(".")
    title = path.removeprefix("statclust.")
    text = f"{title}\n{'=' * len(title)}\n\n.. currentmodule:: {module}\n\n"
    if inspect.isfunction(x):
        parameters = inspect.signature(x).parameters.values()
        return text + _entry("function", name + _signature(parameters), _parsed(x))
    if _parsed(x)["Parameters"]:
        name += _signature(inspect.signature(x).parameters.values())
    return text + _entry("class", name, _class_text(x))


def _steps_page():
    title = "The steps that a script calls"
    text = f"{title}\n{'=' * len(title)}\n\n.. py:module:: {steps.__name__}\n\n{steps.__doc__}\n\n"
    for name, x in vars(steps).items():
        if inspect.isfunction(x):
            parameters = inspect.signature(x).parameters.values()
            text += _entry("function", name + _signature(parameters), _parsed(x))
    return text


def write_pages(app=None):
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    group_of = {package: title for title, names in GROUPS.items() for package in names.split()}
    groups = defaultdict(list)
    for path, x in (inventory.FUNCTIONS | inventory.CLASSES).items():
        # On Windows and macOS, kmeans and KMeans would be one file.
        file = path.removeprefix("statclust.") + ("-class" if inspect.isclass(x) else "")
        (FOLDER / f"{file}.rst").write_text(_page(path, x), "utf-8")
        package = path.split(".")[1]
        groups[group_of[_PACKAGE_OF.get(package, package)]].append((path, x, file))
    contents = []
    for title in GROUPS:
        contents += [title, "-" * len(title), "", ".. list-table::", ""]
        for path, x, _ in groups[title]:
            summary = " ".join(_parsed(x)["Summary"])
            contents += [
                f"   * - `{path.removeprefix('statclust.')} <{path}>`",
                f"     - {summary}",
            ]
        contents += ["", ".. toctree::", "   :hidden:", ""]
        contents += [*(f"   generated/{file}" for *_, file in groups[title]), ""]
    contents += ["The command", "-" * 11, "", ".. toctree::", "", "   generated/steps", ""]
    (FOLDER / "steps.rst").write_text(_steps_page(), "utf-8")
    (FOLDER / "contents.txt").write_text("\n".join(contents), "utf-8")


def setup(app):
    app.connect("builder-inited", write_pages)
