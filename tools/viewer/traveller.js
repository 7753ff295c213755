// What a traveller comes to, and what about one matters in this world.

/**
 * @typedef {import("./types.js").Row} Row
 * @typedef {import("./types.js").World} World
 * @typedef {{name: string, compared: boolean}} Attribute  One that is never compared is a yes or no.
 */

const MERGED = ["attrs", "speeds", "penalties", "terrains", "avoid"];
const OPERATORS = new Set(["and", "or", "not"]);
const COMPARISON = /^[<>=!≤≥≠＜＞＝！]/;
const TOKEN = /[<>=!≤≥≠＜＞＝！]+|[()（）]|[^\s<>=!≤≥≠＜＞＝！()（）]+/gu;

/**
 * The traveller with its bases merged in, as the server merges them.
 * @param {World} world
 * @param {string | Row | null | undefined} traveller
 * @returns {Row}
 */
export function flatten(world, traveller) {
    const {base, ...own} = (typeof traveller === "string" ? world.travellers.get(traveller) : traveller) ?? {};
    const flat = typeof base === "string" ? flatten(world, base) : {};
    for (const [key, value] of Object.entries(own)) {
        if (value !== null) flat[key] = MERGED.includes(key) ? {...flat[key], ...value} : value;
    }
    return flat;
}

/**
 * A copy with one value set. Undefined removes it, and any map that this leaves empty.
 * @param {Row} map
 * @param {string[]} path
 * @param {unknown} value
 * @returns {Row}
 */
export function withValue(map, [key, ...rest], value) {
    const inner = rest.length ? withValue(map[key] ?? {}, rest, value) : value;
    const copy = {...map, [key]: inner};
    if (inner === undefined || rest.length && !Object.keys(inner ?? {}).length) delete copy[key];
    return copy;
}

/**
 * The attributes that the world's conditions test, in alphabetical order.
 * @param {World} world
 * @returns {Attribute[]}
 */
export function attributesOf(world) {
    /** @type {Map<string, boolean>} */
    const found = new Map();
    for (const condition of new Set([...world.links, ...world.regions].map(item => item.requires))) {
        const tokens = condition.match(TOKEN) ?? [];
        tokens.forEach((token, index) => {
            if (!/^[\p{L}_]/u.test(token) || OPERATORS.has(token.toLowerCase())) return;
            const compared = [tokens[index - 1], tokens[index + 1]].some(next => COMPARISON.test(next ?? ""));
            found.set(token, compared || Boolean(found.get(token)));
        });
    }
    const order = new Intl.Collator(undefined, {numeric: true});
    return [...found].map(([name, compared]) => ({name, compared})).sort((a, b) => order.compare(a.name, b.name));
}

/** @param {World} world */
export function kindsOf(world) {
    return [...new Set(world.links.map(link => link.kind))].sort();
}
