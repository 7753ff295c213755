// Draws regions and standing blocks on a zone's map.
import {clamp, overlaps} from "./camera.js";
import {fill, stroke, trace, traceShape} from "./symbols.js";
import {gateOf} from "./words.js";

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {import("./camera.js").Rect} Rect */
/** @typedef {import("./types.js").Region} Region */
/** @typedef {import("./canvas_view.js").Easel} View */
/** @typedef {{at?: Point, radius?: number, rect?: Rect, polygon?: Point[]}} Block */

/** On a grid, the cells whose centres are in its box. @param {import("./types.js").Zone} zone @param {Region} region */
export function regionRect({min, max, ground, cellSize}, region) {
    const whole = [min, max].flatMap(corner => ground.map(axis => corner[axis]));
    return /** @type {Rect} */ ((region.rect ?? whole).map((edge, i) => {
        const cells = (edge - whole[i % 2]) / cellSize;
        const border = i < 2 ? Math.ceil(cells - 0.5) : Math.floor(cells + 0.5);
        return cellSize ? clamp(whole[i % 2] + border * cellSize, whole[i % 2], whole[(i % 2) + 2]) : edge;
    }));
}

/** Cut off just outside the screen, since dashes cost time wherever they are.
 * @param {import("./camera.js").Camera} camera @param {Rect} rect @returns {Rect} */
function screenRect(camera, rect) {
    const edges = camera.toScreenRect(rect);
    return /** @type {Rect} */ (edges.map((edge, i) => clamp(edge, -8, (i % 2 ? camera.height : camera.width) + 8)));
}

/** One with a condition has a firm edge; one that is only a name has a dashed one.
 * @param {View} view @param {import("./types.js").Zone} zone @param {(Region | unknown)[]} emphasised */
export function drawRegions({pen, camera, palette}, zone, emphasised) {
    for (const region of zone.regions) {
        const rect = regionRect(zone, region);
        if (!overlaps(rect, camera.visible())) continue;
        const [left, top, right, bottom] = screenRect(camera, rect);
        const colour = region.requires ? palette.gated : palette.region;
        const strong = emphasised.includes(region);
        pen.beginPath();
        pen.rect(left, top, right - left, bottom - top);
        if (region.rect || strong) fill(pen, colour, (region.requires ? 0.22 : 0.08) + (strong ? 0.1 : 0));
        stroke(pen, colour, strong ? 3 : 1.5, region.requires ? [] : [6, 4]);
    }
}

/** @param {View} view @param {import("./labels.js").Labels} labels @param {import("./types.js").Zone} zone */
export function labelRegions({camera, palette}, labels, zone) {
    const smallest = zone.regions.length > 4 ? 60 : 8; // pixels
    for (const region of zone.regions) {
        const rect = regionRect(zone, region);
        const [left, top, right, bottom] = screenRect(camera, rect);
        if (!overlaps(rect, camera.visible()) || Math.max(right - left, bottom - top) < smallest) continue;
        const text = region.requires ? `${region.name} · ${gateOf(region)}` : region.name;
        const colour = region.requires ? palette.gated : palette.region;
        const edge = bottom - top > 90 ? Math.max(top, 48) : bottom; // inside a large one, and under a small one
        labels.add(text, [(left + right) / 2, edge], {colour, size: 11, gap: 1});
    }
}

/** @param {View} view @param {Block[]} blocks */
export function drawBlocks({pen, camera, palette}, blocks) {
    for (const {at, rect, polygon, radius = 0} of blocks) {
        const reach = radius * camera.scale;
        if (at) {
            traceShape(pen, "disc", camera.toScreen(at), Math.max(reach, 2));
        } else if (rect) {
            const [x, y, width, height] = camera.toBox(rect);
            pen.beginPath();
            pen.roundRect(x - reach, y - reach, width + 2 * reach, height + 2 * reach, reach);
        } else if (polygon) {
            trace(pen, polygon.map(corner => camera.toScreen(corner)));
            pen.closePath();
            pen.globalAlpha = 0.25;
            if (reach) stroke(pen, palette.block, 2 * reach);
            pen.globalAlpha = 1;
        }
        fill(pen, palette.block, 0.45);
        stroke(pen, palette.block, 2);
    }
}
