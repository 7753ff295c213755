// Keeps the world, its findings and the route up to date with the server.

import {ApiError, ask} from "./api.js";
import {showOutage, notify} from "./messages.js";
import {findItem, loadWorld} from "./model.js";
import {routeOf} from "./store.js";
import {complaint} from "./words.js";

/** @typedef {import("./store.js").Store} Store */

const POLL_MS = 2000;

function pause() {
    return new Promise(resume => setTimeout(resume, POLL_MS));
}

/** @param {unknown} error */
function reportOutage(error) {
    if (!(error instanceof ApiError)) throw error;
    showOutage(error.code === "unreachable"
        ? "The server does not answer. Start it again at this address, and this page will carry on."
        : `The world cannot be read. ${complaint(error)}`);
}

/** The world, however long the server takes to give it. */
export async function firstWorld() {
    for (;;) {
        const world = await loadWorld().catch(reportOutage);
        if (world) {
            showOutage("");
            return world;
        }
        await pause();
    }
}

/**
 * Reads the world again when it has changed, or when the server is back: it may have missed questions meanwhile.
 * @param {Store} store
 */
export async function followWorld(store) {
    for (let away = false; ;) {
        await pause();
        if (document.hidden) continue;
        try {
            const info = await ask({op: "info"});
            const {world: {revision, hash}, answer, findings} = store.state;
            away ||= [answer, findings].some(held => held instanceof ApiError && held.code === "unreachable");
            if (away || info.revision !== revision || info.world !== hash) {
                adopt(store, await loadWorld());
                notify(away ? "The server is back." : `The world has changed. This is revision ${info.revision}.`);
            }
            away = false;
            showOutage("");
        } catch (error) {
            away = true;
            reportOutage(error);
        }
    }
}

/**
 * @param {Store} store
 * @param {import("./types.js").World} world
 */
function adopt(store, world) {
    const {zone, selection: old} = store.state;
    const selection = old?.type === "finding" ? old : findItem(world, old?.type, old?.name, zone);
    store.update({world, selection, ...zone !== null && !world.zones.has(zone) && {zone: null, camera: null}});
}

/**
 * Asks one question at a time: a newer one drops the answer to the last.
 * @param {(answer: any) => void} take  Gets the reply, or the ApiError.
 * @returns {(request: import("./types.js").Row | null) => void}
 */
function latestOnly(take) {
    let current = new AbortController();
    return async request => {
        current.abort();
        const {signal} = current = new AbortController();
        const answer = request && await ask(request, signal).catch(error => error);
        if (!signal.aborted) take(answer);
    };
}

/**
 * An edit that changes nothing in a list should not cost the user their place in it.
 * @param {unknown} one
 * @param {unknown} other
 */
function alike(one, other) {
    return JSON.stringify(one) === JSON.stringify(other);
}

/** @param {Store} store */
export function followRoute(store) {
    const askRoute = latestOnly(answer => {
        const sameWay = alike(answer?.legs, routeOf(store.state)?.legs);
        store.update({answer, routing: false, ...!sameWay && {activeLeg: -1, visit: -1}});
    });
    store.watch(["world", "from", "to", "traveller"], ({from, to, traveller}) => {
        store.update({routing: true});
        askRoute(from && to ? {op: "route", from, to, traveller, explain: true} : null);
    });
}

/** @param {Store} store */
export function followFindings(store) {
    const askCheck = latestOnly(answer => {
        if (answer instanceof ApiError) return store.update({findings: answer});
        const findings = answer.findings.map((/** @type {object} */ finding) => ({...finding, type: "finding"}));
        if (alike(findings, store.state.findings)) return;
        const {selection} = store.state;
        store.update({findings, selection: selection?.type === "finding" ? null : selection});
    });
    store.watch(["world"], () => askCheck({op: "check"}));
}
