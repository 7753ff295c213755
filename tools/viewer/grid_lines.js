// The lines between a tile's cells: the rim of the floor, thin walls, cliffs, and ledges that can be jumped from.
import {clamp} from "./camera.js";

/** @typedef {import("./grid_tile.js").GridTile} GridTile */

const INKS = /** @type {const} */ (["rim", "ledge", "edge"]); // in the order that they are drawn
const [RIM, LEDGE, WALL] = [1, 2, 3];
const BOTH_WAYS = 3;

/** What lies between each cell and the next along an axis. @param {GridTile} tile @param {number} axis */
function bordersOf({columns, rows, heights, cliffs}, axis) {
    const borders = new Uint8Array(columns * rows);
    const step = axis ? columns : 1;
    for (let at = 0; at + step < borders.length; at++)
        if (Number.isNaN(heights[at]) !== Number.isNaN(heights[at + step]) && (axis || (at + 1) % columns))
            borders[at] = RIM;
    for (let at = 0; at < cliffs.length; at += 4)
        if (cliffs[at + 2] === axis)
            borders[cliffs[at + 1] * columns + cliffs[at]] = cliffs[at + 3] === BOTH_WAYS ? WALL : LEDGE;
    return borders;
}

/** For each ink, the left, top, right and bottom of its lines, in cells. Borders in a row are joined.
 * @param {GridTile} tile */
export function linesOf(tile) {
    /** @type {number[][]} */
    const lines = INKS.map(() => []);
    for (const axis of [0, 1]) {
        const borders = bordersOf(tile, axis);
        for (let at = 0; at < borders.length; at++) {
            const kind = borders[at];
            if (!kind) continue;
            const [column, row] = [at % tile.columns, Math.floor(at / tile.columns)];
            const [step, most] = axis ? [1, tile.columns - column] : [tile.columns, tile.rows - row];
            let length = 0;
            while (length < most && borders[at + length * step] === kind) borders[at + length++ * step] = 0;
            if (axis) lines[kind - 1].push(column, row + 1, column + length, row + 1);
            else lines[kind - 1].push(column + 1, row, column + 1, row + length);
        }
    }
    return lines.map(numbers => Uint16Array.from(numbers));
}

/**
 * @param {import("./canvas_view.js").Easel} easel @param {GridTile} tile
 * @param {import("./camera.js").Rect} rect where its picture was drawn, to whose rounded edges the lines keep
 * @param {boolean} withRim
 */
export function drawLines({pen, camera, palette}, tile, rect, withRim) {
    const [x, y, width, height] = camera.toBox(rect);
    const across = (width * tile.spacing) / (rect[2] - rect[0]);
    const down = (height * tile.spacing) / (rect[3] - rect[1]);
    const snap = (/** @type {number} */ pixels) => Math.round(pixels * camera.density) / camera.density;
    (tile.lines ??= linesOf(tile)).forEach((lines, index) => {
        const rim = INKS[index] === "rim";
        if (rim && !withRim) return;
        const thickness = snap(rim ? 1 : clamp(across / 4, 1, 4));
        const back = snap(thickness / 2);
        pen.fillStyle = palette[INKS[index]];
        for (let at = 0; at < lines.length; at += 4) {
            const left = snap(x + lines[at] * across), top = snap(y + lines[at + 1] * down);
            const right = snap(x + lines[at + 2] * across), bottom = snap(y + lines[at + 3] * down);
            if (right >= 0 && bottom >= 0 && left <= camera.width && top <= camera.height)
                pen.fillRect(left - back, top - back, right - left + thickness, bottom - top + thickness);
        }
    });
}
