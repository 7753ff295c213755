// Finds items by name, in any script, whatever their case, accents or width.

/** @typedef {Exclude<import("./types.js").Item, import("./types.js").Finding>} NamedItem */

/** @param {string} text */
export function fold(text) {
    // Only Latin accents go: in other scripts a mark often makes another letter.
    return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replace(/[\s_-]+/g, " ").trim();
}

/**
 * A function that gives the items whose names hold every word of a query: a whole name first, then names that begin so,
 * then those with a word that does, then the rest. Within each rank the items keep their order.
 * @template {{name: string}} Entry
 * @param {Entry[]} items
 * @returns {(query: string) => Entry[]}
 */
export function searcher(items) {
    /** @type {string[] | undefined} */
    let names;
    return query => {
        const whole = fold(query), words = whole.split(" ");
        /** @type {Entry[][]} */
        const ranks = [[], [], [], []];
        names ??= items.map(item => fold(item.name));
        names.forEach((name, index) => {
            if (!words.every(word => name.includes(word))) return;
            const rank = name === whole ? 0 : name.startsWith(whole) ? 1 : name.includes(` ${whole}`) ? 2 : 3;
            ranks[rank].push(items[index]);
        });
        return ranks.flat();
    };
}

/**
 * @param {import("./types.js").World} world
 * @returns {NamedItem[]}
 */
export function searchable(world) {
    const regions = new Map(world.regions.map(region => [JSON.stringify([region.name, region.zone]), region]));
    return [...world.zones.values(), ...world.places, ...regions.values(), ...world.links];
}
