"""The order in which a report's parts are written: the body, and then the appendix."""

from collections.abc import Iterable
from typing import Any

from statclust.reporting._content import BulletText, HeadingText
from statclust.reporting._items import Heading, Item, Note, Summary, in_body
from statclust.reporting._terms import Look, Term


def _heading(text: str, level: int, look: Look) -> HeadingText:
    heading = HeadingText(look.say(text))
    heading.level = level
    return heading


def summary_blocks(summary: Summary, look: Look) -> list[str]:
    def said(sentences: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(look.say(x) for x in sentences if x))

    space, cautions = "" if look.language == "zh" else " ", said(summary.cautions)
    method = [x for x in said([summary.cases, *summary.method]) if x not in cautions]
    paragraphs = [space.join(x) for x in (method, said(summary.results)) if x]
    blocks = [_heading(Term("Summary"), summary.level, look), *paragraphs]
    if cautions:
        blocks += [
            _heading(Term("Cautions and Notes"), summary.level + 1, look),
            *map(BulletText, cautions),
        ]
    return blocks


def _section_blocks(items: Iterable[Item], look: Look, indent: int = 0) -> list[Any]:
    """Without the headings that have nothing under them."""
    blocks: list[Any] = []
    waiting: list[Heading] = []
    for item in items:
        if isinstance(item, Heading):
            waiting = [*(x for x in waiting if x.level < item.level), item]
            continue
        blocks += [_heading(x.text, x.level + indent, look) for x in waiting]
        waiting = []
        if isinstance(item, Summary):
            blocks += summary_blocks(item, look)
        else:
            blocks.append(item.text if isinstance(item, Note) else item)
    return blocks


def blocks_of(items: list[Item], look: Look, full: bool) -> list[Any]:
    """The body, and then the appendix or a sentence on what it holds."""
    # A report whose every table is long, such as that of distances, has no appendix.
    if all(x.in_appendix for x in items if x.title) and any(x.title for x in items):
        items = in_body(*items)
    blocks = _section_blocks((x for x in items if not x.in_appendix), look)
    heading = _heading(Term("Appendix"), 1, look)
    heading.starts_appendix = True
    held = list(dict.fromkeys(x.title for x in items if x.in_appendix and x.title))
    if full and any(x.in_appendix for x in items):
        later = (x for x in items if x.in_appendix or (isinstance(x, Heading) and x.is_title))
        return [*blocks, heading, *_section_blocks(later, look, indent=1)]
    if held:
        titles = ("；" if look.language == "zh" else "; ").join(map(look.say, held))
        text = Term("In the full report (full=True, or --full), the appendix holds: {}.", titles)
        blocks += [heading, text]
    return blocks
