// Finds items by name, in any script, whatever their case, accents or width.

/**
 * @typedef {import("./types.js").World} World
 * @typedef {Exclude<import("./types.js").Item, import("./types.js").Finding>} NamedItem
 */

/** @param {string} text */
function fold(text) {
    // Only Latin accents go: in other scripts a mark often makes another letter.
    return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replace(/[\s_-]+/g, " ").trim();
}

/**
 * A function that gives the items whose names hold every word of a query: a whole name first, then names that begin so,
 * then those with a word that does, then the rest. Last come those that match only with their notes.
 * @template {{name: string}} Entry
 * @param {Entry[]} items
 * @param {(item: Entry) => string} [notes]
 * @returns {(query: string) => Entry[]}
 */
export function searcher(items, notes = () => "") {
    /** @type {{name: string, all: string}[] | undefined} */
    let texts;
    return query => {
        const whole = fold(query), words = whole.split(" ");
        /** @type {Entry[][]} */
        const ranks = [[], [], [], [], []];
        texts ??= items.map(item => ({name: fold(item.name), all: fold(`${item.name} ${notes(item)}`)}));
        texts.forEach(({name, all}, index) => {
            if (!words.every(word => all.includes(word))) return;
            const tests = [name === whole, name.startsWith(whole), name.includes(` ${whole}`),
                words.every(word => name.includes(word)), true];
            ranks[tests.indexOf(true)].push(items[index]);
        });
        return ranks.flat();
    };
}

/**
 * A link's data and a place's tags, which often say more than the name does.
 * @param {NamedItem} item
 * @returns {string}
 */
export function notesOf({row}) {
    return row.data ?? row.tags ?? "";
}

/**
 * Everything that has a name. A region counts once in each of its zones.
 * @param {World} world
 * @returns {NamedItem[]}
 */
export function searchable(world) {
    const regions = new Map(world.regions.map(region => [JSON.stringify([region.name, region.zone]), region]));
    return [...world.zones.values(), ...world.places, ...regions.values(), ...world.links];
}

/**
 * Searches the items, and also understands a zone's name followed by coordinates, which gives a place with no name.
 * @param {World} world
 * @param {NamedItem[]} items
 * @returns {(query: string) => NamedItem[]}
 */
export function worldSearcher(world, items) {
    const find = searcher(items, notesOf);
    return query => [...spotsIn(world, query), ...find(query)];
}

/**
 * Reads `town 16 42`, `town:16,42` or `town (16, 42)`. A zone's name may itself end in a number.
 * @param {World} world
 * @param {string} query
 * @returns {import("./types.js").Place[]}
 */
function spotsIn(world, query) {
    return [...world.zones.values()].flatMap(zone => {
        const rest = query.startsWith(zone.name) ? query.slice(zone.name.length).normalize("NFKC") : "";
        const at = (rest.match(/[^\s,:()]+/g) ?? []).map(Number);
        const fits = at.length === zone.axes || at.length === 2 && zone.kind === "grid";
        if (!fits || !/^[\s:(]/.test(rest) || !at.every(Number.isFinite)) return [];
        return [{type: "place", name: "", position: {zone: zone.name, at}, row: {}}];
    });
}
