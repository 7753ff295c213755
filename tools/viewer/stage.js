// Shows the state on one of the two canvas views, and takes the user to things.

import {byId} from "./dom.js";
import {locateEnd, subjectOf} from "./model.js";
import {routeOf} from "./store.js";
import {visitsOf} from "./visits.js";
import {WorldGraph} from "./world_graph.js";
import {ZoneMap} from "./zone_map.js";

/**
 * @typedef {import("./types.js").Item} Item
 * @typedef {import("./types.js").Position} Position
 */

/** @type {never[]} */
const NONE = [];

export class Stage {
    /** @type {import("./types.js").Camera | null | undefined} */
    #viewCamera;
    /** @type {string | null | undefined} */
    #viewZone;

    /**
     * @param {import("./store.js").Store} store
     * @param {(stage: Stage) => Omit<import("./types.js").ViewListener, "onCamera">} listen
     */
    constructor(store, listen) {
        this.store = store;
        const listener = listen(this);
        /** @param {boolean} ofGraph  A view that is hidden may still be finishing a flight. */
        const reporting = ofGraph => ({...listener, onCamera: (/** @type {import("./types.js").Camera} */ camera) => {
            if (ofGraph === (store.state.zone === null)) store.update({camera: this.#viewCamera = camera});
        }});
        this.graph = new WorldGraph(byId("graph"), reporting(true));
        this.map = new ZoneMap(byId("map"), reporting(false));
        store.watch(["world", "zone", "layers", "from", "to", "answer", "activeLeg", "selection", "findings", "camera",
            "flipped"], state => this.#show(state));
    }

    get view() {
        return this.store.state.zone === null ? this.graph : this.map;
    }

    /** @param {import("./store.js").State} state */
    #show(state) {
        const {world, zone, camera, layers, activeLeg, selection, findings, flipped} = state;
        const moved = zone !== this.#viewZone || camera !== this.#viewCamera;
        this.#viewZone = zone;
        this.#viewCamera = camera;
        byId("graph").hidden = zone !== null;
        byId("map").hidden = zone === null;
        this.view.show({
            world, layers, activeLeg, selection, flipped,
            zone: zone === null ? null : world.zones.get(zone) ?? null,
            start: locateEnd(world, state.from),
            goal: locateEnd(world, state.to),
            legs: routeOf(state)?.legs ?? NONE,
            findings: Array.isArray(findings) ? findings : NONE,
        });
        if (moved) this.view.setCamera(camera);
    }

    /** @param {string | null} zone  Null for the world's graph. */
    open(zone) {
        const {world} = this.store.state;
        if (zone === null || world.zones.has(zone)) this.store.update({zone, camera: null});
    }

    /**
     * @param {string} zone
     * @param {number[][]} points
     */
    flyTo(zone, points) {
        if (zone !== this.store.state.zone) this.open(zone);
        if (zone === this.store.state.zone) this.map.flyTo(points);
    }

    /** @param {Position} position */
    flyToPosition({zone, at}) {
        this.flyTo(zone, [at]);
    }

    /**
     * Selects an item and brings it into view.
     * @param {Item} item
     */
    reveal(item) {
        const {layers} = this.store.state, layer = `${item.type}s`;
        this.store.update({selection: item, layers: layer in layers ? {...layers, [layer]: true} : layers});
        this.#flyToItem(item);
    }

    /** @param {Item | null} item */
    #flyToItem(item) {
        if (item?.type === "zone") this.open(item.name);
        else if (item?.type === "region") this.#flyToRegion(item);
        else if (item?.type === "link") this.flyToPosition(/** @type {Position} */ (item.from ?? item.to));
        else if (item?.position) this.flyToPosition(item.position);
        else if (item?.type === "finding") this.#flyToItem(subjectOf(this.store.state.world, item));
    }

    /** @param {import("./types.js").Region} region */
    #flyToRegion({zone: name, rect}) {
        const zone = this.store.state.world.zones.get(name);
        if (!zone || !rect) return this.open(name);
        this.flyTo(name, [0, 2].map(corner => {
            const at = zone.min.slice(0, zone.axes);
            zone.ground.forEach((axis, index) => at[axis] = rect[corner + index]);
            return at;
        }));
    }

    /** @param {number} index  Of one of the route's stays in a zone. */
    showVisit(index) {
        const visit = visitsOf(routeOf(this.store.state)?.legs ?? [])[index];
        if (!visit) return;
        this.store.update({visit: index, activeLeg: -1});
        this.flyTo(visit.zone, visit.points);
    }

    /** @param {number} index */
    showLeg(index) {
        const legs = routeOf(this.store.state)?.legs ?? [], leg = legs[index];
        if (!leg) return;
        this.store.update({activeLeg: index, visit: visitsOf(legs).findIndex(visit => visit.legs.includes(index))});
        if (leg.type === "walk") this.flyTo(leg.zone, leg.points);
        else this.flyTo(leg.from.zone, leg.to.zone === leg.from.zone ? [leg.from.at, leg.to.at] : [leg.from.at]);
    }

    /** The whole route: on its map if it keeps to one zone, and otherwise on the graph. */
    showRoute() {
        const zones = visitsOf(routeOf(this.store.state)?.legs ?? []).map(visit => visit.zone);
        if (zones.length < 2) return this.showVisit(0);
        this.store.update({activeLeg: -1, visit: -1});
        if (this.store.state.zone !== null) this.open(null);
        this.graph.flyTo(zones);
    }
}
