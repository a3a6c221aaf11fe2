"""Report tables, and one renderer for each format. Nothing here knows any statistics."""

from statclust.reporting import _sentences as sentences
from statclust.reporting._content import SIG, Footnote, Line, excerpt
from statclust.reporting._items import (
    Figure,
    Heading,
    Item,
    Listing,
    Note,
    Summary,
    Table,
    appendix,
    in_body,
)
from statclust.reporting._naming import KEY, KEY_HEADING, checked_names, named
from statclust.reporting._numbers import spss_number
from statclust.reporting._report import Report
from statclust.reporting._saving import SUFFIXES
from statclust.reporting._terms import Look, Nameable, Naming, Say, Term, VariableName, terms
