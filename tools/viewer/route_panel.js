// The itinerary, or the reasons why there is none.

import {button, byId, emptyState, fill, longList, make, named} from "./dom.js";
import {findItem, locateEnd} from "./model.js";
import {visitsOf} from "./visits.js";
import {amount, complaint, coordinates, duration, spot} from "./words.js";

/**
 * @typedef {import("./stage.js").Stage} Stage
 * @typedef {import("./types.js").Leg} Leg
 */

/** @param {Stage} stage */
export function startRoutePanel(stage) {
    const pane = byId("route-pane");
    stage.store.watch(["answer"], ({answer}) => {
        if (answer instanceof Error) fill(pane, failure(stage, answer));
        else if (answer?.legs.length) fill(pane, itinerary(stage, answer.legs), arrival(stage));
        else if (answer) fill(pane, emptyState("Already there", "The start and the goal are the same spot."));
    });
    stage.store.watch(["answer", "zone", "from", "to"], state => state.answer || fill(pane, invitation(state)));
    stage.store.watch(["answer", "activeLeg", "visit"], ({activeLeg, visit}) => {
        const current = activeLeg < 0 ? `visit-${visit}` : `leg-${activeLeg}`;
        pane.querySelectorAll("button").forEach(row => row.setAttribute("aria-current", String(row.id === current)));
        document.getElementById(current)?.scrollIntoView({block: "nearest"});
    });
}

/** @param {import("./store.js").State} state */
function invitation({zone, from, to}) {
    if (from && to) return emptyState("Finding the route…", "");
    const where = zone === null ? "Double-click a zone to open its map, and click the floor there" : "Click the floor";
    if (from) return emptyState("Now choose a goal", `${where}, or name a place above. It may be in another zone.`);
    return emptyState("Choose a start", `${where}, or name a place above.`);
}

/**
 * @param {Stage} stage
 * @param {Leg[]} legs
 */
function itinerary(stage, legs) {
    let links = 0;
    const badges = legs.map(leg => leg.type === "link" && make("span", "badge", String(++links))); // as on the map
    return longList([...visitsOf(legs).entries()], ([number, visit]) => {
        const heading = button("stay", () => stage.showVisit(number), named(visit.zone));
        heading.id = `visit-${number}`;
        return make("div", "visit", heading, ...visit.legs.map(index => {
            const leg = legs[index];
            const row = button(`leg ${leg.type}`, () => stage.showLeg(index), badges[index],
                make("span", "what", ...leg.type === "walk" ? walkWords(leg) : linkWords(leg)),
                make("span", "time", duration(leg.cost)));
            row.id = `leg-${index}`;
            return row;
        }));
    });
}

/** @param {Stage} stage */
function arrival(stage) {
    const {world, to} = stage.store.state, goal = locateEnd(world, to);
    return goal && button("arrival", () => stage.flyToPosition(goal), make("span", "badge", "B"),
        "Arrive at ", named(typeof to === "string" ? to : spot(goal)));
}

/** @param {import("./types.js").WalkLeg} walk */
function walkWords({road, length, points}) {
    const [first, last] = [points[0], points[points.length - 1]].map(coordinates);
    return [`${road ? "Follow the road for" : "Walk"} ${amount(length)}`,
        make("span", "caption", `from (${first}) to (${last})`)];
}

/** @param {import("./types.js").LinkLeg} link */
function linkWords({name, entrance, kind, price, to, data}) {
    return [entrance && named(entrance), entrance && " → ", named(name),
        make("span", "caption", `${kind} to ${spot(to)}${price ? ` · price ${amount(price)}` : ""}`),
        data && make("span", "caption quote", data)];
}

/**
 * @param {Stage} stage
 * @param {import("./api.js").ApiError} error
 */
function failure(stage, error) {
    if (!error.reasons.length) return make("p", "problem", complaint(error));
    const {world} = stage.store.state;
    return make("div", "reasons", make("h2", "", "What stands in the way"), ...error.reasons.map(reason => {
        const item = findItem(world, "link", reason.link) ?? findItem(world, "region", reason.region, reason.zone)
            ?? findItem(world, "zone", reason.zone);
        return make("div", "reason", make("p", "", complaint(reason.message)),
            item && button("plain", () => stage.reveal(item), `Show the ${item.type}`));
    }), button("action", () => stage.store.update({tab: "traveller"}), "Edit the traveller"));
}
