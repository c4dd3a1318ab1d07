"""The figure of the sparse engine's grid and unInit-array, before and after a deletion."""

Cell = tuple[int, int]

CELLS = [(1, 1), (2, 2), (3, 1)]
DELETED = (2, 2)

SIDE = 36
GRID_CELLS = 4
GRID_LEFT = 34
TOP = 76
ARRAY_LEFT = 270
ENTRY_WIDTH = 64
PANEL_WIDTH = 380
HEIGHT = 270

INK = "#333"
LOOP = "#2a7ab0"
STALE = "#c8442c"
LOOP_FILL = "#dcebf5"
STALE_FILL = "#f9e3df"


def label(x: float, y: float, text: object, colour: str = INK) -> str:
    return f'<text x="{x}" y="{y + 5}" fill="{colour}">{text}</text>'


def box(x: float, y: float, width: float, fill: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{SIDE}" fill="{fill}" stroke="#999"/>'


def grid_shapes(grid: dict[Cell, int], array: list[Cell]) -> list[str]:
    shapes = [label(GRID_LEFT + 2 * SIDE, TOP - 32, "grid")]
    for line in range(GRID_CELLS):
        shapes.append(label(GRID_LEFT + (line + 0.5) * SIDE, TOP - 12, line, "#888"))
        shapes.append(label(GRID_LEFT - 12, TOP + (line + 0.5) * SIDE, line, "#888"))
        shapes += [box(GRID_LEFT + x * SIDE, TOP + line * SIDE, SIDE, "none") for x in range(GRID_CELLS)]
    for (x, y), index in grid.items():
        left = GRID_LEFT + x * SIDE
        top = TOP + y * SIDE
        shapes.append(box(left, top, SIDE, LOOP_FILL if (x, y) in array else STALE_FILL))
        shapes.append(label(left + SIDE / 2, top + SIDE / 2, index))
    return shapes


def array_shapes(array: list[Cell]) -> list[str]:
    middle = ARRAY_LEFT + ENTRY_WIDTH / 2
    shapes = [label(middle, TOP - 32, "unInit-array")]
    for index, cell in enumerate(array):
        top = TOP + index * SIDE
        shapes.append(box(ARRAY_LEFT, top, ENTRY_WIDTH, LOOP_FILL))
        shapes.append(label(middle, top + SIDE / 2, cell))
        shapes.append(label(ARRAY_LEFT + ENTRY_WIDTH + 12, top + SIDE / 2, index, "#888"))
    return shapes


def arrow(cell: Cell, index: int, closes: bool) -> str:
    """From a grid entry to an entry of the array, with a head at both ends if that points back."""
    x, y = cell
    start_x = GRID_LEFT + (x + 1) * SIDE - 6
    start_y = TOP + y * SIDE + 8
    end_y = TOP + (index + 0.5) * SIDE + (0 if closes else 10)
    path = f"M{start_x} {start_y}Q{start_x + 40} {min(start_y, end_y) - 10} {ARRAY_LEFT - 2} {end_y}"
    if closes:
        style = f'stroke="{LOOP}" marker-start="url(#loop)" marker-end="url(#loop)"'
    else:
        style = f'stroke="{STALE}" stroke-dasharray="4 3" marker-end="url(#stale)"'
    return f'<path d="{path}" fill="none" stroke-width="1.5" {style}/>'


def panel(title: str, caption: str, grid: dict[Cell, int], array: list[Cell]) -> str:
    shapes = [label(PANEL_WIDTH / 2, 16, f'<tspan font-weight="bold">{title}</tspan>')]
    shapes += grid_shapes(grid, array) + array_shapes(array)
    shapes += [arrow(cell, index, array[index] == cell) for cell, index in grid.items()]
    shapes.append(label(PANEL_WIDTH / 2, HEIGHT - 26, caption))
    return "\n".join(shapes)


def arrowhead(name: str, colour: str) -> str:
    place = 'viewBox="0 0 10 10" refX="9" refY="5" markerWidth="6" markerHeight="6" orient="auto-start-reverse"'
    return f'<marker id="{name}" {place}><path d="M0 0L10 5L0 10z" fill="{colour}"/></marker>'


def svg() -> str:
    array = list(CELLS)
    grid = {cell: index for index, cell in enumerate(array)}
    before = panel("Figure 1: three live cells", "Every loop closes.", grid, array)

    hole = grid[DELETED]
    array[hole] = array.pop()
    grid[array[hole]] = hole
    after = panel(f"Figure 2: after deleting {DELETED}", "The last entry has filled the hole.", grid, array)

    size = f'viewBox="0 0 {2 * PANEL_WIDTH} {HEIGHT}" width="{2 * PANEL_WIDTH}" height="{HEIGHT}"'
    font = 'font-family="sans-serif" font-size="14" text-anchor="middle"'
    return f"""<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>
{arrowhead("loop", LOOP)}
{arrowhead("stale", STALE)}
<rect width="100%" height="100%" fill="white"/>
{before}
<g transform="translate({PANEL_WIDTH})">
{after}
</g>
</svg>
"""
