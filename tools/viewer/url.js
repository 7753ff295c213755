// Keeps the view in the URL's fragment. Whatever makes no sense there is passed over.

import {parseObject} from "./api.js";
import {findItem, subjectOf} from "./model.js";
import {rounded} from "./words.js";

/**
 * @typedef {import("./store.js").Bookmark} Bookmark
 * @typedef {import("./types.js").World} World
 */

export const TABS = ["route", "traveller", "findings"];
export const LAYERS = /** @type {const} */ (["links", "places", "regions", "blocks", "findings"]);
const ENDS = /** @type {const} */ (["from", "to"]);
const LARGEST_NUMBER = 1e12;
const SETTLE_MS = 200; // browsers limit how often the history may be written

/**
 * @param {World} world
 * @returns {Bookmark}
 */
export function readUrl(world) {
    const keys = new URLSearchParams(location.hash.slice(1));
    const asked = keys.get("zone"), known = world.zones.has(asked ?? "");
    const onlyZone = world.zones.size === 1 ? [...world.zones.keys()][0] : null;
    const [x, y, scale] = numbersIn(keys.get("camera"));
    const hidden = keys.get("hide")?.split(",") ?? [];
    const [, type, name] = keys.get("select")?.match(/^(\w+):(.*)$/s) ?? [];
    return {
        zone: known ? asked : onlyZone,
        camera: scale > 0 && (known || asked === null) ? {x, y, scale} : null,
        flipped: keys.get("flip") === "1",
        from: readEnd(keys, "from"),
        to: readEnd(keys, "to"),
        traveller: parseObject(keys.get("custom") ?? "") ?? (keys.get("traveller") || null),
        layers: /** @type {Bookmark["layers"]} */ (
            Object.fromEntries(LAYERS.map(layer => [layer, !hidden.includes(layer)]))),
        selection: findItem(world, type, name, asked),
        tab: TABS.find(tab => tab === keys.get("tab")) ?? TABS[0],
    };
}

/**
 * Follows the state with the URL, and the back and forward buttons with the state.
 * @param {import("./store.js").Store} store
 */
export function keepInUrl(store) {
    let last = store.state, timer = 0, restoring = false;
    const replace = () => history.replaceState(null, "", addressOf(last));
    store.watch(["zone", "camera", "flipped", "from", "to", "traveller", "layers", "selection", "tab"], state => {
        clearTimeout(timer);
        if (!restoring && stepOf(state) !== stepOf(last)) {
            replace();
            history.pushState(null, "", addressOf(state));
        }
        const rapid = state.camera !== last.camera || state.traveller !== last.traveller;
        last = state;
        if (rapid) timer = window.setTimeout(replace, SETTLE_MS);
        else replace();
    });
    window.addEventListener("popstate", () => {
        restoring = true;
        const view = readUrl(store.state.world);
        // The same trip keeps its route, and the user's place in it.
        const {from, to, traveller} = tripOf(view) === tripOf(store.state) ? store.state : view;
        store.update({...view, from, to, traveller});
        restoring = false;
    });
}

/** @param {Bookmark} view */
function tripOf({from, to, traveller}) {
    return JSON.stringify([from, to, traveller]);
}

/**
 * The part of the view whose change is worth a step in the history. Each keystroke in the traveller's form is not.
 * @param {Bookmark} view
 */
function stepOf({zone, from, to, traveller}) {
    return JSON.stringify([zone, from, to, typeof traveller === "string" ? traveller : Boolean(traveller)]);
}

/** @param {import("./store.js").State} view */
function addressOf(view) {
    const keys = new URLSearchParams();
    const {zone, camera, traveller} = view;
    const selection = view.selection?.type === "finding" ? subjectOf(view.world, view.selection) : view.selection;
    if (zone !== null) keys.set("zone", zone);
    for (const which of ENDS) {
        const end = view[which];
        if (end) keys.set(which, typeof end === "string" ? end : end.at.join());
        if (end && typeof end !== "string") keys.set(`${which}_zone`, end.zone);
    }
    if (typeof traveller === "string") keys.set("traveller", traveller);
    else if (traveller) keys.set("custom", JSON.stringify(traveller));
    const hidden = LAYERS.filter(layer => !view.layers[layer]);
    if (hidden.length) keys.set("hide", hidden.join());
    if (selection && selection.type !== "finding") keys.set("select", `${selection.type}:${selection.name}`);
    if (view.tab !== TABS[0]) keys.set("tab", view.tab);
    if (view.flipped) keys.set("flip", "1");
    if (camera) keys.set("camera", cameraText(camera));
    const fragment = keys.toString().replaceAll("%2C", ",").replaceAll("%3A", ":");
    return fragment ? `#${fragment}` : location.pathname;
}

/**
 * Exact to a tenth of a pixel.
 * @param {import("./types.js").Camera} camera
 */
function cameraText({x, y, scale}) {
    const decimals = Math.min(12, Math.max(0, Math.ceil(Math.log10(scale)) + 1));
    return [rounded(x, decimals), rounded(y, decimals), Number(scale.toPrecision(5))].join();
}

/**
 * @param {URLSearchParams} keys
 * @param {string} which
 */
function readEnd(keys, which) {
    const text = keys.get(which), zone = keys.get(`${which}_zone`);
    if (zone === null) return text || null;
    const at = numbersIn(text);
    return at.length === 2 || at.length === 3 ? {zone, at} : null;
}

/**
 * The numbers between commas, or none if any is not one.
 * @param {string | null} text
 */
function numbersIn(text) {
    const numbers = (text ?? "").split(",").map(part => part.trim() ? Number(part) : NaN);
    return numbers.every(number => Math.abs(number) <= LARGEST_NUMBER) ? numbers : [];
}
