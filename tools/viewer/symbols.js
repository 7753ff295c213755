// The small shapes that stand for things, in screen pixels.
import {distance} from "./camera.js";

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {import("./palette.js").Pen} Pen */
/** @typedef {import("./palette.js").Palette} Palette */
/** @typedef {"disc" | "diamond" | "square" | "triangle"} Shape */

export const PIN_HEIGHT = 21; // from its tip to the middle of its head
export const PIN_RADIUS = 10;

/** @type {Record<string, Point[]>} */
const CORNERS = {
    diamond: [[0, -1.3], [1.3, 0], [0, 1.3], [-1.3, 0]],
    square: [[-0.85, -0.85], [0.85, -0.85], [0.85, 0.85], [-0.85, 0.85]],
    triangle: [[0, -1.3], [1.25, 0.9], [-1.25, 0.9]],
};

/** Begins a path through the points. @param {Pen} pen @param {Point[]} points */
export function trace(pen, points) {
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
}

/** Strokes the current path. @param {Pen} pen @param {string} colour @param {number} width @param {number[]} dashes */
export function stroke(pen, colour, width, dashes = []) {
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    if (dashes.length) pen.setLineDash(dashes);
    pen.stroke();
    if (dashes.length) pen.setLineDash([]);
}

/** Fills the current path. @param {Pen} pen @param {string} colour */
export function fill(pen, colour, opacity = 1) {
    const before = pen.globalAlpha;
    pen.fillStyle = colour;
    pen.globalAlpha = before * opacity;
    pen.fill();
    pen.globalAlpha = before;
}

/** @param {Pen} pen @param {Shape} shape @param {Point} pixel @param {number} radius */
export function traceShape(pen, shape, [x, y], radius) {
    pen.beginPath();
    if (shape === "disc") pen.arc(x, y, radius, 0, 2 * Math.PI);
    else for (const [dx, dy] of CORNERS[shape]) pen.lineTo(x + dx * radius, y + dy * radius);
    pen.closePath();
}

/** A shape with a rim that parts it from the ground. @type {(pen: Pen, shape: Shape, pixel: Point, radius: number,
 *     colour: string, rim: string) => void} */
export function drawShape(pen, shape, pixel, radius, colour, rim) {
    traceShape(pen, shape, pixel, radius + 1.4);
    fill(pen, rim);
    traceShape(pen, shape, pixel, radius);
    fill(pen, colour);
}

/** @param {Pen} pen @param {Palette} palette @param {Point} pixel @param {string} text */
export function drawSign(pen, palette, [x, y], text, size = 11) {
    Object.assign(pen, {font: `700 ${size}px ${palette.font}`, textAlign: "center", textBaseline: "middle"});
    pen.fillStyle = palette.halo;
    pen.fillText(text, x, y + 0.5);
}

/** A number on a lozenge. @type {(pen: Pen, palette: Palette, pixel: Point, text: string, colour: string) => void} */
export function drawBadge(pen, palette, [x, y], text, colour) {
    const width = Math.max(18, 7 * text.length + 8);
    pen.beginPath();
    pen.roundRect(x - width / 2, y - 9, width, 18, 9);
    stroke(pen, palette.halo, 3);
    fill(pen, colour);
    drawSign(pen, palette, [x, y], text);
}

/** @param {Pen} pen @param {Palette} palette @param {Point} tip @param {"start" | "goal"} which */
export function drawPin(pen, palette, [x, y], which) {
    pen.beginPath();
    pen.arc(x, y - PIN_HEIGHT, PIN_RADIUS, Math.PI * 0.84, Math.PI * 0.16);
    pen.lineTo(x, y);
    pen.closePath();
    stroke(pen, palette.halo, 3.5);
    fill(pen, palette[which]);
    drawSign(pen, palette, [x, y - PIN_HEIGHT], which === "start" ? "A" : "B", 12);
}

/** A head that points along the line from `from`, and stops `gap` short of `to`.
 * @param {Pen} pen @param {Point} from @param {Point} to @param {string} colour */
export function drawArrowhead(pen, from, to, colour, gap = 0, size = 8) {
    const length = distance(from, to) || 1;
    const [dx, dy] = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
    /** @type {(back: number, aside: number) => Point} */
    const corner = (back, aside) => [to[0] - dx * (gap + back) - dy * aside, to[1] - dy * (gap + back) + dx * aside];
    trace(pen, [corner(0, 0), corner(size, size / 2), corner(size * 0.75, 0), corner(size, -size / 2)]);
    fill(pen, colour);
}

/** Begins a path that bows to one side, so that the way back lies apart from it. Returns the point it bows towards.
 * @param {Pen} pen @param {Point} from @param {Point} to @returns {Point} */
export function traceBow(pen, from, to) {
    /** @type {Point} */
    const bend = [(from[0] + to[0]) / 2 + (to[1] - from[1]) / 5, (from[1] + to[1]) / 2 - (to[0] - from[0]) / 5];
    trace(pen, [from]);
    pen.quadraticCurveTo(...bend, ...to);
    return bend;
}

/** Dashes cost time for their whole length, on the screen or off it. @type {(a: Point, b: Point) => number[]} */
export const dashesFor = (a, b) => (distance(a, b) < 20000 ? [6, 5] : []);
