// The style sheet's colours, for the canvases.

const VARIABLES = {
    outside: "--map-void", wall: "--map-wall", floor: "--map-floor", edge: "--map-edge", label: "--map-label",
    halo: "--map-halo", link: "--map-link", hub: "--map-hub", closed: "--map-closed", region: "--map-region",
    gated: "--map-gated", block: "--map-block", place: "--map-place", road: "--map-road", low: "--map-low",
    rim: "--map-rim",
    quick: "--map-quick", slow: "--map-slow", mire: "--map-mire", ledge: "--map-ledge", route: "--route",
    start: "--start", goal: "--goal", selection: "--selection", error: "--error", warning: "--warning", note: "--note",
    node: "--graph-node", line: "--graph-edge", card: "--graph-card", font: "--font",
};

/** @typedef {Record<keyof typeof VARIABLES, string>} Palette */
/** @typedef {CanvasRenderingContext2D} Pen */

/** @returns {Palette} */
export function readPalette() {
    const style = getComputedStyle(document.documentElement);
    const values = Object.entries(VARIABLES).map(([key, name]) => [key, style.getPropertyValue(name).trim()]);
    return /** @type {Palette} */ (Object.fromEntries(values));
}

/** The pen of a new canvas. @param {number} width @param {number} height */
export function newPen(width, height) {
    const canvas = Object.assign(document.createElement("canvas"), {width, height});
    return /** @type {Pen} */ (canvas.getContext("2d"));
}

/** Red, green and blue of a colour written as #rrggbb. @param {string} colour */
export function channelsOf(colour) {
    return [1, 3, 5].map(at => parseInt(colour.slice(at, at + 2), 16));
}

/** @type {(from: number[], to: number[], share: number) => number[]} */
export const mix = (from, to, share) => from.map((channel, i) => channel + (to[i] - channel) * share);
