// A grid's floor, as a pyramid of tiles. Level 0 has a sample for each cell, and each level above for twice as many.
import {ask} from "./api.js";
import {clamp, distance, ramp} from "./camera.js";
import {drawLines} from "./grid_lines.js";
import {GridTile} from "./grid_tile.js";
import {Loader} from "./loader.js";

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {import("./camera.js").Rect} Rect */
/** @typedef {import("./types.js").Zone} Zone */
/** @typedef {{level: number, column: number, row: number}} Address */

const SAMPLES = 256; // along a tile's side
const KEPT_TILES = 200;
const WIDEST_SAMPLE = 2; // pixels, before a finer level is fetched
const LINED_CELL = 3.5; // pixels, from which walls are lines
const RIMMED_CELL = 5;
const SNAP = 14; // pixels

/** @param {Zone} zone @param {object} part keys of `cells` @param {import("./palette.js").Palette} palette */
export async function fetchTile(zone, part, palette) {
    return new GridTile(await ask({op: "cells", zone: zone.name, cover: true, ...part}), zone, palette);
}

export class GridGround {
    /** @param {Zone} zone @param {import("./canvas_view.js").CanvasView} view
     * @param {GridGround | null} before the same zone before an edit, whose tiles stand in for the new ones */
    constructor(zone, view, before) {
        /** @type {Loader<GridTile> | undefined} */
        this.staleTiles = before?.tiles;
        this.zone = zone;
        this.view = view;
        /** @type {Loader<GridTile>} */
        this.tiles = new Loader(KEPT_TILES, view);
        const longest = Math.max(zone.max[0] - zone.min[0], zone.max[1] - zone.min[1]);
        this.top = Math.max(0, Math.ceil(Math.log2(Math.round(longest / zone.cellSize) / SAMPLES)));
        /** Of the floor, once that is known. @type {Rect | null} */
        this.bounds = null;
    }

