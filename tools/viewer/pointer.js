// What hovering over and clicking on the views does.

import {ApiError, ask} from "./api.js";
import {byId, fill, make, named} from "./dom.js";
import {notify} from "./messages.js";
import {nextEnd} from "./store.js";
import {captionOf, complaint, coordinates, rounded, titleOf} from "./words.js";

/**
 * @typedef {import("./stage.js").Stage} Stage
 * @typedef {import("./types.js").Pointed} Pointed
 * @typedef {import("./types.js").Position} Position
 * @typedef {import("./types.js").Zone} Zone
 */

const SNAP_PIXELS = 24;
const MOST_SNAP = 1000;
const TOOLTIP_GAP = 14;

/**
 * @param {Stage} stage
 * @returns {Omit<import("./types.js").ViewListener, "onCamera">}
 */
export function listenToPointer(stage) {
    // Clicks wait their turn, so that two quick ones are the start and the goal, in that order.
    let turn = Promise.resolve();
    /** @param {() => Promise<void>} action */
    const inTurn = action => turn = turn.then(action).catch(reportFailure);
    // A double click zooms, so what its first half did to the trip is taken back.
    let beforeClick = stage.store.state;
    byId("map").addEventListener("dblclick", () => inTurn(async () => {
        stage.store.update({from: beforeClick.from, to: beforeClick.to});
    }));
    stage.store.watch(["zone", "camera"], () => byId("tooltip").hidden = true);
    stage.store.watch(["zone"], () => byId("readout").hidden = true);
    return {
        onPick: pointed => inTurn(() => {
            beforeClick = stage.store.state;
            return pick(stage, pointed);
        }),
        onDragEnd: (which, position) => inTurn(async () => stage.store.update(
            {[which === "start" ? "from" : "to"]: await floorNear(stage, position)})),
        onHover: pointed => hover(stage, pointed),
        onOpen: item => enter(stage, item),
        onError: reportFailure,
    };
}

/** @param {unknown} error */
function reportFailure(error) {
    if (!(error instanceof ApiError)) console.error(error);
    else notify(error.code === "off_map" ? "There is no floor there." : complaint(error));
}

/**
 * The floor sets an end of the trip, and so does a place while one is wanted. Anything else is only selected.
 * @param {Stage} stage
 * @param {Pointed} pointed
 */
async function pick(stage, {item, position}) {
    const {store} = stage, {from, to, armed} = store.state, which = nextEnd(store.state);
    if (item?.type === "place" && (armed || !from || !to)) {
        store.update({[which]: item.name, armed: null, selection: null});
    } else if (position && (!item || item.type === "region")) {
        const selection = item?.rect ? item : null;
        store.update({selection, armed: null});
        store.update({[which]: await floorNear(stage, position)});
    } else {
        store.update({selection: item});
    }
}

/**
 * @param {Stage} stage
 * @param {Position} position
 * @returns {Promise<Position>}
 */
async function floorNear(stage, position) {
    const zone = /** @type {Zone} */ (stage.store.state.world.zones.get(position.zone));
    const snap = Math.min(MOST_SNAP, Math.max(2 * zone.cellSize, SNAP_PIXELS / stage.map.getCamera().scale));
    const found = await ask({op: "locate", position, snap});
    return {zone: zone.name, at: tidy(zone, found.position.at)};
}

/**
 * The cell's centre on a grid, and elsewhere the point with no more digits than anyone reads.
 * @param {Zone} zone
 * @param {number[]} at
 */
function tidy({kind, cellSize, row}, at) {
    if (kind !== "grid") return at.map(value => rounded(value, 3));
    return [row.origin_x ?? 0, row.origin_y ?? 0].map(
        (origin, axis) => rounded(origin + Math.round((at[axis] - origin) / cellSize) * cellSize, 6));
}

/**
 * Opens a zone, or goes to a link's other end.
 * @param {Stage} stage
 * @param {import("./types.js").Item} item
 */
function enter(stage, item) {
    if (item.type === "zone") stage.open(item.name);
    if (item.type !== "link" || !item.from || !item.to) return;
    const {world, zone} = stage.store.state, {x, y} = stage.view.getCamera();
    const [fromAway, toAway] = [item.from, item.to].map(end => {
        const [across, down] = world.zones.get(end.zone)?.ground ?? [];
        return end.zone === zone ? Math.hypot(end.at[across] - x, end.at[down] - y) : Infinity;
    });
    stage.flyToPosition(toAway < fromAway ? item.from : item.to);
}

/**
 * @param {Stage} stage
 * @param {Pointed | null} pointed
 */
function hover(stage, pointed) {
    const readout = byId("readout"), tooltip = byId("tooltip");
    const zone = stage.store.state.world.zones.get(pointed?.position?.zone ?? "");
    readout.hidden = !zone;
    if (zone && pointed?.position) readout.textContent = coordinates(tidy(zone, pointed.position.at));
    const item = pointed?.item;
    tooltip.hidden = !item || item.type === "region" && !item.rect;
    if (!item || tooltip.hidden) return;
    fill(tooltip, named(titleOf(item)), make("span", "caption", captionOf(item)));
    const room = byId("stage");
    const left = Math.min(pointed.x + TOOLTIP_GAP, room.clientWidth - tooltip.offsetWidth - TOOLTIP_GAP);
    const below = pointed.y + TOOLTIP_GAP + tooltip.offsetHeight < room.clientHeight;
    const top = below ? pointed.y + TOOLTIP_GAP : pointed.y - TOOLTIP_GAP - tooltip.offsetHeight;
    tooltip.style.transform = `translate(${Math.round(left)}px, ${Math.round(top)}px)`;
}
