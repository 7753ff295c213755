// The trip's two ends, who makes it, and its totals.

import {button, byId, fill, icon, make, wireIcon} from "./dom.js";
import {Finder} from "./finder.js";
import {notify} from "./messages.js";
import {worldSearcher} from "./search.js";
import {nextEnd} from "./store.js";
import {amount, counted, duration, spot} from "./words.js";

/**
 * @typedef {import("./stage.js").Stage} Stage
 * @typedef {import("./store.js").Store} Store
 */

/** @param {Stage} stage */
export function startTripPanel(stage) {
    const {store} = stage;
    showEnd(stage, "from");
    showEnd(stage, "to");
    showTravellers(store);
    showSummary(stage);
    wireIcon("swap", "swap", () => store.update({from: store.state.to, to: store.state.from, armed: null}));
    wireIcon("clear", "close", () => store.update({from: null, to: null, armed: null}));
    store.watch(["from", "to"], ({from, to}) => {
        for (const id of ["swap", "clear"]) byId(id).toggleAttribute("disabled", !from && !to);
    });
}

/**
 * @param {Stage} stage
 * @param {"from" | "to"} which
 */
function showEnd(stage, which) {
    const {store} = stage, input = /** @type {HTMLInputElement} */ (byId(which));
    let find = worldSearcher(store.state.world, []), framing = false;
    const writeEnd = () => {
        const end = store.state[which];
        input.value = typeof end === "string" ? end : end ? spot(end) : "";
    };
    new Finder(input, query => find(query), item => {
        if (item.type !== "place") {
            stage.open(item.name);
            return notify(`Click the floor to set the ${which === "from" ? "start" : "goal"}.`);
        }
        store.update({[which]: item.name || item.position, armed: null});
        framing = Boolean(store.state.from && store.state.to);
        if (!framing && store.state.zone !== null) stage.flyToPosition(item.position);
    }, "No place or zone has such a name.");
    input.addEventListener("focus", () => store.update({armed: which}));
    input.addEventListener("blur", () => input.value ? writeEnd() : store.update({[which]: null}));
    input.addEventListener("keydown", event => event.key === "Escape" && store.update({armed: null}));
    store.watch(["world"], ({world}) => find = worldSearcher(world, [...world.places, ...world.zones.values()]));
    store.watch([which], writeEnd);
    store.watch(["from", "to", "armed"], state => input.classList.toggle("next", nextEnd(state) === which));
    store.watch(["answer"], () => {
        if (!framing) return;
        framing = false;
        stage.showRoute();
    });
}

/** @param {Store} store */
function showTravellers(store) {
    const select = /** @type {HTMLSelectElement} */ (byId("traveller"));
    /** @type {import("./store.js").State["traveller"][]} */
    let choices = [];
    /** @type {import("./types.js").Row | undefined} */
    let edited;
    select.after(icon("person"), icon("down"));
    select.addEventListener("change", () => store.update({traveller: choices[select.selectedIndex]}));
    store.watch(["world", "traveller"], ({world, traveller}) => {
        if (traveller && typeof traveller !== "string") edited = traveller;
        choices = [...new Set([null, ...world.travellers.keys(), traveller, edited ?? null])];
        fill(select, ...choices.map(choice => new Option(
            typeof choice === "string" ? choice : choice ? "Edited traveller" : "Default traveller")));
        select.selectedIndex = choices.indexOf(traveller);
    });
}

/** @param {Stage} stage */
function showSummary(stage) {
    const summary = byId("summary");
    stage.store.watch(["routing"], ({routing}) => byId("panel").setAttribute("aria-busy", String(routing)));
    stage.store.watch(["answer"], ({answer}) => {
        summary.hidden = !answer;
        if (!answer) return fill(summary);
        if (answer instanceof Error) {
            const verdict = answer.code === "no_route" ? "No route" : "No answer";
            return fill(summary, button("totals failed", () => stage.store.update({tab: "route"}),
                make("strong", "", verdict), answer.reasons.length > 0 && counted(answer.reasons.length, "reason")));
        }
        const links = answer.legs.filter(leg => leg.type === "link").length;
        const walked = answer.legs.reduce((sum, leg) => sum + (leg.type === "walk" ? leg.length : 0), 0);
        const facts = [counted(links, "link"), `${amount(walked)} on foot`];
        if (answer.price) facts.push(`price ${amount(answer.price)}`);
        if (answer.cost - answer.time >= 0.05) facts.push(`${duration(answer.cost)} with penalties`);
        const totals = button("totals", () => stage.showRoute(), make("strong", "", duration(answer.time)),
            make("span", "", facts.join(" · ")));
        totals.title = "Show the whole route";
        fill(summary, totals);
    });
}
