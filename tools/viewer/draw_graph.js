// Draws the world graph's nodes and edges: dots from afar, and cards with a map on each from near by.
import {boundsOf, clamp, distance, overlaps} from "./camera.js";
import {dashesFor, drawArrowhead, drawBadge, drawShape, fill, stroke, trace, traceShape} from "./symbols.js";

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {import("./graph_model.js").GraphNode} GraphNode */
/** @typedef {import("./graph_model.js").GraphEdge} GraphEdge */
/** @typedef {import("./canvas_view.js").Easel} Easel */

const CARDS_FROM = 72; // pixels for each unit of the layout
const CARD = [0.4, 0.3]; // half its width and height, in those units

/** @type {(scale: number, node: GraphNode) => boolean} */
export const isCard = (scale, node) => scale >= CARDS_FROM && node.zone !== null;

/** Half its width and height, in pixels. @param {number} scale @param {GraphNode} node @returns {Point} */
export function reachOf(scale, node) {
    if (isCard(scale, node)) return [CARD[0] * scale, CARD[1] * scale];
    const weight = Math.sqrt(node.neighbours.size);
    const radius = clamp(scale * (0.15 + 0.085 * weight), 1.2, node.zone ? Math.min(16, 5 + 2 * weight) : 8);
    return [radius, radius];
}

/** Where the line between two nodes leaves the first, and where it meets the second.
 * @param {import("./camera.js").Camera} camera @param {GraphNode} a @param {GraphNode} b @returns {[Point, Point]} */
export function endsBetween(camera, a, b) {
    const [dx, dy] = [b.point[0] - a.point[0], b.point[1] - a.point[1]];
    /** @type {(node: GraphNode, sign: number) => Point} */
    const rim = (node, sign) => {
        const [across, down] = reachOf(camera.scale, node);
        const share = isCard(camera.scale, node) ? Math.min((across + 3) / Math.abs(dx), (down + 3) / Math.abs(dy))
            : (across + 1) / distance(a.point, b.point);
        const [x, y] = camera.toScreen(node.point);
        return [x + sign * dx * share, y + sign * dy * share];
    };
    return [rim(a, 1), rim(b, -1)];
}

/** An edge that leads only one way has an arrow, and one that is closed or leads to a hub is dashed.
 * @param {Easel} easel @param {GraphEdge} edge @param {string} colour @param {number} width */
export function drawEdge({pen, camera}, {a, b, onward, back}, colour, width) {
    const ends = endsBetween(camera, a, b);
    const [from, to] = onward ? ends : [ends[1], ends[0]];
    const detailed = width > 1 || camera.scale >= 36;
    trace(pen, ends);
    stroke(pen, colour, width, detailed && (!b.zone || !(onward || back)) ? dashesFor(from, to) : []);
    if (detailed && onward !== back) drawArrowhead(pen, from, to, colour, -1, 4 + 2.5 * width);
}

/** Long edges are faint, so that the lie of the land shows through them.
 * @param {Easel} easel @param {GraphEdge[]} edges @param {number} opacity */
export function drawEdges(easel, edges, opacity) {
    const {pen, camera, palette} = easel;
    const visible = camera.visible();
    const width = camera.scale < CARDS_FROM ? 1 : 1.6; // the thinnest lines are drawn several times faster
    for (const edge of edges) {
        const {a, b} = edge;
        if (!overlaps(boundsOf([a.point, b.point]), visible)) continue;
        pen.globalAlpha = opacity * clamp(3.5 / distance(a.point, b.point), 0.25, b.zone ? 1 : 0.55);
        drawEdge(easel, edge, b.zone ? palette.line : palette.hub, width);
    }
    pen.globalAlpha = 1;
}

/** Hues are a golden angle apart. @type {(palette: Easel["palette"], node: GraphNode) => string} */
export const districtColour = (palette, {district, edges}) =>
    district >= 0 ? `hsl(${215 + district * 137.5} 48% 54%)` : edges.length ? palette.node : palette.line;

/**
 * @param {Easel} easel @param {GraphNode} node
 * @param {string | undefined} accent the colour that singles it out, if any
 * @param {HTMLCanvasElement | string | undefined} face a card's picture, or a dot's colour
 */
export function drawNode({pen, camera, palette}, node, accent, face) {
    const [x, y] = camera.toScreen(node.point);
    const [across, down] = reachOf(camera.scale, node);
    if (!node.zone) {
        drawShape(pen, "diamond", [x, y], Math.max(across, 4), accent ?? palette.hub, palette.halo);
    } else if (isCard(camera.scale, node)) {
        const rim = clamp(across / 14, 3, 5);
        pen.beginPath();
        pen.roundRect(x - across, y - down, 2 * across, 2 * down, 2 * rim);
        fill(pen, palette.card);
        stroke(pen, accent ?? palette.line, accent ? 3 : 1);
        if (face instanceof HTMLCanvasElement)
            pen.drawImage(face, x - across + rim, y - down + rim, 2 * (across - rim), 2 * (down - rim));
    } else if (accent) {
        drawShape(pen, "disc", [x, y], Math.max(across, 3.5), accent, palette.halo);
    } else {
        traceShape(pen, "disc", [x, y], across);
        fill(pen, typeof face === "string" ? face : palette.line);
    }
}

/** @param {Easel} easel @param {GraphNode} node @param {{count: number, severity: "error" | "warning"}} flaws */
export function drawFlaws({pen, camera, palette}, node, {count, severity}) {
    const [x, y] = camera.toScreen(node.point);
    const [across, down] = reachOf(camera.scale, node);
    if (isCard(camera.scale, node))
        return drawBadge(pen, palette, [x + across - 3, y - down + 3], String(count), palette[severity]);
    const size = clamp(camera.scale / 5, 1.5, 4.5);
    drawShape(pen, "triangle", [x + across, y - down], size, palette[severity], palette.halo);
}

/** @param {Easel} easel @param {{from: GraphNode, to: GraphNode, active: boolean}} hop */
export function drawHop({pen, camera, palette}, {from, to, active}) {
    const ends = endsBetween(camera, from, to);
    const colour = active ? palette.selection : palette.route;
    const head = clamp(distance(...ends) / 2, 0, 13);
    const share = 1 - (0.6 * head) / (distance(...ends) || 1);
    const [[x, y], tip] = ends;
    trace(pen, [[x, y], [x + (tip[0] - x) * share, y + (tip[1] - y) * share]]);
    stroke(pen, colour, 3.5);
    drawArrowhead(pen, ...ends, colour, 0, head);
}
