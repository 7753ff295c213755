// Puts the page together.

import {startControls} from "./controls.js";
import {startDetailsPanel} from "./details_panel.js";
import {byId} from "./dom.js";
import {Finder} from "./finder.js";
import {startFindingsPanel} from "./findings_panel.js";
import {firstWorld, followFindings, followRoute, followWorld} from "./live.js";
import {listenToPointer} from "./pointer.js";
import {startRoutePanel} from "./route_panel.js";
import {searchable, worldSearcher} from "./search.js";
import {Stage} from "./stage.js";
import {Store} from "./store.js";
import {TravellerPanel} from "./traveller_panel.js";
import {startTripPanel} from "./trip_panel.js";
import {keepInUrl, readUrl} from "./url.js";

/** @param {Stage} stage */
function startSearch(stage) {
    const input = /** @type {HTMLInputElement} */ (byId("search"));
    let find = worldSearcher(stage.store.state.world, []);
    stage.store.watch(["world"], ({world}) => find = worldSearcher(world, searchable(world)));
    new Finder(input, query => find(query), item => {
        input.value = "";
        if (item.type === "place" && !item.name) stage.flyToPosition(item.position);
        else stage.reveal(item);
    }, "No zone, place, region or link has such a name.");
}

/** @param {Store} store */
function listenToKeys(store) {
    document.addEventListener("keydown", event => {
        if (event.target instanceof Element && event.target.matches("input, textarea, select")) return;
        if (event.key === "Escape") store.update({selection: null, armed: null});
        if (event.key === "/" && !event.ctrlKey && !event.metaKey) {
            event.preventDefault();
            byId("search").focus();
        }
    });
}

const world = await firstWorld();
const store = new Store(world, readUrl(world));
const stage = new Stage(store, listenToPointer);
keepInUrl(store);
startControls(stage);
startSearch(stage);
startTripPanel(stage);
startRoutePanel(stage);
new TravellerPanel(store);
startFindingsPanel(stage);
startDetailsPanel(stage);
listenToKeys(store);
followRoute(store);
followFindings(store);
followWorld(store);
byId("loading").remove();

// For the console, and for tests that need to know where on the canvas to click.
Object.assign(window, {wayfare: {store, stage}});
