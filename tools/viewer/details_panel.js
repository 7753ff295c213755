// What is selected: its row of the source, and what can be done with it.

import {ask} from "./api.js";
import {button, byId, fill, iconButton, longList, make, named} from "./dom.js";
import {subjectOf} from "./model.js";
import {captionOf, citation, complaint, spot, titleOf} from "./words.js";

/**
 * @typedef {import("./stage.js").Stage} Stage
 * @typedef {import("./types.js").Item} Item
 * @typedef {import("./types.js").Link} Link
 * @typedef {import("./dom.js").Child} Child
 */

// Shown elsewhere on the card, or of no interest to people.
const UNLISTED = /^(name|source|map_hash|axes|up|kind|(from_|to_)?(zone|x|y|z))$/;
/** @type {Record<string, number>} */
const ZONE_DEFAULTS = {origin_x: 0, origin_y: 0, cell_size: 1, height_scale: 1};

/** @param {Stage} stage */
export function startDetailsPanel(stage) {
    const card = byId("details"), {store} = stage;
    store.watch(["selection", "answer", "zone"], ({selection: item, world}) => {
        card.hidden = !item;
        if (!item) return fill(card);
        const subject = item.type === "finding" ? subjectOf(world, item) : item;
        const kind = item.type === "finding" ? item.severity : item.type;
        const source = citation(item.type === "finding" ? item.source : item.row.source);
        fill(card,
            make("header", "", make("span", `tag ${kind}`, kind), make("h3", "", named(titleOf(subject ?? item))),
                iconButton("close", "Close the details", () => store.update({selection: null}))),
            make("div", "body",
                make("p", "caption", captionOf(item)),
                subject && make("div", "actions", ...actionsOf(stage, subject)),
                make("dl", "", ...subject ? factsOf(stage, subject) : [],
                    ...source ? fact("source", make("span", "source", source)) : []),
                ...subject ? relativesOf(stage, subject) : []));
    });
}

/**
 * @param {string} term
 * @param {Child} value
 */
function fact(term, value) {
    return [make("dt", "", term), make("dd", "", value)];
}

/**
 * @param {Stage} stage
 * @param {Item} item
 */
function factsOf(stage, item) {
    if (item.type === "finding") return [];
    const ends = item.type === "link" ? Object.entries({from: item.from, to: item.to}) : [];
    const columns = Object.entries(item.row).filter(([column, value]) => !UNLISTED.test(column) &&
        !(item.type === "zone" && (/^(min|max)_/.test(column) || ZONE_DEFAULTS[column] === value)));
    const size = item.type === "zone" && item.ground.map(axis => Math.round(item.max[axis] - item.min[axis]));
    return [
        ...ends.flatMap(([term, end]) =>
            end ? fact(term, button("plain", () => stage.flyToPosition(end), spot(end))) : []),
        ...size ? fact("size", size.join(" × ")) : [],
        ...columns.flatMap(([column, value]) => fact(column, cellText(value))),
    ];
}

/** @param {unknown} value */
function cellText(value) {
    if (typeof value === "boolean") return value ? "yes" : "no";
    return typeof value === "number" ? String(Number(value.toPrecision(7))) : String(value);
}

/**
 * @param {Stage} stage
 * @param {Item} item
 * @returns {Child[]}
 */
function actionsOf(stage, item) {
    const {store} = stage;
    if (item.type === "zone") {
        const shown = store.state.zone === item.name;
        return [!shown && button("action primary", () => stage.open(item.name), "Open the map")];
    }
    if (item.type !== "place" && item.type !== "link") return [];
    const end = item.type === "place" ? item.name
        : [item.from, item.to].find(position => position?.zone === store.state.zone) ?? item.from ?? item.to;
    return [
        button("action", () => store.update({from: end, armed: null}), "Start here"),
        button("action", () => store.update({to: end, armed: null}), "Go here"),
        item.type === "link" && store.state.answer && whyNotButton(store, item),
    ];
}

/**
 * @param {import("./store.js").Store} store
 * @param {Link} link
 */
function whyNotButton(store, link) {
    const question = button("action", async () => {
        const {from, to, traveller} = store.state;
        question.disabled = true;
        /** @type {{message: string}[]} */
        const reasons = await ask({op: "route", from, to, traveller, why_not: link.name})
            .then(reply => reply.why_not, error => error.reply?.why_not ?? [error]);
        question.replaceWith(make("div", "verdict", ...reasons.map(({message}) => make("p", "", complaint(message)))));
    }, "Why not this way?");
    return question;
}

/**
 * Lists of what a zone holds, or of the other rows of a link's hub.
 * @param {Stage} stage
 * @param {Item} item
 */
function relativesOf(stage, item) {
    /** @type {Record<string, import("./search.js").NamedItem[]>} */
    const groups = item.type === "zone" ? {Places: item.places, Regions: item.regions, Links: item.links}
        : {"In the same hub": item.type === "link" && stage.store.state.world.hubs.get(item.hub) || []};
    return Object.entries(groups).filter(([, items]) => items.length).flatMap(([heading, items]) => [
        make("h2", "", heading),
        longList(items, other => button("relative", () => stage.reveal(other), named(other.name),
            make("span", "caption", captionOf(other)))),
    ]);
}
