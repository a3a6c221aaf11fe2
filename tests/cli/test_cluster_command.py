import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import statclust as sc
from statclust.cli import main
from tests.reference import load, quietly

pytestmark = pytest.mark.slow

README_ARGUMENTS = "nutrient --scale --method average --k 5 --out report.html"
ROWS = [
    ["城市", "收入", "b"],
    *([f"c{i}", f"{i % 3 * 10 + i / 8}", f"{-(i * i % 7) - 0.5}"] for i in range(12)),
]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, text=None, encoding="utf-8"):
        if text is not None:
            Path("data.csv").write_bytes(text.encode(encoding))
            arguments = ("data.csv", *arguments)
        status = main(["cluster", *arguments])
        return status, *capsys.readouterr()

    return run


def csv(rows=ROWS, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def test_the_readme_command_prints_rs_figures_and_writes_one_page(run):
    status, out, err = run(*README_ARGUMENTS.split())
    rs = load("examples/nutrient")["script"].text.splitlines()
    wanted = [line for line in rs if "proposed" in line or re.match(r"\d +\d ", line)]
    assert status == 0 and len(wanted) == 19
    assert set(wanted) | {" 7 16  1  2  1 "} <= set(out.splitlines())
    assert "tied" in err
    page = Path("report.html").read_text("utf-8")
    assert re.findall(r'(?:src|href)="(?!#)([^,]*)', page) == ["data:image/png;base64"]
    assert page.index("is higher than the rest") < page.index("<img") < page.index("<table")
    assert all(part in page for part in ("best number of clusters is 2", "<td>16</td>", "tied"))
    run(*README_ARGUMENTS.split(), "--full")
    page = Path("report.html").read_text("utf-8")
    assert page.count("<img") == 4 and "<td>57.500</td>" in page
    assert [path.name for path in Path().iterdir()] == ["report.html"]


def test_without_k_the_vote_chooses_and_text_columns_are_reported(run):
    status, out, err = run("iris", "--method", "ward.D2")
    assert status == 0
    assert re.search(r"k = (\d+), by the vote", out)[1] == re.search(r"clusters is  (\d+)", out)[1]
    assert "Left out column 'Species'" in err


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (csv(end="\r\n"), "utf-8-sig"),
        (csv(end="\r"), "utf-8"),
        (csv(separator="\t"), "utf-8"),
        (csv(separator=" , "), "utf-8"),
        (csv(separator=";").replace(".", ","), "utf-8"),
        ("A title,,\n,,\n" + csv(end=",\n") + "\n,,,\n", "utf-8"),
        (csv([[f'"{cell}"' for cell in row] for row in ROWS]), "utf-8"),
        (
            csv([["", *ROWS[0][1:]], *([str(i), *row[1:]] for i, row in enumerate(ROWS[1:]))]),
            "utf-8",
        ),
        (csv([ROWS[0][1:], *ROWS[1:]]), "utf-8"),
        (
            csv([["ID", *ROWS[0]], *([str(900 - i), *row] for i, row in enumerate(ROWS[1:]))]),
            "utf-8",
        ),
        (csv([["ID", *ROWS[0]], *(["7.0", *row] for row in ROWS[1:])]), "utf-8"),
        ("Income, by city\n" + csv(), "utf-8"),
        (
            csv([["day", *ROWS[0]], *(["31/1/2020", *row] for row in ROWS[1:])], ";")
            .replace(".", ",")
            .replace("/", "."),
            "utf-8",
        ),
        (csv(), "gbk"),
    ],
    ids=[
        "excel",
        "mac",
        "tabs",
        "spaces",
        "european",
        "title",
        "quoted",
        "write.csv",
        "write.table",
        "ids",
        "repeated ids",
        "title with comma",
        "dates",
        "gbk",
    ],
)
def test_files_as_people_save_them(run, text, encoding):
    clean = run("--scale", text=csv())
    option = ["--encoding", "gbk"] if encoding == "gbk" else []
    assert run("--scale", *option, text=text, encoding=encoding)[:2] == (0, clean[1])


def changed(row, column, cell):
    rows = [list(each) for each in ROWS]
    rows[row][column] = cell
    return csv(rows)


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        (changed(3, 1, "lots"), [], "'lots' on line 4, in column '收入'"),
        (changed(3, 1, '"1,234"'), [], "'1,234' on line 4.*thousands"),
        (changed(3, 1, "Inf"), [], "infinite values in column '收入'"),
        (changed(3, 1, "1,2"), [], "Line 4 .* has 4 cells"),
        (changed(0, 2, "收入"), [], "two columns named '收入'"),
        (csv(ROWS[1:]), [], "Add a header"),
        (csv([["north", *row] for row in ROWS[1:]]), [], "Add a header"),
        ("a;b\n1,234;2\n3,456;4\n", [], "'1,234' on line 2.*--decimal"),
        (csv([[*row, "k" if row is ROWS[0] else "5"] for row in ROWS]), [], "constant column 'k'"),
        (csv(ROWS[:4]), [], "3 rows are too few.*--k"),
        ("a,b\nx,y\nx,y\n", [], "no numeric column"),
        ("", [], "needs a header"),
        (csv(), ["--k", "13"], "from 1 to 12"),
        (csv(), ["--method", "avarage"], "Did you mean 'average'"),
        (csv(), ["--variables", "b,c"], "--variables names 'c'"),
        (csv(), ["--out", "data.csv"], r"\.html"),
        (csv(), ["--out", "nowhere/report.html"], "folder that exists"),
        (csv(), ["--encoding", "ascii"], "--encoding"),
        (None, ["nutrients"], "Did you mean 'nutrient'"),
    ],
)
def test_an_error_is_one_message_naming_the_cause(run, text, arguments, message):
    status, out, err = run(*arguments, text=text)
    assert (status, out) == (1, "")
    assert re.search(message, err.splitlines()[-1])


