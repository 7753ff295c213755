// The controls round the views: where you are, layers, zoom, the steps of a route, and the panel's tabs.

import {button, byId, fill, icon, iconButton, make, named, wireIcon} from "./dom.js";
import {routeOf} from "./store.js";
import {LAYERS, TABS} from "./url.js";
import {visitsOf} from "./visits.js";
import {counted} from "./words.js";

/** @typedef {import("./stage.js").Stage} Stage */

const ZOOM_STEP = 1.6;

/** @param {Stage} stage */
export function startControls(stage) {
    showWhereabouts(stage);
    showLayers(stage.store);
    showStepper(stage);
    showTabs(stage.store);
    wireIcon("zoom-in", "plus", () => stage.view.zoomBy(ZOOM_STEP));
    wireIcon("zoom-out", "minus", () => stage.view.zoomBy(1 / ZOOM_STEP));
    wireIcon("zoom-fit", "fit", () => stage.store.update({camera: null}));
    wireIcon("flip", "flip", () => stage.store.update({flipped: !stage.store.state.flipped}));
    stage.store.watch(["flipped", "zone"], ({flipped, zone}) => {
        byId("flip").setAttribute("aria-pressed", String(flipped));
        byId("flip").hidden = zone === null;
    });
}

/** @param {Stage} stage */
function showWhereabouts(stage) {
    const {store} = stage;
    store.watch(["world", "zone"], ({world, zone: name}) => {
        const zone = world.zones.get(name ?? ""), alone = world.zones.size === 1;
        fill(byId("crumbs"),
            !alone && button("crumb", () => stage.open(null), "World"),
            !alone && zone && icon("forward"),
            zone && button("crumb", () => store.update({selection: zone}), named(zone.name)));
        const {links, places} = zone ?? world;
        byId("census").textContent = [
            zone ? zone.kind : counted(world.zones.size, "zone"), counted(links.length, "link"),
            counted(places.length, "place"), `revision ${world.revision}`,
        ].join(" · ");
        document.title = zone ? `${zone.name} · Wayfare` : "Wayfare";
    });
}

/** @param {import("./store.js").Store} store */
function showLayers(store) {
    byId("layers").hidden = false;
    for (const layer of LAYERS) {
        const toggle = button(`layer ${layer}`, () => {
            const {layers} = store.state;
            store.update({layers: {...layers, [layer]: !layers[layer]}});
        }, layer);
        store.watch(["layers", "zone"], ({layers, zone}) => {
            toggle.setAttribute("aria-pressed", String(layers[layer]));
            toggle.hidden = zone === null && layer !== "links" && layer !== "findings";
        });
        byId("layers").append(toggle);
    }
}

/** @param {Stage} stage */
function showStepper(stage) {
    let current = -1;
    const back = iconButton("back", "Previous zone", () => current ? stage.showVisit(current - 1) : stage.showRoute());
    const forward = iconButton("forward", "Next zone", () => stage.showVisit(current + 1));
    const label = make("span", "label");
    fill(byId("stepper"), back, label, forward);
    stage.store.watch(["answer", "zone", "visit"], state => {
        const visits = visitsOf(routeOf(state)?.legs ?? []);
        current = visits[state.visit]?.zone === state.zone
            ? state.visit : visits.findIndex(visit => visit.zone === state.zone);
        byId("stepper").hidden = visits.length < 2;
        back.disabled = current < 0;
        forward.disabled = current === visits.length - 1;
        label.textContent = current < 0 ? "Follow the route" : `Zone ${current + 1} of ${visits.length}`;
    });
}

/** @param {import("./store.js").Store} store */
function showTabs(store) {
    for (const tab of TABS) {
        byId(`${tab}-tab`).addEventListener("click", () => store.update({tab}));
        store.watch(["tab"], state => {
            byId(`${tab}-tab`).setAttribute("aria-selected", String(state.tab === tab));
            byId(`${tab}-pane`).hidden = state.tab !== tab;
        });
    }
}
