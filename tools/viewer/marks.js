// The points of a zone that have a meaning: links' ends, places and findings.
import {distance, holds} from "./camera.js";
import {STOREY} from "./mesh.js";

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {import("./types.js").Zone} Zone */
/** @typedef {import("./types.js").Link} Link */
/**
 * @typedef {object} Mark
 * @property {Link | import("./types.js").Place | import("./types.js").Finding} item
 * @property {Point} point
 * @property {number} height
 * @property {import("./symbols.js").Shape} shape
 * @property {keyof import("./palette.js").Palette} ink
 * @property {boolean} hollow one can only arrive here
 * @property {string} label
 * @property {Point | null} partner a link's other end, if it is in this zone
 * @property {number} rank where marks crowd, the lowest stays
 */

const RANKS = {error: 0, warning: 1, place: 2, exit: 3, hub: 4, inner: 5, note: 6, arrival: 7};

/** @type {(zone: Zone, at: number[]) => Point} */
export const groundPoint = (zone, at) => [at[zone.ground[0]], at[zone.ground[1]]];

/** A camera's `down`. A grid lies as its picture does, and anything else as it is seen from above, never mirrored.
 * @type {(zone: Zone) => number} */
export const downOf = zone => (zone.kind !== "grid" && zone.axes === 3 && zone.up !== 1 ? -1 : 1);

/** @type {(zone: Zone, at: number[]) => {point: Point, height: number}} */
const standing = (zone, at) => ({point: groundPoint(zone, at), height: at[zone.up] ?? 0});

/** @param {Zone} zone @param {Link} link @returns {Mark[]} */
function marksOfLink(zone, link) {
    return [[link.from, link.to], [link.to, link.from]].flatMap(([end, other], index) => {
        if (end?.zone !== zone.name) return [];
        const hollow = index === 1 && !link.bothWays;
        const inner = other?.zone === zone.name;
        const label = link.hub || (other && !inner ? `${link.bothWays ? "↔" : "→"} ${other.zone}` : "");
        return [{
            item: link,
            ...standing(zone, end.at),
            shape: link.hub ? "diamond" : "disc",
            ink: link.closed ? "closed" : link.hub ? "hub" : "link",
            hollow,
            label: hollow || !label ? "" : link.closed ? `${label} (closed)` : label,
            partner: other && inner ? groundPoint(zone, other.at) : null,
            rank: hollow ? RANKS.arrival : link.hub ? RANKS.hub : inner ? RANKS.inner : RANKS.exit,
        }];
    });
}

export class Marks {
    /** @type {Map<number, Mark[]>} */
    #thinned = new Map();

    /** @param {Zone} zone @param {Pick<import("./types.js").Scene, "layers" | "findings">} scene
     * @param {number} ceiling what is higher is left out */
    constructor(zone, {layers, findings}, ceiling) {
        this.ceiling = ceiling;
        /** @type {Mark[]} */
        this.all = layers.links ? zone.links.flatMap(link => marksOfLink(zone, link)) : [];
        const plain = {hollow: false, partner: null};
        for (const item of layers.places ? zone.places : [])
            this.all.push({...plain, item, ...standing(zone, item.position.at), shape: "square", ink: "place",
                label: item.name, rank: RANKS.place});
        for (const item of layers.findings ? findings : [])
            if (item.position?.zone === zone.name && item.position.at)
                this.all.push({...plain, item, ...standing(zone, item.position.at), shape: "triangle",
                    ink: item.severity, label: "", rank: RANKS[item.severity]});
        // Of two on one spot, the higher is the one that shows.
        this.all = this.all.filter(({height}) => height <= ceiling + STOREY / 2)
            .sort((a, b) => a.rank - b.rank || b.height - a.height);
    }

    /**
     * Those in view, but only the first in each square of about `spacing` pixels. The squares are fixed to the ground,
     * so that nothing flickers in a pan.
     * @param {import("./camera.js").Camera} camera @param {number} spacing
     */
    visible(camera, spacing) {
        const side = 2 ** Math.round(Math.log2(spacing / camera.scale));
        let thinned = this.#thinned.get(side);
        if (!thinned) {
            const taken = new Set();
            thinned = this.all.filter(({point: [x, y], item}) => {
                const square = `${Math.floor(x / side)} ${Math.floor(y / side)} ${item.type === "finding"}`;
                return !taken.has(square) && taken.add(square);
            });
            this.#thinned.set(side, thinned);
        }
        const rect = camera.visible(20);
        return thinned.filter(mark => holds(rect, mark.point));
    }
}

/** A finding stands beside what it concerns, so that both can be seen and picked.
 * @param {import("./camera.js").Camera} camera @param {Mark} mark @param {number} radius @returns {Point} */
export function pixelOfMark(camera, mark, radius) {
    const [x, y] = camera.toScreen(mark.point);
    return mark.item.type === "finding" ? [x + radius * 1.7, y - radius * 1.7] : [x, y];
}

/** Of equally near things, the first.
 * @template T @param {T[]} things @param {(thing: T) => Point} pixelOf @param {Point} pixel @param {number} reach */
export function nearestTo(things, pixelOf, pixel, reach) {
    let nearest = null;
    for (const thing of things) {
        const away = distance(pixelOf(thing), pixel);
        if (away < reach) [nearest, reach] = [thing, away];
    }
    return nearest;
}
