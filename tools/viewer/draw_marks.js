// Draws links, places and findings on a zone's map.
import {distance, holds} from "./camera.js";
import {groundPoint, pixelOfMark} from "./marks.js";
import {dashesFor, drawArrowhead, drawShape, drawSign, fill, stroke, traceBow, traceShape} from "./symbols.js";

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {import("./marks.js").Mark} Mark */
/** @typedef {import("./canvas_view.js").Easel} View */

export const FULL_RADIUS = 5;
const SPECK = 2.6; // marks with a smaller radius are faint squares, which are drawn many times faster
const MOST_ARROWS = 150;
const MOST_FLAWS_AFAR = 300;
const MOST_LABELS = 70;
const SAME_LABEL_APART = 220; // pixels

/** @param {View} view @param {Mark} mark @param {number} radius */
function drawMark({pen, camera, palette}, mark, radius, pixel = pixelOfMark(camera, mark, radius)) {
    const finding = mark.item.type === "finding";
    const size = radius * (finding ? 1.25 : mark.hollow ? 0.75 : 1);
    drawShape(pen, mark.shape, pixel, size, palette[mark.ink], palette.halo);
    if (finding && radius >= FULL_RADIUS) drawSign(pen, palette, [pixel[0], pixel[1] + 1], "!", 9);
    if (mark.hollow) {
        traceShape(pen, mark.shape, pixel, radius * 0.42);
        fill(pen, palette.halo);
    }
    if (mark.ink === "closed") drawSign(pen, palette, pixel, "×", radius * 2);
}

/** @param {View} view @param {Mark} mark @param {number} radius @param {number} width */
function drawArrow({pen, camera, palette}, mark, radius, width) {
    const {item, partner} = mark;
    if (!partner || item.type !== "link") return;
    const [from, to] = (mark.hollow ? [partner, mark.point] : [mark.point, partner]).map(end => camera.toScreen(end));
    if (distance(from, to) < 4 * radius) return;
    const bend = traceBow(pen, from, to);
    stroke(pen, palette[mark.ink], width, item.closed ? dashesFor(from, to) : []);
    drawArrowhead(pen, bend, to, palette[mark.ink], radius + 1, 5 + 2 * width);
    if (item.bothWays) drawArrowhead(pen, bend, from, palette[mark.ink], radius + 1, 5 + 2 * width);
}

/** Only links with both ends in view get an arrow, or a continent would be all arrows.
 * @param {View} view @param {Mark[]} marks @param {number} radius */
function drawArrows(view, marks, radius) {
    const {camera, pen} = view;
    const rect = camera.visible(40);
    const shown = marks.filter(({partner, point, hollow}) =>
        partner && !hollow && holds(rect, partner) && distance(point, partner) * camera.scale >= 4 * radius);
    if (shown.length > MOST_ARROWS) return;
    const drawn = new Set();
    pen.globalAlpha = shown.length > 20 ? 0.4 : 0.75;
    for (const mark of shown) if (drawn.size < drawn.add(mark.item).size) drawArrow(view, mark, radius, 1.4);
    pen.globalAlpha = 1;
}

/** The ground from which a link takes whoever steps on it. @param {View} view @param {Mark} mark
 * @param {number} cellSize */
function drawTrigger({pen, camera, palette}, {item, point, hollow, ink}, cellSize) {
    if (item.type !== "link" || hollow) return;
    const {row} = item;
    const boxed = row.trigger_min_x !== undefined;
    const reach = (row.trigger ?? 0) * camera.scale;
    if (!boxed && reach <= FULL_RADIUS) return;
    const half = boxed ? (camera.scale * cellSize) / 2 : 0; // a rectangle's edges run through the cells' centres
    const [x, y, width, height] = camera.toBox(boxed
        ? [row.trigger_min_x, row.trigger_min_y, row.trigger_max_x, row.trigger_max_y] : [...point, ...point]);
    pen.beginPath();
    pen.roundRect(x - reach - half, y - reach - half, width + 2 * (reach + half), height + 2 * (reach + half), reach);
    fill(pen, palette[ink], 0.18);
    stroke(pen, palette[ink], 1);
}

