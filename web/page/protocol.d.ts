// Generated from the viewer's protocol by `UPDATE_TYPES=1 cargo test --lib -p glidr-viewer`.

export type Edition = number;

export type Revision = number;

export type Safety = "saved" | "downloaded" | "unsaved";

export type Status = { instance: number, edition: Edition, revision: Revision, generation: string, start: string, furthest: string, target: string | null, population: string, inverted: boolean, bounds: [string, string, string, string] | null, selection: [string, string, string, string] | null, playing: boolean, speed: number, engine: string | null, trouble: string | null, safety: Safety, canUndo: boolean, canRedo: boolean, };

export type Done = { notes: Array<string>, 
/**
 * If nothing was done, what the user must agree to first.
 */
question?: string, status: Status, };

export type About = { instance: number, edition: Edition, title: string, author: string | null, comments: string, 
/**
 * What a file of it is called, without an extension.
 */
fileStem: string, warnings: Array<string>, 
/**
 * By its name, if the user typed one.
 */
rule: string, lattice: LatticeName, stateNames: Array<string>, 
/**
 * Whether a cell's fate depends on its eight neighbours, alive or dead.
 */
hasEightNeighbours: boolean, 
/**
 * The width and height of the grid, where they are finite.
 */
sides: [number | null, number | null], palettes: Palettes, speeds: Array<string>, rules: Array<string>, };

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
packed: boolean, };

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
