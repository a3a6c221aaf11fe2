"""Headings, numbers, contents and pages in each format, and how other programs set them."""

import re
import string
import subprocess
from pathlib import Path

import docx
import lxml.html
import matplotlib
import numpy as np
import openpyxl
import pytest
from docx.enum.section import WD_ORIENT
from markdown_it import MarkdownIt
from matplotlib.ft2font import FT2Font, LoadFlags

import statclust as sc
from statclust.reporting import Heading, Summary, appendix, sentences
from statclust.reporting._ruler import EM, TYPE
from tests.documents.checks import as_pdf, page_count
from tests.reporting.test_formats import AWKWARD, FIGURE, everywhere

ITEMS = [f"q{j}" for j in range(1, 31)]
MATRIX = sc.Table("Matrix", np.where(np.eye(30), 1, -0.888), ITEMS, ITEMS)
WORDING = "The staff of this company always respond promptly to my needs and questions"
LOADINGS = sc.Table(
    "Loadings",
    [[0.8, -0.1], [0.2, -0.75]],
    [WORDING, "q2"],
    ["F1", "F2"],
    bold=[[True, False], [False, True]],
    bold_note="loadings of .40 or more",
)
TEST = sentences.significance_test("F", [2, 147], 119.26, 0)
WORDS = ["Lambda", "Minimum", "Maximum", "Communalities", "WOMAN", "mmmmmm", "Unstandardized"]


def document(language="en", style="spss", text="Few cases."):
    parts = [
        *(Summary(text, results=[TEST], cautions=["Low.", text]), Heading("Factors"), LOADINGS),
        *(FIGURE, Heading(text), LOADINGS, "My own p = .03", *appendix(MATRIX, MATRIX, FIGURE)),
    ]
    return sc.Report(parts, "Study", language, style, full=True)


def word(report, folder):
    return docx.Document(report.save(folder / "r.docx"))


def styled(file, style):
    return [paragraph.text for paragraph in file.paragraphs if paragraph.style.name == style]


def pdf_text(pdf, *options):
    return subprocess.check_output(["pdftotext", *options, pdf, "-"], encoding="utf-8")


def compiled(file):
    for _ in range(2):
        command = ["xelatex", "-halt-on-error", "-interaction=nonstopmode", file.name]
        run = subprocess.run(command, cwd=file.parent, capture_output=True, encoding="utf-8")
        assert run.returncode == 0, run.stdout[-2000:]
    assert "multiply" not in run.stdout and "Overfull" not in run.stdout
    return pdf_text(file.with_suffix(".pdf"), "-layout")


def test_word_has_its_own_headings_captions_and_lists(tmp_path):
    file = word(document(), tmp_path)
    assert styled(file, "Title") == ["Study"]
    assert styled(file, "Heading 1") == ["Summary", "Factors", "Few cases.", "Appendix"]
    assert styled(file, "List Bullet") == ["Low.", "Few cases."]
    assert styled(file, "Caption") == [
        *("Table 1. Loadings", "Figure 1. Line", "Table 2. Loadings"),
        *("Table A1. Matrix", "Table A2. Matrix", "Figure A1. Line"),
    ]
    fields = file.element.xpath("//w:instrText/text()")
    assert sum("SEQ" in x for x in fields) == 6 and sum(r"\r 1" in x for x in fields) == 2
    assert all("PAGE" in section.footer._element.xml for section in file.sections)
    assert [x.text for p in file.paragraphs for x in p.runs if x.italic] == ["F", "p"]
    assert styled(word(document("zh"), tmp_path), "Caption")[:2] == ["表 1　Loadings", "图 1　Line"]


def test_the_contents_follow_the_summary_and_link_to_the_headings(tmp_path):
    body = word(document(), tmp_path).element.body
    (contents,) = body.xpath("w:sdt")
    assert contents.getprevious().text == "Few cases."
    marks = body.xpath("//w:bookmarkStart/@w:name")
    assert body.xpath("w:sdt//w:hyperlink/@w:anchor") == marks and len(marks) == 5
    assert body.xpath("w:sdt//w:instrText")[0].text.split()[0] == "TOC"
    short = sc.Report([Summary("A."), Heading("B"), LOADINGS])
    assert not word(short, tmp_path).element.xpath("//w:sdt")


