"""A sweep as one SVG: four log-log panels. Drawn here so that every installation gets its plot."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from html import escape

import attrs

from clt_core.support.files import printable
from clt_core.sweep.grid import Point
from clt_core.sweep.outcome import Row
from clt_core.sweep.table import bytes_text, is_timed, point_text, result_text

_PANELS = {
    "payload_bytes": "Payload between ranks, bytes",
    "requests": "Requests between ranks",
    "control_bytes": "Control traffic, bytes",
    "actions": "Actions",
}
_TIMED_PANELS = {
    "time_us": "Estimated time, microseconds",
    "busbw_gb_per_s": "Estimated bus bandwidth, GB/s",
    "payload_bytes": _PANELS["payload_bytes"],
    "requests": _PANELS["requests"],
}
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000", "#8c6d31")
_DASHES = ("none", "7 3", "2 3", "9 3 2 3")
_WIDTH, _PANEL_WIDTH, _PANEL_HEIGHT = 960, 370, 210
_LEFT, _TOP, _COLUMN, _LINE = 85, 75, 470, 295
_LEGEND_COLUMNS, _LEGEND_LINE = 5, 20
_MOST_TICKS = 7


@attrs.frozen
class _Scale:
    """Logarithmic. Zero, if it occurs, gets a place of its own below the smallest value."""

    low: float
    high: float
    start: float
    length: float

    @classmethod
    def over(cls, values: Sequence[float], start: float, length: float) -> _Scale:
        logs = [math.log2(value) for value in values if value] or [0.0]
        low, high = min(logs), max(logs)
        return cls(low - max(1, (high - low) / 5) * (0 in values and any(values)), high, start, length)

    def __call__(self, value: float) -> float:
        position = math.log2(value) if value else self.low
        share = (position - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(self.start + self.length * (0.05 + 0.9 * share), 1)


def plot_svg(title: str, rows: Sequence[Row]) -> str:
    """Across runs the size if it was swept, else the ranks, else the blocks; the other two make the series."""
    swept = [name for name in ("size", "ranks", "blocks") if len({getattr(row.asked, name) for row in rows}) > 1]
    axis = swept[0] if swept else "ranks"
    series: dict[Point, list[tuple[int, Row]]] = {}
    for row in rows:
        series.setdefault(attrs.evolve(row.asked, **{axis: None}), []).append((getattr(row.bound, axis) or 0, row))
    legend = [point_text(point) for point in series if point != Point()]
    height = _TOP + 2 * _LINE + math.ceil(len(legend) / _LEGEND_COLUMNS) * _LEGEND_LINE
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" viewBox="0 0 {_WIDTH} {height}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        _text(_LEFT, 30, title, "start", 'font-size="17" font-weight="bold"'),
    ]
    if failures := sum(not row.outcome.ok for row in rows):
        note = f"{failures} of {len(rows)} points failed: crosses on the axis"
        parts.append(_text(_LEFT + _COLUMN + _PANEL_WIDTH, 48, note, "end", 'fill="#b00020"'))
    for number, field in enumerate(_TIMED_PANELS if is_timed(rows) else _PANELS):
        parts += _panel(field, axis, list(series.values()), _LEFT + number % 2 * _COLUMN, _TOP + number // 2 * _LINE)
    for number, label in enumerate(legend):
        line, column = divmod(number, _LEGEND_COLUMNS)
        x, y = _LEFT + column * 172, _TOP + 2 * _LINE - 15 + line * _LEGEND_LINE
        parts += [f'<path d="M{x} {y}h26" {_stroke(number)}/>', _text(x + 32, y + 4, label, "start")]
    return "\n".join([*parts, "</svg>\n"])


def _panel(field: str, axis: str, series: list[list[tuple[int, Row]]], left: int, top: int) -> Iterator[str]:
    bottom, right = top + _PANEL_HEIGHT, left + _PANEL_WIDTH
    xs = sorted({x for points in series for x, _ in points})
    ys = [getattr(row.outcome, field) for points in series for _, row in points if row.outcome.ok]
    ticks = _round_ticks([y for y in ys if y is not None], 2 if field.endswith("bytes") else 10)
    across, up = _Scale.over(xs, left, _PANEL_WIDTH), _Scale.over(ticks, bottom, -_PANEL_HEIGHT)
    yield _text(left, top - 9, (_PANELS | _TIMED_PANELS)[field], "start", 'font-weight="bold"')
    yield _text((left + right) / 2, bottom + 37, axis)
    for x in map(int, _spaced(xs, across, _PANEL_WIDTH / _MOST_TICKS)):
        yield f'<path d="M{across(x)} {top}V{bottom}" stroke="#e6e6e6"/>'
        yield _text(across(x), bottom + 19, bytes_text(x) if axis == "size" else str(x))
    for y in _spaced(ticks, up, _PANEL_HEIGHT / (_MOST_TICKS + 1)):
        yield f'<path d="M{left} {up(y)}H{right}" stroke="#e6e6e6"/>'
        yield _text(left - 7, up(y) + 4, bytes_text(int(y)) if field.endswith("bytes") else f"{y:,.12g}", "end")
    yield f'<path d="M{left} {top}V{bottom}H{right}" fill="none" stroke="#666"/>'
    for number, points in enumerate(series):
        path, pen, colour = "", "M", _COLOURS[number % len(_COLOURS)]
        for x, row in points:
            value, where = getattr(row.outcome, field), point_text(row.bound)
            if row.outcome.ok and value is None:  # a bandwidth, where the case expects no collective
                continue
            if row.outcome.ok:
                path, pen = f"{path}{pen}{across(x)} {up(value)}", "L"
                tip = f"<title>{where}: {value:,}</title>"
                yield f'<circle cx="{across(x)}" cy="{up(value)}" r="3" fill="{colour}">{tip}</circle>'
            else:  # what a failed run moved before it stopped is no measurement, so the line breaks
                pen, tip = "M", f"<title>{where}: {result_text(row)}</title>"
                cross = f"M{across(x) - 4:.1f} {bottom - 4}l8 8m0 -8l-8 8"
                yield f'<path d="{cross}" stroke="{colour}" stroke-width="2">{tip}</path>'
        yield f'<path d="{path}" {_stroke(number)}/>'


def _round_ticks(values: Sequence[float], base: int) -> list[float]:
    """Round numbers that enclose the values."""
    ticks: list[float] = [0] * (0 in values)
    if positive := [value for value in values if value]:
        low, high = min(positive), max(positive)
        leads = (1, 2, 5) if base == 10 and high < 100 * low else (1,)
        powers = range(math.floor(math.log(low, base)) - 1, math.ceil(math.log(high, base)) + 2)
        ladder = [lead * base**power for power in powers for lead in leads]
        first, last = max(tick for tick in ladder if tick <= low), min(tick for tick in ladder if tick >= high)
        ticks += [tick for tick in ladder if first <= tick <= last]
    return ticks


def _spaced(values: Sequence[float], scale: Callable[[float], float], gap: float) -> Iterator[float]:
    last = math.inf
    for value in values:
        if abs(scale(value) - last) >= gap:
            last = scale(value)
            yield value


def _stroke(number: int) -> str:
    turn, colour = divmod(number, len(_COLOURS))
    return f'fill="none" stroke="{_COLOURS[colour]}" stroke-width="2" stroke-dasharray="{_DASHES[turn % len(_DASHES)]}"'


def _text(x: float, y: float, text: str, anchor: str = "middle", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {style}>{escape(printable(text))}</text>'
