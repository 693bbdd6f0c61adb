"""Draws the benchmark's ratios as an SVG chart.

cargo bench --bench render | python3 tools/chart.py > docs/ratios.svg
"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Iterator

COLOURS = {
    "render": "#0072b2",
    "render_json": "#56b4e9",
    "append_json": "#d55e00",
    "sync_json": "#e69f00",
}
WIDTH, HEIGHT, LEFT, TOP, BOTTOM = 760, 330, 56, 64, 296
DECADES = 4
BAR = 30


def read_table(lines: Iterable[str]) -> tuple[list[str], dict[str, list[str]]]:
    """The shapes, and each row's cells, of the table headed "times faster"."""
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if "|" in line]
    start = next((at for at, row in enumerate(rows) if row[0] == "times faster"), None)
    if start is None:
        sys.exit("error: the input has no table headed 'times faster'")
    return rows[start][1:], {row[0]: row[1:] for row in rows[start + 2 :]}


def height_of(ratio: float) -> float:
    return BOTTOM - (BOTTOM - TOP) * math.log10(ratio) / DECADES


def text(x: float, y: float, words: str, anchor: str = "middle", size: int = 12) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" font-size="{size}">{words}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}"'
    return f'<rect {place} fill="{colour}"/>'


def draw(shapes: list[str], rows: dict[str, list[str]]) -> Iterator[str]:
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}"'
        ' font-family="sans-serif">'
    )
    yield box(0, 0, WIDTH, HEIGHT, "white")
    yield text(LEFT, 22, "Times faster than minijinja (log scale)", "start", 15)
    for place, (name, colour) in enumerate(COLOURS.items()):
        yield box(LEFT + 130 * place, 35, 12, 12, colour)
        yield text(LEFT + 130 * place + 17, 45, name, "start")
    for ratio in (10**decade for decade in range(DECADES + 1)):
        yield box(LEFT, height_of(ratio), WIDTH - LEFT - 8, 1, "#dddddd")
        yield text(LEFT - 6, height_of(ratio) + 4, f"{ratio:,}", "end")
    for column, shape in enumerate(shapes):
        middle = LEFT + (WIDTH - LEFT - 8) * (column + 0.5) / len(shapes)
        bars = [(name, float(rows[name][column])) for name in COLOURS if rows[name][column]]
        for place, (name, value) in enumerate(bars):
            x, y = middle + BAR * (place - len(bars) / 2), height_of(value)
            yield box(x + 1, y, BAR - 2, BOTTOM - y, COLOURS[name])
            yield text(x + BAR / 2, y - 4, f"{value:,.0f}", size=11)
        yield text(middle, BOTTOM + 20, shape)
    yield "</svg>"


if __name__ == "__main__":
    print("\n".join(draw(*read_table(sys.stdin))))
