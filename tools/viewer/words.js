// Numbers, positions and items as people read them.

/** @typedef {import("./types.js").Position} Position */

const GROUPED = new Intl.NumberFormat("en", {maximumFractionDigits: 1});

/** @param {number} value */
export function amount(value) {
    return GROUPED.format(value);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
    return `${amount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} seconds */
export function duration(seconds) {
    if (seconds < 99.95) return `${amount(seconds)} s`;
    const whole = Math.round(seconds), minutes = Math.round(seconds / 60);
    if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
    return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/**
 * @param {number} value
 * @param {number} decimals
 */
export function rounded(value, decimals) {
    return Number(value.toFixed(decimals));
}

/** @param {number[]} at */
export function coordinates(at) {
    return at.map(value => rounded(value, 2)).join(", ");
}

/** @param {Position} position */
export function spot({zone, at}) {
    return `${zone} (${coordinates(at)})`;
}

/** @param {{file?: string, line?: number} | undefined} source */
export function citation(source) {
    return [source?.file, source?.line].filter(Boolean).join(":");
}

/**
 * What went wrong, as a sentence.
 * @param {unknown} error
 */
export function complaint(error) {
    const text = error instanceof Error ? error.message : String(error);
    return text.replace(/^(the|a|an|no|there) /, word => word[0].toUpperCase() + word.slice(1));
}

/** @param {import("./types.js").Item} item */
export function titleOf(item) {
    return item.type === "finding" ? item.code.replaceAll("_", " ") : item.name;
}

/**
 * The build shuts a broken warp's tiles with a condition that nobody meets.
 * @param {import("./types.js").Region} region
 */
export function gateOf({requires}) {
    return requires === "0 > 1" ? "shut to all" : `needs ${requires}`;
}

/**
 * One line that tells an item from its namesakes.
 * @param {import("./types.js").Item} item
 */
export function captionOf(item) {
    switch (item.type) {
    case "zone":
        return `${item.kind}, ${counted(item.links.length, "link")}`;
    case "place":
        return spot(item.position);
    case "region":
        return item.requires ? `in ${item.zone}, ${gateOf(item)}` : `in ${item.zone}`;
    case "finding":
        return item.message;
    case "link": {
        const [from, to] = [item.from, item.to].map(end => end?.zone ?? (item.hub ? `hub ${item.hub}` : "anywhere"));
        const way = from === to ? `within ${from}` : `${from} ${item.bothWays ? "↔" : "→"} ${to}`;
        return `${item.closed ? "closed " : ""}${item.kind}, ${way}`;
    }
    }
}