/** @param {View} view @param {Mark[]} marks the most important first @param {number} radius
 * @param {number} cellSize */
export function drawMarks(view, marks, radius, cellSize) {
    const {pen, camera, palette} = view;
    if (radius >= SPECK) {
        for (const mark of marks) drawTrigger(view, mark, cellSize);
        drawArrows(view, marks, radius);
        for (const mark of [...marks].reverse()) drawMark(view, mark, radius);
        return;
    }
    let ink = "";
    pen.globalAlpha = 0.45 + (0.5 * radius) / SPECK;
    for (const mark of [...marks].reverse()) {
        if (mark.ink !== ink) pen.fillStyle = palette[(ink = mark.ink)];
        const [x, y] = pixelOfMark(camera, mark, radius);
        pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    }
    pen.globalAlpha = 1;
    for (const mark of marks.filter(({ink}) => ink === "error" || ink === "warning").slice(0, MOST_FLAWS_AFAR))
        drawMark(view, mark, 3, pixelOfMark(camera, mark, radius));
}

/** Rings what is hovered or selected, and shows where it leads however far that is.
 * @param {View} view @param {Mark[]} marks of one item @param {number} radius of the others @param {string} colour */
export function drawEmphasis(view, marks, radius, colour) {
    if (marks.length) drawArrow(view, marks[0], FULL_RADIUS + 5, 2.2);
    for (const mark of marks) {
        const pixel = pixelOfMark(view.camera, mark, radius);
        traceShape(view.pen, "disc", pixel, FULL_RADIUS + 6);
        fill(view.pen, colour, 0.22);
        stroke(view.pen, colour, 2);
        drawMark(view, mark, FULL_RADIUS, pixel);
    }
}

/** @param {View} view @param {import("./labels.js").Labels} labels @param {Mark[]} marks @param {number} radius */
export function labelMarks({camera, palette}, labels, marks, radius) {
    if (radius < SPECK) return;
    for (const mark of marks) labels.reserveRound(pixelOfMark(camera, mark, radius), radius);
    /** Where each text already stands: a wide gate is many links, and needs one name. @type {Map<string, Point[]>} */
    const said = new Map();
    for (const {label, point, ink, item} of marks) {
        const pixel = camera.toScreen(point);
        const earlier = said.get(label) ?? [];
        if (!label || earlier.some(other => distance(other, pixel) < SAME_LABEL_APART)) continue;
        const lettering = item.type === "place" ? {bold: true} : {colour: palette[ink], size: 11};
        if (labels.add(label, pixel, {...lettering, gap: radius + 1})) said.set(label, [...earlier, pixel]);
        if (labels.placed.length >= MOST_LABELS) return;
    }
}

/** Roads and their waypoints. @param {View} view @param {import("./types.js").Zone} zone */
export function drawRoads({pen, camera, palette}, zone) {
    const pixelOf = (/** @type {import("./types.js").Waypoint} */ {position}) =>
        camera.toScreen(groundPoint(zone, position.at));
    /** @type {import("./camera.js").Rect} */
    const screen = [-10, -10, camera.width + 10, camera.height + 10];
    const stops = zone.waypoints.map(pixelOf).filter(pixel => holds(screen, pixel));
    const crowded = stops.length > 600;
    for (const road of zone.roads) {
        const [from, to] = [pixelOf(road.from), pixelOf(road.to)];
        pen.beginPath();
        pen.moveTo(...from);
        pen.lineTo(...to);
        stroke(pen, palette.road, crowded ? 1 : 4);
        if (!road.bothWays && !crowded && distance(from, to) > 30)
            drawArrowhead(pen, from, to, palette.road, distance(from, to) / 2 - 7, 14);
    }
    if (!crowded) for (const pixel of stops) drawShape(pen, "disc", pixel, 2.8, palette.halo, palette.road);
}
