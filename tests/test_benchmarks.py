import re
import tomllib
from pathlib import Path

from statclust.testing._declarations import DECLARATIONS

CALLS = Path(__file__).parents[1] / "benchmarks" / "calls"


def test_every_function_with_a_namesake_is_timed():
    texts = [
        text
        for file in CALLS.glob("*.toml")
        for listed in tomllib.loads(file.read_text("utf-8")).values()
        for text in listed
    ]
    assert DECLARATIONS.keys() - set(re.findall(r"(\w+)\(", " ".join(texts))) == set()
