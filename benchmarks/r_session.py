"""A running R, and the writing of a Python call as R code from the functions' declarations."""

import ast
import json
import subprocess

from harness import HERE, RSCRIPT

from statclust.testing._declarations import DECLARATIONS
from statclust.validity import INTERFACES


class RSession:
    def __init__(self, folder):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        command = [RSCRIPT, HERE / "everyday.R"]
        self._process = subprocess.Popen(command, cwd=folder, text=True, **pipes)

    def number(self, code):
        print(f"{{ {code} }}", file=self._process.stdin, flush=True)
        answer = next(line[7:] for line in self._process.stdout if line.startswith("answer:"))
        try:
            return float(answer)
        except ValueError:
            raise RuntimeError(f"R stopped in {code}:{answer.rstrip()}") from None

    def run(self, code):
        self.number(f"{code}; 0")

    def close(self):
        self._process.communicate()


def in_r(node):
    match node:
        case ast.Module(statements):
            return "; ".join(in_r(statement.value) for statement in statements)
        case ast.Call(ast.Name(name), args, keywords):
            spelt = DECLARATIONS[name].r_argument if name in DECLARATIONS else str
            named = [f"{spelt(each.arg)} = {in_r(each.value)}" for each in keywords]
            return f"{in_r(node.func)}({', '.join([*map(in_r, args), *named])})"
        case ast.Name(name):
            return DECLARATIONS[name].r_name if name in DECLARATIONS else name
        case ast.Constant(None):
            return "NULL"
        case ast.Constant(str(text)) if text in INTERFACES:
            return f"fpc::{text}"
        case ast.Constant(str(text)):
            return text if "~" in text else json.dumps(text)
        case ast.List(items):
            is_vector = all(isinstance(item, ast.Constant) for item in items)
            return f"{'c' if is_vector else 'list'}({', '.join(map(in_r, items))})"
    # A number, True or False.
    return str(ast.literal_eval(node)).upper()