def test_a_lone_table_has_no_number_or_footer(tmp_path):
    file = word(LOADINGS, tmp_path)
    assert styled(file, "Caption") == ["Loadings"] and not file.element.xpath("//w:footerReference")
    assert "Table 1" not in LOADINGS.to_html() + LOADINGS.to_markdown()


def test_wide_tables_share_a_turned_section_and_are_cut_only_if_they_must_be(tmp_path):
    file = word(document(), tmp_path)
    assert [x.orientation == WD_ORIENT.LANDSCAPE for x in file.sections] == [False, True, False]
    assert [len(table.columns) for table in file.tables] == [3, 3, 31, 31]
    file = word(sc.Report([sc.Table("Wide", np.ones((2, 40)))]), tmp_path)
    assert styled(file, "Caption") == ["Table 1. Wide", "Table 1. Wide (continued)"]
    assert len(file.sections) == 1 and min(len(table.columns) for table in file.tables) > 15


def test_bold_cells_in_every_format(tmp_path):
    assert LOADINGS.to_text().splitlines()[4:] == [
        f"{WORDING} | .800* | -.100",
        f"{'q2':{len(WORDING)}} | .200  | -.750*",
        "=" * (len(WORDING) + 17),
        "Starred: loadings of .40 or more.",
    ]
    assert re.findall("<b>(.*?)</b>", LOADINGS.to_html()) == [".800", "-.750"]
    assert re.findall(r"\*\*(.*?)\*\*", LOADINGS.to_markdown()) == [".800", "-.750"]
    assert LOADINGS.to_latex().count(r"\textbf") == 2
    file = word(LOADINGS, tmp_path)
    assert file.element.xpath("//w:tbl//w:r[w:rPr/w:b]/w:t/text()") == [".800", "-.750"]
    assert styled(file, "Table Note") == ["In bold: loadings of .40 or more."]
    sheet = openpyxl.load_workbook(LOADINGS.save(tmp_path / "r.xlsx")).active
    assert [x.value for row in sheet for x in row if x.font.b] == ["Loadings", 0.8, -0.75]
    assert "bold" not in sc.Table("T", [[1]], bold=[[False]], bold_note="none").to_markdown()


def test_only_a_whole_page_has_an_outline():
    page = lxml.html.fromstring(document().to_html())
    targets = page.xpath("//h2/@id | //h3/@id | //section/@id | //figure/@id")
    assert page.xpath("//nav/a/@href") == [f"#{x}" for x in targets] and len(targets) == 11
    assert page.xpath("//ul/li/text()") == ["Low.", "Few cases."]
    assert page.xpath("//caption")[2].text_content() == "Table A1. Matrix"
    assert [x.tag for x in page.find_class("wide")] == ["h2", "section", "section"]
    assert not lxml.html.fromstring(document()._repr_html_()).xpath("//nav | //@id")


def test_headings_and_bullets_in_text_and_markdown():
    text = document().to_text()
    assert text.startswith("Study\n=====\n\nSummary\n-------\n") and "Table 1" not in text
    assert "\n\n  - Low.\n  - Few cases.\n\n" in text
    markdown = document().to_markdown()
    assert "## Summary\n" in markdown and "\n\n- Low.\n- Few cases.\n\n" in markdown
    assert "*F*(2, 147)" in markdown and "**Table A2.** Matrix" in markdown


def test_excel_opens_on_the_summary(tmp_path):
    book = openpyxl.load_workbook(document().save(tmp_path / "r.xlsx"))
    assert book.sheetnames[:3] == ["Summary", "Loadings", "Line"]
    lines = ["Study", "Summary", TEST, "Cautions and Notes", "• Low."]
    assert set(lines) < {cell.value for cell in book.active["A"] if cell.alignment.wrap_text}


@pytest.mark.parametrize("text", [*AWKWARD, "1. x", "- x", "# x"])
def test_text_stays_text_in_headings_and_bullets(text, tmp_path):
    report = document(text=text)
    for html in (report.to_html(), MarkdownIt("commonmark").render(report.to_markdown())):
        page = lxml.html.fromstring(html)
        assert page.xpath("//li")[1].text == page.xpath("//h2")[2].text == text
    report = sc.Report([Summary(text, cautions=["x", text]), Heading(text), text])
    file = word(report, tmp_path)
    assert styled(file, "List Bullet")[1] == styled(file, "Heading 1")[1] == text
    sheet = openpyxl.load_workbook(report.save(tmp_path / "r.xlsx")).active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}