def test_incomplete_rows_stay_in_the_tree(run):
    status, out, err = run("--k", "3", text=changed(2, 1, ""))
    assert status == 0 and "12 cases" in out
    assert "row 'c1'" in err and "NA" not in out


def test_a_row_with_no_values_is_left_out(run):
    status, out, err = run("--k", "3", text=csv([*ROWS, ["c12", "", ""]]))
    assert status == 0 and "12 cases" in out
    assert "Left out row 'c12': no values" in err


def test_a_given_k_needs_no_vote(run):
    status, out, err = run("--k", "2", "--out", "r.html", text=csv(ROWS[:4]))
    assert status == 0 and "Medians" in out and "for a vote" in err


def test_labels_stay_text_in_the_page(run):
    text = changed(0, 2, "<script>b").replace("c1,", "<img src=x>$a^$,")
    assert run("--out", "r.html", text=text)[0] == 0
    page = Path("r.html").read_text("utf-8")
    assert "&lt;script&gt;b" in page and "<script" not in page and "<img src=x" not in page


def test_a_failed_run_leaves_the_old_page_whole(run, monkeypatch):
    Path("r.html").write_text("old")

    def full_disk(*arguments, **options):
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "replace", full_disk)
    status, _, err = run("--out", "r.html", text=csv())
    assert status == 1 and "No space" in err
    assert Path("r.html").read_text() == "old"


def test_an_unclear_decimal_mark_can_be_given(run):
    out = run("--decimal", ",", "--k", "1", text="a\n1,234\n3,456\n5,000\n")[1]
    assert out.split()[-1] == "3.456"


def test_a_last_case_that_happens_to_add_up_is_kept(run):
    text = "a,b,c\n1,0,0\n0,1,0\n0,0,1\n0,0,0\n0,0,0\n1,1,1\n"
    assert "are 6 cases" in run("--k", "2", text=text)[1]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("agnes --method ward --k 3", lambda x: sc.cutree(sc.agnes(x, method="ward"), 3)),
        ("diana --k 3", lambda x: sc.cutree(sc.diana(x), 3)),
        ("pam --distance manhattan --k 3", lambda x: sc.pam(x, 3, metric="manhattan").cluster),
        (
            "pam",
            lambda x: (
                max(
                    (sc.pam(x, k) for k in range(2, 11)), key=lambda fit: fit.widths.avg_width
                ).cluster
            ),
        ),
        ("clara --k 3", lambda x: sc.clara(x, 3).cluster),
        ("fanny --k 2", lambda x: sc.fanny(x, 2).cluster),
        ("kmeans --k 4 --seed 3", lambda x: sc.kmeans(x, 4, nstart=25, seed=3).cluster),
        ("cmeans --k 3", lambda x: sc.cmeans(x, 3, seed=1).cluster),
        ("mclust", lambda x: sc.mclust(x).cluster),
        ("dbscan --eps 1 --min-pts 3", lambda x: sc.dbscan(x, 1, 3).cluster),
        ("optics", lambda x: sc.extract_xi(sc.optics(x), 0.05).cluster),
        ("hdbscan --distance cosine", lambda x: sc.hdbscan(sc.dist(x, "cosine"), 5).cluster),
    ],
)
def test_every_algorithm(run, capsys, options, expected):
    arguments = f"USArrests --scale --algorithm {options} --save s.csv --out r.txt --full".split()
    status, out, _ = run(*arguments)
    assert status == 0 and all(f"\n{x}" in out for x in ("Stability", "Silhouette", "Profile"))
    assert "Screening found nothing" in " ".join(out.split())
    assert all(
        x in " ".join(Path("r.txt").read_text("utf-8").split())
        for x in ("Screening found nothing", "Silhouette Widths", "Cluster Means")
    )
    with quietly():
        np.testing.assert_array_equal(
            pd.read_csv("s.csv")["cluster"], expected(sc.scale(sc.data("USArrests")))
        )
        exec(run(*arguments, "--script")[1], {})
    assert out.startswith(capsys.readouterr().out)


def test_mixed_types_and_passive_columns(run):
    assert "5 variables" in run("iris", "--algorithm", "pam", "--distance", "gower")[1]
    assert "5 variables" in run("iris", "--distance", "ham", "--k", "2")[1]
    assert "are 111 cases" in run("airquality", "--distance", "cosine", "--k", "2")[1]
    out = run("airquality", "--algorithm", "kmeans", "--k", "2", "--passive", "Month,Day")[1]
    assert "4 variables" in out and re.search("Month +passive", out)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--algorithm dbscan", "--eps"),
        ("--algorithm hdbscan --k 3", "--k has no use with hdbscan"),
        ("--eps 1", "--eps has no use with hclust"),
        ("--algorithm pam --style spss", "--algorithm has no use"),
        ("--algorithm clara --distance cosine", "Try pam"),
    ],
)
def test_options_that_do_not_suit_the_algorithm(run, options, message):
    status, _, err = run("USArrests", *options.split())
    assert status == 1 and message in err


def test_optics_says_what_to_do_if_no_cluster_is_steep_enough(run):
    status, _, error = run("USArrests", "--algorithm", "optics", "--xi", "0.9")
    assert status != 0 and "Give a smaller --xi" in error