    /** @param {number} level */
    #span(level) {
        return SAMPLES * 2 ** level * this.zone.cellSize;
    }

    /** @param {Address} address @returns {Rect} */
    #rectOf({level, column, row}) {
        const span = this.#span(level);
        const [left, top] = [this.zone.min[0] + column * span, this.zone.min[1] + row * span];
        return [left, top, Math.min(left + span, this.zone.max[0]), Math.min(top + span, this.zone.max[1])];
    }

    /** @param {number} level @param {Point} point @returns {Address} */
    #addressAt(level, point) {
        const {min, max, cellSize} = this.zone;
        const [column, row] = point.map((value, axis) =>
            Math.floor((clamp(value, min[axis], max[axis] - cellSize / 2) - min[axis]) / this.#span(level)));
        return {level, column, row};
    }

    /** It takes one sample more than it shows, for the walls and slopes along its far sides.
     * @param {Address} address */
    #request(address) {
        return this.tiles.get(keyOf(address), () => {
            const {cellSize, max} = this.zone;
            const [left, top, right, bottom] = this.#rectOf(address);
            const spacing = cellSize * 2 ** address.level;
            const [farX, farY] = [Math.min(right + spacing, max[0]), Math.min(bottom + spacing, max[1])];
            const cells = Math.round(Math.max(farX - left, farY - top) / cellSize);
            const rect = [left + cellSize / 2, top + cellSize / 2, farX - cellSize / 2, farY - cellSize / 2];
            return fetchTile(this.zone, {rect, samples: Math.ceil(cells / 2 ** address.level)}, this.view.palette);
        });
    }

    /** That tile, or else the finest one above it that is here. @param {Address} address */
    #standIn({level, column, row}) {
        for (; level <= this.top; level++, column >>= 1, row >>= 1) {
            const key = keyOf({level, column, row});
            const tile = this.tiles.peek(key) ?? this.staleTiles?.peek(key);
            if (tile) return tile;
        }
        return undefined;
    }

    #level() {
        const cell = this.zone.cellSize * this.view.camera.scale;
        return clamp(Math.floor(Math.log2(WIDEST_SAMPLE / cell)), 0, this.top);
    }

    /** From the middle of the screen outwards. */
    #visibleAddresses() {
        const {camera} = this.view;
        const level = this.#level();
        const [left, top, right, bottom] = camera.visible();
        const [first, last] = [this.#addressAt(level, [left, top]), this.#addressAt(level, [right, bottom])];
        const addresses = [];
        for (let row = first.row; row <= last.row; row++)
            for (let column = first.column; column <= last.column; column++) addresses.push({level, column, row});
        const middle = this.#addressAt(level, [camera.x, camera.y]);
        const away = (/** @type {Address} */ {column, row}) => distance([column, row], [middle.column, middle.row]);
        return addresses.sort((a, b) => away(a) - away(b));
    }

    /** Asks for the whole zone at its coarsest, which tells where the floor is. */
    prepare() {
        this.bounds ??= this.#request({level: this.top, column: 0, row: 0})?.floorBounds() ?? null;
    }

    /** @returns {boolean} whether more is on its way */
    draw() {
        const {pen, camera} = this.view;
        const {down} = camera;
        // Tiles' rows run down the screen, so for the other way it is the canvas that is turned over.
        pen.save();
        if (down < 0) pen.transform(1, 0, 0, -1, 0, camera.height);
        camera.down = 1;
        this.#drawTiles();
        camera.down = down;
        pen.restore();
        return this.tiles.fetchWanted();
    }

    #drawTiles() {
        const {pen, camera} = this.view;
        const cell = this.zone.cellSize * camera.scale;
        const lined = cell >= LINED_CELL;
        const addresses = this.#visibleAddresses();
        const exact = addresses.map(address => this.#request(address));
        addresses.forEach((address, i) => {
            const tile = exact[i] ?? this.#standIn(address);
            if (!tile) return;
            pen.imageSmoothingEnabled = tile.spacing > this.zone.cellSize || cell < WIDEST_SAMPLE;
            tile.draw(pen, camera, this.#rectOf(address), lined ? tile.picture : tile.pictureWithCliffs);
        });
        this.#drawCellLines();
        exact.forEach((tile, i) => {
            if (tile && lined) drawLines(this.view, tile, this.#rectOf(addresses[i]), cell >= RIMMED_CELL);
        });
    }

    #drawCellLines() {
        const {pen, camera, palette} = this.view;
        const {min, max, cellSize} = this.zone;
        const side = cellSize * camera.scale;
        if (side < 12) return;
        const [left, top, width, height] = camera.toBox([min[0], min[1], max[0], max[1]]);
        const hair = 1 / camera.density;
        pen.fillStyle = palette.wall;
        pen.globalAlpha = 0.04 + 0.14 * ramp(side, 12, 32);
        for (let x = Math.max(left, left % side); x < Math.min(camera.width, left + width); x += side)
            pen.fillRect(Math.round(x / hair) * hair, top, hair, height);
        for (let y = Math.max(top, top % side); y < Math.min(camera.height, top + height); y += side)
            pen.fillRect(left, Math.round(y / hair) * hair, width, hair);
        pen.globalAlpha = 1;
    }

    /** The centre of a cell at a point: one of floor if there is any close by. @param {Point} point */
    positionAt(point) {
        const {min, max, cellSize} = this.zone;
        const tile = this.#standIn(this.#addressAt(this.#level(), point));
        const floor = tile?.floorNear(point, SNAP / this.view.camera.scale);
        if (!floor && point.some((value, axis) => value < min[axis] || value >= max[axis])) return null;
        return (floor ?? point).map((value, axis) =>
            Number((min[axis] + (Math.floor((value - min[axis]) / cellSize) + 0.5) * cellSize).toFixed(6)));
    }
}

/** @param {Address} address */
function keyOf({level, column, row}) {
    return `${level}/${column}/${row}`;
}