@pytest.mark.parametrize("font", ["DejaVuSans", "DejaVuSerif", "Helvetica", "Times-Roman"])
def test_the_ruler_allows_for_each_font(font):
    # Helvetica and Times have the widths of Arial and Times New Roman.
    folder = Path(matplotlib.get_data_path(), "fonts")
    characters = string.ascii_letters + string.digits + " .,-<%()_/"
    if font.startswith("DejaVu"):
        face = FT2Font(str(folder / "ttf" / f"{font}.ttf"))
        glyphs = {x: face.load_char(ord(x), LoadFlags.NO_SCALE) for x in characters}
        widths = {x: glyph.horiAdvance / face.units_per_EM for x, glyph in glyphs.items()}
    else:
        metrics = (folder / "pdfcorefonts" / f"{font}.afm").read_text()
        widths = {chr(int(x)): int(w) / 1000 for x, w in re.findall(r"C (\d+) ; WX (\d+)", metrics)}
    assert [x for x in characters if not 0.4 < EM * widths[x] / TYPE.measure(x) <= 1] == []


def test_the_ruler_allows_for_the_space_between_chinese_and_digits():
    assert TYPE.measure("第10题") == TYPE.measure("第题") + TYPE.measure("10") + EM // 2


def test_no_word_or_number_breaks_in_libreoffice(live_pages, tmp_path):
    # Each size of type, upright and sideways, and with no room to spare.
    tables = [
        sc.Table("T", np.full((1, n), -88888.888), [WORDING], (WORDS * 3)[:n], bold=[[True] * n])
        for n in range(1, 16)
    ]
    files = [
        sc.Report([*tables, MATRIX], style=style).save(tmp_path / f"{style}.docx")
        for style in ("spss", "three-line")
    ]
    *pdfs, matrix = as_pdf(*files, MATRIX.save(tmp_path / "matrix.docx"))
    assert page_count(matrix) == 1
    for pdf in pdfs:
        words = pdf_text(pdf, "-raw").split()
        for each in WORDS:
            assert words.count(each) == sum(x.columns.count((each,)) for x in tables), each
        assert (words.count("-88888.888"), words.count("-.888")) == (120, 870)


def test_chinese_labels_are_level_with_their_numbers(live_pages, tmp_path):
    table = sc.Table("表", np.arange(100, 120)[:, None], ["满意度"] * 20, ["n"])
    (pdf,) = as_pdf(table.save(tmp_path / "r.docx", "zh"))
    assert len(re.findall(r"满意度 +1\d\d", pdf_text(pdf, "-layout"))) == 20


@pytest.mark.parametrize(
    ("language", "texts", "expected"),
    [
        ("en", AWKWARD[:-1], ["Contents", "Table 1. Loadings", "Table A2. Matrix", "Figure A1."]),
        ("zh", AWKWARD, ["目录", "表1Loadings", "表A2Matrix", "图A1"]),
    ],
)
def test_a_latex_document_compiles(live_pages, language, texts, expected, tmp_path):
    awkward = [[Summary(x, cautions=[x]), Heading(x), everywhere(x)] for x in [*texts, "χ² ≥ 3"]]
    report = document(language) + sc.Report([x for parts in awkward for x in parts])
    printed = compiled(report.save(tmp_path / "r.tex")).replace(" ", "")
    assert [x for x in [*expected, *texts] if x.replace(" ", "") not in printed] == []


def test_latex_can_be_pasted_and_referred_to(live_pages, tmp_path):
    file = tmp_path / "paper.tex"
    file.write_text(
        r"\documentclass[a4paper]{article}\usepackage[margin=2cm]{geometry}"
        r"\usepackage{array,booktabs,longtable}\hfuzz=3pt\begin{document}"
        + document().to_latex()
        + r"See \ref{tab:loadings-2} and \ref{tab:matrix-2}.\end{document}",
        "utf-8",
    )
    assert "See 2 and 4." in compiled(file)
    assert "Table" not in compiled(MATRIX.save(tmp_path / "lone.tex"))
