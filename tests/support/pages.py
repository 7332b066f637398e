"""The manual's pages, parsed: their code blocks, links and headings."""

import functools
import re
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [README, *DOCS]


class Block(NamedTuple):
    language: str
    text: str
    line: int
    skipped: bool  # it follows a comment `<!-- not run: REASON -->`


@functools.cache
def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def blocks_of(page):
    tokens = _tokens(page)
    return [
        Block(token.info.strip(), token.content, token.map[0] + 2, before.content.startswith("<!-- not run:"))
        for before, token in zip(tokens, tokens[1:])
        if token.type == "fence"
    ]


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def links_of(page):
    return [token.attrs.get("href") or token.attrs["src"] for token in _inline(page) if token.type in _LINKS]


def code_spans_of(page):
    return [token.content for token in _inline(page) if token.type == "code_inline"]


def anchors_of(page):
    """As GitHub makes them from headings."""
    tokens = _tokens(page)
    titles = [title.content for opening, title in zip(tokens, tokens[1:]) if opening.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


_LINKS = ("link_open", "image")
