"""An empty Word document on A4, with the styles that a report is written in."""

import re
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

from statclust.reporting._terms import Look

# Word measures in twips, which are twentieths of a point.
A4, MARGIN = (11906, 16838), 1134
_KEEP = "<w:keepNext/><w:keepLines/>"
CENTRED = '<w:jc w:val="center"/>'


def element(xml: str) -> Any:
    # Declared on the element itself: lxml is very slow to move one whose parent declares them.
    return parse_xml(re.sub(r"^<[\w:]+", rf"\g<0> {nsdecls('w', 'r')}", xml, count=1))


def spacing(before: float, after: float, line: float | None = None) -> str:
    """In points. Lines of an exact height stay level, though Chinese fonts are taller."""
    height = f'"{round(20 * line)}" w:lineRule="exact"' if line else '"240" w:lineRule="auto"'
    return (
        f'<w:spacing w:before="{round(20 * before)}" w:after="{round(20 * after)}" '
        f"w:line={height}/>"
    )


def text_width(is_sideways: bool) -> int:
    return (max(A4) if is_sideways else min(A4)) - 2 * MARGIN


def new_document(look: Look) -> Any:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    # Otherwise Word opens it in "Compatibility Mode".
    for setting in document.settings.element.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")
    styles = document.styles.element
    for name, (points, is_bold, layout) in _styles(look, styles).items():
        identifier = name.title().replace(" ", "").replace("Toc", "TOC")
        for old in styles.xpath(f'w:style[@w:styleId="{identifier}"]'):
            styles.remove(old)
        for old in styles.xpath(f'w:style[w:link/@w:val="{identifier}"]'):
            styles.remove(old)
        family = '<w:basedOn w:val="Normal"/>' if name != "Normal" else ""
        family += '<w:next w:val="BodyText"/>' if is_bold else ""
        default = ' w:default="1"' if name == "Normal" else ""
        styles.append(
            element(
                f'<w:style w:type="paragraph"{default} w:styleId="{identifier}">'
                f'<w:name w:val="{name}"/>{family}<w:qFormat/><w:pPr>{layout}</w:pPr>'
                f"<w:rPr>{_font(look, points, is_bold, name == 'Listing')}</w:rPr></w:style>"
            )
        )
    return document


def _font(look: Look, points: float, is_bold: bool, is_fixed_width: bool) -> str:
    western = "Times New Roman" if look.is_three_line else "Arial"
    western = "Courier New" if is_fixed_width else western
    chinese, bold = ("黑体", "<w:b/>") if is_bold else ("宋体", "")
    # Without the language, Chinese punctuation may be set in the Japanese or the Taiwanese way.
    return (
        f'<w:rFonts w:ascii="{western}" w:hAnsi="{western}" w:cs="{western}" '
        f'w:eastAsia="{chinese}"/>{bold}<w:sz w:val="{round(2 * points)}"/>'
        '<w:lang w:eastAsia="zh-CN"/>'
    )


def _styles(look: Look, template: Any) -> dict[str, tuple[float, bool, str]]:
    """By Word's own name: the size, whether it is bold, and the paragraph's layout."""
    is_chinese = look.language == "zh"
    size, line = 10.5 if look.is_three_line or is_chinese else 10, 16 if is_chinese else 13.5
    (bullets,) = template.xpath('w:style[@w:styleId="ListBullet"]//w:numId/@w:val')
    bullet = f'<w:numPr><w:numId w:val="{bullets}"/></w:numPr>'
    indented = '<w:ind w:firstLineChars="200" w:firstLine="420"/><w:jc w:val="both"/>'
    tab = f'<w:tabs><w:tab w:val="right" w:leader="dot" w:pos="{text_width(False)}"/></w:tabs>'
    styles = {
        "Normal": (size, False, "<w:widowControl/>" + spacing(0, 0)),
        "Body Text": (size, False, spacing(5, 3, line) + (indented if is_chinese else "")),
        "List Bullet": (size, False, bullet + spacing(2, 1, line)),
        "Title": (18, True, _KEEP + spacing(0, 6, 24) + (CENTRED if is_chinese else "")),
        "caption": (9.5, True, "<w:keepLines/>" + spacing(11, 3, 13) + CENTRED),
        "Table Text": (9, False, spacing(1, 1, 11)),
        "Table Note": (8, False, spacing(2, 0, 10.5)),
        "Listing": (9, False, spacing(0, 0, 11)),
        "Figure": (size, False, _KEEP + spacing(10, 0) + CENTRED),
        "footer": (9, False, CENTRED),
        "TOC Heading": (11, True, _KEEP + spacing(12, 3, 15)),
        "toc 1": (9.5, False, tab + spacing(0, 0, 13)),
        "toc 2": (9.5, False, tab + spacing(0, 0, 13) + '<w:ind w:left="280"/>'),
    }
    for level, points in enumerate((13, 11, 10.5, 10), 1):
        outline = f'<w:outlineLvl w:val="{level - 1}"/>'
        layout = _KEEP + spacing(14 if level == 1 else 9, 2, points + 4) + outline
        styles[f"heading {level}"] = (points, True, layout)
    return styles
