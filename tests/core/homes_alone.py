"""Prints each view that a result lacks when only its own module has been imported."""

import importlib
import pkgutil
import sys

GENERICS = {
    "statclust._rformat": ["r_lines"],
    "statclust._core.generics": ["plot", "summary", "report_items"],
    "statclust._clustering.plots": ["draw", "overlay"],
    "statclust._clustering.views": ["own_listings"],
}


def views_of(kind):
    found = [
        getattr(sys.modules[module], name).dispatch(kind)
        for module, names in GENERICS.items()
        for name in names
        if module in sys.modules and (hasattr(kind, "settings") or "_clustering" not in module)
    ]
    return {(view.__module__, view.__name__) for view in found}


def classes_by_module():
    """A public class calls its module statclust, so its own is the first that had it."""
    import statclust
    from statclust._core.result import PrintsAsR

    found = {}

    def note(kind):
        frame = sys._getframe(1)
        while frame.f_code.co_name != "<module>":
            frame = frame.f_back
        found.setdefault(frame.f_globals["__name__"], []).append(kind)

    def noting(kind):
        super(PrintsAsR, kind).__init_subclass__()
        note(kind)

    PrintsAsR.__init_subclass__ = classmethod(noting)
    for module in pkgutil.walk_packages(statclust.__path__, "statclust."):
        if not module.name.endswith(("__main__", "compiling", "inlining")):
            importlib.import_module(module.name)
    return {module: {x.__name__: views_of(x) for x in kinds} for module, kinds in found.items()}


if __name__ == "__main__":
    everything = classes_by_module()
    assert len(everything) > 40
    for module, kinds in everything.items():
        for name in [x for x in sys.modules if x.startswith("statclust")]:
            del sys.modules[name]
        # A user who calls a generic has loaded its home: plotting for `plot`, and else base.
        importlib.import_module("statclust.plotting")
        alone = importlib.import_module(module)
        for name, views in kinds.items():
            for lacking in views - views_of(getattr(alone, name)):
                print(name, "lacks", *lacking)
