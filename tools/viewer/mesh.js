// A navmesh seen from above: which floors lie at a point, and which sides of its faces are walls.
import {boundsOf, clamp, distance, holds} from "./camera.js";

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {import("./camera.js").Rect} Rect */
/**
 * @typedef {object} Face
 * @property {Point[]} corners along the ground axes
 * @property {number[]} heights of the corners
 * @property {Rect} bounds
 * @property {number} low
 * @property {number} high
 * @property {[Point, Point][]} walls
 */

export const STOREY = 1; // floors that are nearer in height than this are one

/** Twice the triangle's area, signed. @type {(a: Point, b: Point, c: Point) => number} */
const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

/** @param {Face} face @param {Point} point @returns {number | null} */
function heightOn({corners, heights}, point) {
    for (let i = 2; i < corners.length; i++) {
        const [a, b, c] = [corners[0], corners[i - 1], corners[i]];
        const area = turn(a, b, c);
        const [u, v] = [turn(point, b, c) / area, turn(a, point, c) / area];
        if (Math.min(u, v, 1 - u - v) >= -1e-9) return u * heights[0] + v * heights[i - 1] + (1 - u - v) * heights[i];
    }
    return null;
}

/** @param {Point[]} corners @returns {Point} */
function middleOf(corners) {
    const mean = (/** @type {number} */ axis) => corners.reduce((sum, at) => sum + at[axis], 0) / corners.length;
    return [mean(0), mean(1)];
}

export class Mesh {
    /** @param {number[][][]} polygons as `floor` gives them @param {import("./types.js").Zone} zone */
    constructor(polygons, {ground, up}) {
        /** From the lowest up, which is the order to paint them in. @type {Face[]} */
        this.faces = polygons.map(polygon => {
            const corners = polygon.map(at => /** @type {Point} */ ([at[ground[0]], at[ground[1]]]));
            const heights = polygon.map(at => at[up]);
            const [low, high] = [Math.min(...heights), Math.max(...heights)];
            return {corners, heights, bounds: boundsOf(corners), low, high, walls: []};
        }).sort((a, b) => a.low + a.high - b.low - b.high);
        this.bounds = boundsOf(this.faces.flatMap(face => face.corners));
        this.low = this.faces.reduce((low, face) => Math.min(low, face.low), Infinity);
        this.high = this.faces.reduce((high, face) => Math.max(high, face.high), -Infinity);
        this.side = Math.ceil(Math.sqrt(this.faces.length)) || 1;
        /** The faces that touch each of `side` by `side` buckets. @type {Face[][]} */
        this.buckets = Array.from({length: this.side ** 2}, () => []);
        for (const face of this.faces) this.#file(face);
        for (const face of this.faces) this.#findWalls(face);
        /** Whether any floor hides another. */
        this.stacked = this.faces.some(face =>
            this.heightsAt(middleOf(face.corners)).some(height => height < face.low - STOREY));
    }

    /** @param {number} value @param {number} axis */
    #bucketAlong(value, axis) {
        const share = (value - this.bounds[axis]) / (this.bounds[axis + 2] - this.bounds[axis]);
        return clamp(Math.floor(share * this.side) || 0, 0, this.side - 1);
    }

    /** @param {Face} face */
    #file(face) {
        const [left, top, right, bottom] = face.bounds.map((edge, i) => this.#bucketAlong(edge, i % 2));
        for (let row = top; row <= bottom; row++)
            for (let column = left; column <= right; column++) this.buckets[row * this.side + column].push(face);
    }

    /** Looks just past each side for more floor, since faces that meet need not share corners. @param {Face} face */
    #findWalls({corners, heights, walls}) {
        const middle = middleOf(corners);
        corners.forEach((a, i) => {
            const next = (i + 1) % corners.length;
            const b = corners[next];
            const outward = (Math.sign(turn(a, b, middle)) * 0.01) / (distance(a, b) || 1);
            const beyond = this.heightsAt([(a[0] + b[0]) / 2 + (b[1] - a[1]) * outward,
                (a[1] + b[1]) / 2 - (b[0] - a[0]) * outward]);
            const level = (heights[i] + heights[next]) / 2;
            if (!beyond.some(height => Math.abs(height - level) < STOREY)) walls.push([a, b]);
        });
    }

    /** Of each floor at a point, but for faces wholly above the ceiling. @param {Point} point */
    heightsAt(point, ceiling = Infinity) {
        const heights = [];
        for (const face of this.buckets[this.#bucketAlong(point[1], 1) * this.side + this.#bucketAlong(point[0], 0)]) {
            const height = face.low <= ceiling && holds(face.bounds, point) ? heightOn(face, point) : null;
            if (height !== null) heights.push(height);
        }
        return heights;
    }
}
