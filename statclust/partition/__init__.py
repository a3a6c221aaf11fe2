"""Partitioning into a given number of clusters.

``__init__.pyi`` lists the names that other packages use. Each loads its own method alone.
"""

import lazy_loader

__getattr__ = lazy_loader.attach_stub(__name__, __file__)[0]
