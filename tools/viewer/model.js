// The world's tables, read once for each revision and joined up.

import {ask, listAll, parseObject} from "./api.js";
import {citation} from "./words.js";

/**
 * @typedef {import("./types.js").Row} Row
 * @typedef {import("./types.js").World} World
 * @typedef {import("./types.js").Zone} Zone
 * @typedef {import("./types.js").Position} Position
 */

const AXES = ["x", "y", "z"];
const TABLES = ["zones", "links", "places", "regions", "waypoints", "roads", "terrains", "travellers"];

/** @returns {Promise<World>} */
export async function loadWorld() {
    // Asked first, so that an edit made while the tables load still looks new afterwards.
    const info = await ask({op: "info"});
    const [zones, links, places, regions, waypoints, roads, terrains, travellers] =
        await Promise.all(TABLES.map(listAll));
    /** @type {World} */
    const world = {
        revision: info.revision,
        hash: info.world,
        zones: new Map(zones.map(row => [row.name, zoneOf(row)])),
        links: [],
        places: [],
        regions: [],
        hubs: new Map(),
        casts: [],
        bySource: new Map(),
        terrains,
        travellers: new Map(travellers.map(row => [row.name, parseObject(row.definition) ?? {}])),
    };
    links.forEach(row => addLink(world, row));
    places.forEach(row => addPlace(world, row));
    regions.forEach(row => addRegion(world, row));
    addRoads(world, waypoints, roads);
    for (const item of [...world.zones.values(), ...world.regions])
        if (item.row.source) world.bySource.set(citation(item.row.source), item);
    return world;
}

/**
 * Where an end of a trip lies, or null if the world has no such place or zone.
 * @param {World} world
 * @param {import("./types.js").End | null} end
 */
export function locateEnd(world, end) {
    if (typeof end === "string") return world.places.find(place => place.name === end)?.position ?? null;
    return end && world.zones.has(end.zone) ? end : null;
}

/**
 * @param {World} world
 * @param {string | undefined} type  "zone", "link", "place" or "region"
 * @param {string | undefined} name
 * @param {string | null} [zone]  Where to look first for a region, which may lie in several.
 * @returns {import("./types.js").Item | null}
 */
export function findItem(world, type, name, zone) {
    if (type === "zone") return world.zones.get(name ?? "") ?? null;
    const regions = [...world.zones.get(zone ?? "")?.regions ?? [], ...world.regions];
    /** @type {Exclude<import("./types.js").Item, import("./types.js").Finding>[]} */
    const items = type === "link" ? world.links : type === "place" ? world.places : regions;
    return items.find(item => item.type === type && item.name === name) ?? null;
}

/**
 * The item whose row a finding is about, if the page knows such rows.
 * @param {World} world
 * @param {import("./types.js").Finding} finding
 */
export function subjectOf(world, {table, name, position, source}) {
    if (table) return findItem(world, table.replace(/s$/, ""), name, position?.zone);
    // A finding of the build has only its source. A warp that was left out has become a region, and a map is a zone.
    return source ? world.bySource.get(citation(source)) ?? world.bySource.get(source.file ?? "") ?? null : null;
}

/**
 * The name of the zone that a finding lies in, if there is one.
 * @param {World} world
 * @param {import("./types.js").Finding} finding
 */
export function zoneOfFinding(world, finding) {
    if (finding.position) return finding.position.zone;
    const subject = !finding.table || finding.table === "zones" ? subjectOf(world, finding) : null;
    return subject?.type === "zone" ? subject.name : subject?.type === "region" ? subject.zone : undefined;
}

/**
 * @param {Row} row
 * @returns {Zone}
 */
function zoneOf(row) {
    const up = typeof row.up === "string" ? AXES.indexOf(row.up) : row.up ?? 2;
    return {
        type: "zone",
        name: row.name,
        kind: row.kind,
        axes: row.axes,
        up,
        ground: row.axes === 3 ? [0, 1, 2].filter(axis => axis !== up) : [0, 1],
        cellSize: row.cell_size ?? 0,
        min: AXES.map(axis => row[`min_${axis}`] ?? 0),
        max: AXES.map(axis => row[`max_${axis}`] ?? 0),
        links: [],
        places: [],
        regions: [],
        waypoints: [],
        roads: [],
        row,
    };
}

/**
 * @param {World} world
 * @param {Row} row
 * @param {string} prefix  Of the columns, such as "from_".
 * @returns {Position | null}
 */
function positionOf(world, row, prefix = "") {
    const zone = world.zones.get(row[`${prefix}zone`]);
    if (!zone) return null;
    const axes = zone.kind === "grid" ? 2 : zone.axes;
    return {zone: zone.name, at: AXES.slice(0, axes).map(axis => row[prefix + axis] ?? 0)};
}

/**
 * @param {World} world
 * @param {Row} row
 */
function addLink(world, row) {
    /** @type {import("./types.js").Link} */
    const link = {
        type: "link",
        name: row.name,
        kind: row.kind ?? "portal",
        from: positionOf(world, row, "from_"),
        to: positionOf(world, row, "to_"),
        hub: row.hub ?? "",
        bothWays: Boolean(row.both_ways),
        closed: Boolean(row.closed),
        requires: row.requires ?? "",
        row,
    };
    world.links.push(link);
    for (const zone of new Set([link.from?.zone, link.to?.zone])) world.zones.get(zone ?? "")?.links.push(link);
    if (link.hub && !world.hubs.has(link.hub)) world.hubs.set(link.hub, []);
    if (link.hub) world.hubs.get(link.hub)?.push(link);
    else if (!link.from) world.casts.push(link);
}

/**
 * @param {World} world
 * @param {Row} row
 */
function addPlace(world, row) {
    const position = positionOf(world, row);
    if (!position) return;
    /** @type {import("./types.js").Place} */
    const place = {type: "place", name: row.name, position, row};
    world.places.push(place);
    world.zones.get(position.zone)?.places.push(place);
}

/**
 * @param {World} world
 * @param {Row} row
 */
function addRegion(world, row) {
    const zone = world.zones.get(row.zone);
    if (!zone) return;
    const given = ["min", "max"].flatMap(side => zone.ground.map(axis => row[`${side}_${AXES[axis]}`]));
    const whole = [zone.min, zone.max].flatMap(corner => zone.ground.map(axis => corner[axis]));
    const rect = given.some(bound => bound !== undefined) ? given.map((bound, side) => bound ?? whole[side]) : null;
    /** @type {import("./types.js").Region} */
    const region = {type: "region", name: row.name, zone: zone.name, rect, requires: row.requires ?? "", row};
    world.regions.push(region);
    zone.regions.push(region);
}

/**
 * @param {World} world
 * @param {Row[]} waypointRows
 * @param {Row[]} roadRows
 */
function addRoads(world, waypointRows, roadRows) {
    /** @type {Map<string, import("./types.js").Waypoint>} */
    const waypoints = new Map();
    for (const row of waypointRows) {
        const position = positionOf(world, row);
        if (position) waypoints.set(row.name, {name: row.name, position});
    }
    for (const waypoint of waypoints.values()) world.zones.get(waypoint.position.zone)?.waypoints.push(waypoint);
    for (const row of roadRows) {
        const from = waypoints.get(row.from), to = waypoints.get(row.to);
        if (from && to) world.zones.get(from.position.zone)?.roads.push({from, to, bothWays: Boolean(row.both_ways)});
    }
}
