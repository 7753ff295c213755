// Places a connected graph so that distances on the page are near to distances along its edges. Pairs of nodes are
// pulled towards their distance one at a time, ever more gently: stress, lowered by stochastic gradient descent.

/** @typedef {import("./camera.js").Point} Point */

const ROUNDS = 24;
const MOST_PAIRS = 600000; // beyond that, nodes are measured against only some of the others
const QUARTERS = 4; // lengths are counted in these, so that a list of buckets can stand in for a heap

/** Numbers from 0 to 1 that are the same on every machine. @param {number} seed */
function dice(seed) {
    return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Edges are longer where both ends have many others, which gives each crowd room of its own.
 * @param {number[][]} neighbours */
function edgeLengths(neighbours) {
    return neighbours.map(near => near.map(other => {
        const degrees = [near.length, neighbours[other].length];
        const crowd = Math.sqrt(Math.max(...degrees)) / 3 + Math.sqrt(Math.max(0, Math.min(...degrees) - 4));
        return Math.round(QUARTERS * (0.6 + crowd));
    }));
}

/** @param {number[][]} neighbours @param {number[][]} lengths @param {number} source */
function distancesFrom(neighbours, lengths, source) {
    const distances = new Int32Array(neighbours.length).fill(2 ** 30);
    distances[source] = 0;
    const buckets = [[source]];
    for (let reached = 0; reached < buckets.length; reached++)
        for (const node of buckets[reached] ?? [])
            for (let i = 0; distances[node] === reached && i < neighbours[node].length; i++) {
                const next = neighbours[node][i];
                if (reached + lengths[node][i] >= distances[next]) continue;
                distances[next] = reached + lengths[node][i];
                (buckets[distances[next]] ??= []).push(next);
            }
    return distances;
}

/** Two nodes and their distance, over and over, in no order.
 * @param {number[][]} neighbours @param {() => number} roll */
function pairsOf(neighbours, roll) {
    const count = neighbours.length;
    const lengths = edgeLengths(neighbours);
    const stride = Math.ceil((count * count) / MOST_PAIRS);
    const pairs = [];
    for (let source = 0; source < count; source += stride) {
        const distances = distancesFrom(neighbours, lengths, source);
        for (let node = 0; node < count; node++)
            if (node > source || node % stride) pairs.push(source, node, distances[node]);
    }
    if (stride > 1)
        neighbours.forEach((near, node) => near.forEach((next, i) => pairs.push(node, next, lengths[node][i])));
    const shuffled = Int32Array.from(pairs);
    for (let at = shuffled.length - 3; at > 0; at -= 3) {
        const other = 3 * Math.floor(roll() * (at / 3 + 1));
        for (let i = 0; i < 3; i++) {
            const kept = shuffled[at + i];
            shuffled[at + i] = shuffled[other + i];
            shuffled[other + i] = kept;
        }
    }
    return shuffled;
}

/** @param {Int32Array} pairs @param {Float64Array} xs @param {Float64Array} ys @param {number} pull
 * @returns the stress that was met */
function relax(pairs, xs, ys, pull) {
    let stress = 0;
    for (let at = 0; at < pairs.length; at += 3) {
        const a = pairs[at], b = pairs[at + 1], wanted = pairs[at + 2] / QUARTERS;
        const dx = xs[a] - xs[b], dy = ys[a] - ys[b];
        const length = Math.sqrt(dx * dx + dy * dy) || 1e-9;
        const share = (Math.min(1, pull / (wanted * wanted)) * (length - wanted)) / (2 * length);
        xs[a] -= dx * share;
        ys[a] -= dy * share;
        xs[b] += dx * share;
        ys[b] += dy * share;
        stress += (length / wanted - 1) * (length / wanted - 1);
    }
    return stress;
}

/** A small graph gets several tries, since a poor one would be plain to see.
 * @param {number[][]} neighbours @returns {Point[]} */
export function placeByStress(neighbours) {
    const roll = dice(1);
    const pairs = pairsOf(neighbours, roll);
    const longest = pairs.reduce((most, value, at) => (at % 3 === 2 ? Math.max(most, value / QUARTERS) : most), 1);
    const cooling = (0.02 / longest ** 2) ** (1 / (ROUNDS - 1));
    let best = {stress: Infinity, xs: new Float64Array(), ys: new Float64Array()};
    for (let tries = neighbours.length > 3 && neighbours.length < 60 ? 8 : 1; tries > 0; tries--) {
        const [xs, ys] = [Float64Array.from(neighbours, roll), Float64Array.from(neighbours, roll)];
        let stress = 0;
        for (let round = 0; round < ROUNDS; round++) stress = relax(pairs, xs, ys, longest ** 2 * cooling ** round);
        if (stress < best.stress) best = {stress, xs, ys};
    }
    return neighbours.map((_, node) => [best.xs[node], best.ys[node]]);
}
