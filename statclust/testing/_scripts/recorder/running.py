"""Running the script as the main program, under the recorder."""

import ast
import json
import sys
import traceback
import types
from pathlib import Path

from .steps import AFTER, DISPLAY, SHOWN, Recorder


def main(folder: Path) -> int:
    job = json.loads((folder / "job.json").read_bytes())
    recorder, module = Recorder(folder, job), types.ModuleType("__main__")
    sys.modules["__main__"], module.__file__ = module, job["file"]
    sys.argv, sys.path[0] = [job["file"]], job["home"]
    recorder.globals = vars(module)
    recorder.globals |= {
        AFTER: recorder.after,
        SHOWN: recorder.keep_shown,
        DISPLAY: recorder.display,
    }
    if job["is_notebook"]:
        recorder.globals["display"] = recorder.display
    try:
        tree = ast.parse(job["code"], job["file"])
        tree.body = recorder.instrumented(tree.body)
        exec(
            compile(ast.fix_missing_locations(tree), job["file"], "exec", dont_inherit=True),
            recorder.globals,
        )
    except SystemExit as ending:
        if ending.code:
            raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [x.lineno for x in frames if x.filename == job["file"]]
        in_main = [x.lineno for x in frames if (x.filename, x.name) == (job["file"], "main")]
        line = (in_main or lines)[0] if lines else getattr(error, "lineno", None)
        (folder / "failure.json").write_text(json.dumps(line), "ascii")
        own = error.__traceback__.tb_next if lines and error.__traceback__ else None
        traceback.print_exception(type(error), error, own)
        return 1
    recorder.finish()
    return 0
