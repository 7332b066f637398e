"""What a site's chain of calls says about it."""

from __future__ import annotations

import attrs

from clt_core.evaluator.contract import Loop, Site
from clt_core.ir.diagnostic import Frame

LoopSite = tuple[Site, Loop]
"""A loop under one chain of calls."""


@attrs.frozen
class SiteInfo:
    loops: tuple[LoopSite, ...]  # around the instruction, through all its callers, innermost first
    tags: tuple[str, ...]


def site_info(site: Site) -> SiteInfo:
    if site.info is None:
        if site.caller is None or site.point is None:
            site.info = SiteInfo((), ())
        else:
            outer = site_info(site.caller)
            own = tuple((site.caller, loop) for loop in site.point.loops)
            tags = tuple(tag for loop in site.point.loops for tag in loop.tags)
            site.info = SiteInfo(own + outer.loops, tags + outer.tags)
    return site.info  # type: ignore[no-any-return]


def stack_of(site: Site | None) -> tuple[Frame, ...]:
    frames = []
    while site is not None and site.point is not None:
        frames.append(site.point.frame)
        site = site.caller
    return tuple(frames)
