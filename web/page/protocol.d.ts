// Generated from the viewer's protocol by `UPDATE_TYPES=1 cargo test --lib -p glidr-viewer`.

export type Edition = number;

export type Revision = number;

export type Safety = "saved" | "downloaded" | "unsaved";

export type Status = { instance: number, edition: Edition, revision: Revision, generation: string, start: string, furthest: string, target: string | null, population: string, inverted: boolean, bounds: [string, string, string, string] | null, selection: [string, string, string, string] | null, playing: boolean, speed: number, speedLabel: string, 
/**
 * There is none if the steps grow.
 */
pace: Pace | null, 
/**
 * Where the pattern's script has the camera.
 */
view: View | null, 
/**
 * What the script says.
 */
message: string | null, 
/**
 * The generation and the population of the last few frames.
 */
recent: Array<[string, string]>, engine: string | null, trouble: string | null, safety: Safety, canUndo: boolean, canRedo: boolean, };

export type Pace = { rate: number, step: number, };

export type View = { 
/**
 * In cells from the middle of the pattern's start.
 */
x: number, y: number, 
/**
 * A cell is 2^(`zoom` + `fitted` * the zoom that fits the start) pixels wide, since only the page knows that zoom.
 */
zoom: number, fitted: number, };

export type Looks = { 
/**
 * All that stands between the brackets.
 */
source: string, autostart: boolean, autofit: boolean, 
/**
 * Whether there are lines between the cells, if the script says.
 */
grid: boolean | null, 
/**
 * Colours of CSS, by a state's number or by LifeViewer's name for what they paint, such as `BACKGROUND`.
 */
colours: { [key in string]: string }, labels: Array<Label>, 
/**
 * The cell from which labels count: the top-left corner of the pattern as it was opened.
 */
corner: [string, string], };

export type Label = { text: string, place: [number, number], 
/**
 * The zoom at which it has its size, as a power of two.
 */
zoom: number, size: number, isFixedSize: boolean, colour: string | null, 
/**
 * The first and the last generation in which it is shown.
 */
times: [number, number] | null, 
/**
 * In cells a generation.
 */
velocity: [number, number], };

export type Done = { notes: Array<string>, 
/**
 * If nothing was done, what the user must agree to first.
 */
question?: string, 
/**
 * If nothing was done, a sentence that names the rule whose file is needed first.
 */
missingRule?: string, status: Status, };

export type About = { instance: number, edition: Edition, title: string, author: string | null, comments: string, 
/**
 * What a file of it is called, without an extension.
 */
fileStem: string, warnings: Array<string>, 
/**
 * By its name, if the user typed one.
 */
rule: string, 
/**
 * Without its grid.
 */
plainRule: string, 
/**
 * The letter of its grid, such as T for a torus.
 */
grid: string | null, 
/**
 * What it does, a sentence at a time.
 */
ruleInWords: Array<string>, 
/**
 * The bounds of the start.
 */
home: [string, string, string, string] | null, looks: Looks, lattice: LatticeName, stateNames: Array<string>, 
/**
 * Whether a cell's fate depends on its eight neighbours, alive or dead.
 */
hasEightNeighbours: boolean, 
/**
 * The width and height of the grid, where they are finite.
 */
sides: [number | null, number | null], palettes: Palettes, 
/**
 * How many speeds there are.
 */
speeds: number, rules: Array<string>, };

export type LatticeName = "square" | "hexagonal" | "triangular";

export type Palettes = { light: PagePalette, dark: PagePalette, };

export type PagePalette = { states: Array<[number, number, number]>, shades: Array<[number, number, number]>, lines: [number, number, number], };

export type FrameAnswer = { status: Status, 
/**
 * There is none if the page's own is still true.
 */
frame?: Placement, };

export type Placement = { x: string, y: string, scale: number, width: number, height: number, 
/**
 * Otherwise they are densities.
 */
states: boolean, 
/**
 * Whether eight samples share a byte, the first in its lowest bit.
 */
packed: boolean, 
/**
 * If there are counts of neighbours, the first cell of the whole viewport. They are the last bytes, one for each of its cells.
 */
counted?: [string, string], };

export type GalleryEntry = { heading: string, name: string, aliases: Array<string>, about: string, author: string | null, width: number, 
/**
 * States, row by row.
 */
cells: Array<number>, };

export type IdentifyAnswer = { 
/**
 * Whether it is about the selection.
 */
selection: boolean, name: string | null, verdict: string, facts: Array<[string, string]>, census: Array<CountedObject>, };

export type CountedObject = { 
/**
 * The apgcode, if it has no name.
 */
name: string, count: number, };

export type SaveAnswer = { 
/**
 * That of the format that was written, which may not be the one asked for.
 */
extension: string, notes: Array<string>, 
/**
 * The edition whose edits the file has, whole. There is none for another generation, or if the format has lost some.
 */
holds: Edition | null, };
