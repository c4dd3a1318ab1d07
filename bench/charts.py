"""The charts of docs/performance.md and docs/sparse.md, as SVG."""

import math
import statistics

WIDTH = 720
HEIGHT = 260
LEFT = 44
RIGHT = WIDTH - 12
TOP = 14
BOTTOM = HEIGHT - 30
TICKS = (0.5, 1, 2, 5, 10, 20, 50)
DIVISIONS = 4
MILLISECONDS_TICK = 10

INK = "#444"
FASTER = "#2a7ab0"
SLOWER = "#c8442c"


def height_of(speed_up: float) -> float:
    """The y of a speed-up. One beyond the scale is drawn at its end."""
    least = TICKS[0]
    most = TICKS[-1]
    share = math.log(min(max(speed_up, least), most) / least) / math.log(most / least)
    return BOTTOM - share * (BOTTOM - TOP)


def level(speed_up: float, style: str) -> str:
    return f'<path d="M{LEFT} {height_of(speed_up):.1f}H{RIGHT}" {style}/>'


def label(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{INK}">{text}</text>'


def bars(speed_ups: list[float]) -> list[str]:
    width = (RIGHT - LEFT) / len(speed_ups)
    shapes = []
    for place, speed_up in enumerate(sorted(speed_ups)):
        x = LEFT + (place + 0.5) * width
        colour = FASTER if speed_up >= 1 else SLOWER
        path = f"M{x:.1f} {height_of(1):.1f}V{height_of(speed_up):.1f}"
        shapes.append(f'<path d="{path}" stroke="{colour}" stroke-width="{0.8 * width:.1f}"/>')
    return shapes


def spread_chart(speed_ups: list[float]) -> str:
    """A bar for each speed-up, in order, on a logarithmic scale."""
    mean = statistics.geometric_mean(speed_ups)
    shapes = []
    for tick in TICKS:
        shapes.append(level(tick, f'stroke="{INK if tick == 1 else "#ddd"}"'))
        shapes.append(label(LEFT - 6, height_of(tick) + 4, f"{tick:g}x", "end"))
    shapes += bars(speed_ups)
    shapes.append(level(mean, f'stroke="{INK}" stroke-dasharray="4 3"'))
    shapes.append(label(LEFT + 6, height_of(mean) - 5, f"geometric mean {mean:.1f}", "start"))
    caption = f"glidr's speed over bgolly's on {len(speed_ups)} files, from the worst to the best"
    return chart(shapes, caption)


def scaling_chart(milliseconds: dict[int, float]) -> str:
    """A dot for each number of cells, and the straight line through the origin that fits them best."""
    most_cells = max(milliseconds)
    slope = sum(cells * time for cells, time in milliseconds.items()) / sum(cells**2 for cells in milliseconds)
    longest = max(*milliseconds.values(), slope * most_cells)
    tick = MILLISECONDS_TICK * math.ceil(longest / MILLISECONDS_TICK / DIVISIONS)

    def x_of(cells: float) -> float:
        return LEFT + 10 + cells / most_cells * (RIGHT - LEFT - 40)

    def y_of(time: float) -> float:
        return BOTTOM - 16 - time / (tick * DIVISIONS) * (BOTTOM - 16 - TOP)

    shapes = []
    for division in range(DIVISIONS + 1):
        y = y_of(division * tick)
        cells = most_cells * division // DIVISIONS
        shapes.append(f'<path d="M{x_of(0)} {y:.1f}H{x_of(most_cells)}" stroke="#ddd"/>')
        shapes.append(label(x_of(0) - 6, y + 4, f"{division * tick} ms", "end"))
        shapes.append(label(x_of(cells), BOTTOM, f"{cells:,}", "middle"))
    line = f"M{x_of(0)} {y_of(0)}L{x_of(most_cells)} {y_of(slope * most_cells):.1f}"
    shapes.append(f'<path d="{line}" stroke="{INK}" stroke-dasharray="4 3"/>')
    for cells, time in milliseconds.items():
        shapes.append(f'<circle cx="{x_of(cells):.1f}" cy="{y_of(time):.1f}" r="4" fill="{FASTER}"/>')
    return chart(shapes, "The time for one generation, by the number of live cells. The dashed line is straight.")


def chart(shapes: list[str], caption: str) -> str:
    background = f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>'
    shapes = [background, *shapes, label((LEFT + RIGHT) / 2, HEIGHT - 9, caption, "middle")]
    size = f'viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" height="{HEIGHT}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([opening, *shapes, "</svg>\n"])
