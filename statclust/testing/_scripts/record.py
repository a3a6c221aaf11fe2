"""Runs a Python script, and saves whatever each top-level statement changed.

Usage: python record.py FOLDER, where the folder holds job.json.
"""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

if __name__ == "__main__":
    # Under its usual name, the recorder would load statclust before the script does.
    package = sys.modules["statclust_recorder"] = ModuleType("statclust_recorder")
    package.__path__ = [str(Path(__file__).with_name("recorder"))]
    sys.exit(import_module("statclust_recorder.running").main(Path(sys.argv[1])))
