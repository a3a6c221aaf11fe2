"""The recorder of a Python script, which ``record.py`` loads as a package apart from statclust.

It imports only the standard library, so that the script meets the Python that it would meet alone.
"""
