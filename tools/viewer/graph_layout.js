// Lays out a whole graph, the same way every time, with about a unit or more between any two nodes.
import {boundsOf, distance} from "./camera.js";
import {placeByStress} from "./graph_stress.js";

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {{nodes: number[], points: Point[], width: number, height: number}} Island its top left is 0, 0 */

const PAGE_SHAPE = 1.15; // width over height
const GAP = 1.6; // between islands
const SPREADING_ROUNDS = 80;

/** @param {number[][]} neighbours */
function componentsOf(neighbours) {
    const seen = new Set();
    const components = [];
    for (const first of neighbours.keys()) {
        if (seen.has(first)) continue;
        const members = new Set([first]);
        for (const node of members) for (const next of neighbours[node]) members.add(next);
        for (const node of members) seen.add(node);
        components.push([...members]);
    }
    return components.sort((a, b) => b.length - a.length);
}

/** Turns points so that they lie lengthwise across the page. @param {Point[]} points @returns {Point[]} */
function laidFlat(points) {
    const mean = (/** @type {(point: Point) => number} */ of) =>
        points.reduce((sum, p) => sum + of(p), 0) / points.length;
    const [x, y] = [mean(p => p[0]), mean(p => p[1])];
    const spread = mean(p => (p[0] - x) ** 2 - (p[1] - y) ** 2);
    const angle = Math.atan2(2 * mean(p => (p[0] - x) * (p[1] - y)), spread) / 2;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return points.map(p => [p[0] * cos + p[1] * sin, p[1] * cos - p[0] * sin]);
}

/** Pushes apart the points that are under a unit from each other.
 * @param {Point[]} points @returns whether any were close */
function spreadOnce(points) {
    /** @type {Map<number, Point[]>} */
    const squares = new Map();
    let crowded = false;
    for (const point of points) {
        const key = Math.floor(point[0]) * 32768 + Math.floor(point[1]);
        for (let around = 0; around < 9; around++)
            for (const other of squares.get(key + (Math.floor(around / 3) - 1) * 32768 + (around % 3) - 1) ?? []) {
                const apart = distance(point, other);
                if (apart >= 1) continue;
                crowded ||= apart < 0.97;
                for (const axis of [0, 1]) {
                    const push = (apart ? (point[axis] - other[axis]) / apart : axis) * (1.02 - apart) * 0.6;
                    point[axis] += push;
                    other[axis] -= push;
                }
            }
        if (!squares.get(key)?.push(point)) squares.set(key, [point]);
    }
    return crowded;
}

/** @param {number[]} nodes @param {number[][]} neighbours @returns {Island} */
function islandOf(nodes, neighbours) {
    const local = new Map(nodes.map((node, index) => [node, index]));
    const points = laidFlat(placeByStress(nodes.map(node => neighbours[node].map(next => local.get(next) ?? 0))));
    // A large island is a tangle in the middle unless it is given more room.
    const growth = Math.max(1, nodes.length / 40) ** 0.13;
    for (const point of points) [point[0], point[1]] = [point[0] * growth, point[1] * growth];
    for (let round = 0; round < SPREADING_ROUNDS && spreadOnce(points);) round++;
    const [left, top, right, bottom] = boundsOf(points);
    return {nodes, points: points.map(([x, y]) => [x - left, y - top]), width: right - left, height: bottom - top};
}

/** The largest island comes first; the others fill rows beside it, and then below.
 * @param {Island[]} islands @param {number} width of the page @returns {Point[]} the top left of each */
function shelve(islands, width) {
    const [main] = islands;
    const [beside, below] = [main.width + GAP, main.height + GAP];
    let [x, y, nextRow] = [beside, 0, 0];
    return islands.map(island => {
        if (island === main) return [0, 0];
        if (x + island.width > width) {
            y = beside + island.width > width ? Math.max(nextRow, below) : nextRow;
            x = y < below ? beside : 0;
        }
        /** @type {Point} */
        const corner = [x, y];
        x += island.width + GAP;
        nextRow = Math.max(nextRow, y + island.height + GAP);
        return corner;
    });
}

/** @param {number[][]} neighbours of each node, by index; each edge is given from both ends @returns {Point[]} */
export function layOut(neighbours) {
    const islands = componentsOf(neighbours).filter(nodes => nodes.length > 1)
        .map(nodes => islandOf(nodes, neighbours));
    const loners = [...neighbours.keys()].filter(node => !neighbours[node].length);
    const area = islands.reduce((sum, {width, height}) => sum + (width + GAP) * (height + GAP), 0);
    const width = Math.max(islands[0]?.width ?? 0, Math.sqrt(area) * 0.9, Math.sqrt(loners.length * PAGE_SHAPE));
    /** @type {Point[]} */
    const points = neighbours.map(() => [0, 0]);
    (islands.length ? shelve(islands, width) : []).forEach(([left, top], i) =>
        islands[i].points.forEach(([x, y], at) => (points[islands[i].nodes[at]] = [left + x, top + y])));
    // Nodes with no edge stand in rows at the foot.
    const [foot, columns] = [boundsOf(points)[3] * (1 + 1 / 25) + GAP, Math.ceil(width)];
    loners.forEach((node, i) => (points[node] = [i % columns, foot + Math.floor(i / columns)]));
    return points;
}
