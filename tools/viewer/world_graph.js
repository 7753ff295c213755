// The world as a graph of its zones and hubs, with the route's way through it.
import {boundsOf, clamp, distance, holds} from "./camera.js";
import {CanvasView} from "./canvas_view.js";
import {
    districtColour, drawEdge, drawEdges, drawFlaws, drawHop, drawNode, endsBetween, isCard, reachOf,
} from "./draw_graph.js";
import {layOut} from "./graph_layout.js";
import {Graph} from "./graph_model.js";
import {Labels} from "./labels.js";
import {Loader} from "./loader.js";
import {nearestTo} from "./marks.js";
import {zoneOfFinding} from "./model.js";
import {PIN_HEIGHT, PIN_RADIUS, drawBadge, drawPin} from "./symbols.js";
import {makeThumbnail} from "./thumbnail.js";

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {import("./graph_model.js").GraphNode} GraphNode */
/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {{from: GraphNode, to: GraphNode, number: number, active: boolean}} Hop */

const KEPT_THUMBNAILS = 700;
const FEW_LONERS = 40;
const NAMES_NEAR = 250;
const NAMES_AFAR = 26; // how many are given when nodes are mere dots

/** The route's links that lead from one node to another. @param {Graph} graph @param {Scene} scene */
function hopsOf(graph, {legs, activeLeg, world}) {
    let number = 0;
    return legs.flatMap((leg, index) => {
        if (leg.type !== "link") return [];
        number++;
        const hub = leg.entrance ? world.links.find(link => link.name === leg.entrance)?.hub : "";
        const stops = [graph.zones.get(leg.from.zone), graph.hubs.get(hub ?? ""), graph.zones.get(leg.to.zone)]
            .flatMap(node => node ?? []);
        return stops.slice(1).map((to, i) => ({from: stops[i], to, number, active: index === activeLeg}))
            .filter(({from, to}) => from !== to);
    });
}

/** How many errors and warnings each zone has, and the worst. Those of no zone are under undefined.
 * @param {Scene} scene */
function flawsByZone({world, findings, layers}) {
    /** @type {Map<string | undefined, {count: number, severity: "error" | "warning"}>} */
    const flaws = new Map();
    for (const finding of layers.findings ? findings : []) {
        const {severity} = finding;
        if (severity === "note") continue;
        const zone = zoneOfFinding(world, finding);
        const known = flaws.get(zone) ?? {count: 0, severity};
        flaws.set(zone, {count: known.count + 1, severity: severity === "error" ? severity : known.severity});
    }
    return flaws;
}

export class WorldGraph extends CanvasView {
    /** @type {Scene | null} */
    scene = null;
    /** @type {Graph | null} */
    graph = null;
    /** @type {Hop[]} */
    #hops = [];
    /** @type {ReturnType<typeof flawsByZone>} */
    #flaws = new Map();
    /** @type {Loader<HTMLCanvasElement>} */
    #thumbnails = new Loader(KEPT_THUMBNAILS, this);

    /** @param {HTMLElement} container @param {import("./types.js").ViewListener} listener */
    constructor(container, listener) {
        super(container, listener, "Graph of the world's zones");
        this.closest = {ever: 420, framed: 190};
    }

    /** @param {Scene} scene */
    show(scene) {
        const before = this.scene;
        this.scene = scene;
        if (!this.graph || scene.world !== before?.world) this.graph = this.#arrange(scene.world);
        this.#hops = hopsOf(this.graph, scene);
        this.#flaws = flawsByZone(scene);
        this.invalidate();
    }

    /** @param {import("./types.js").World} world */
    #arrange(world) {
        const graph = new Graph(world);
        const adjacency = graph.adjacency();
        const unchanged = this.graph && JSON.stringify(adjacency) === JSON.stringify(this.graph.adjacency());
        const points = this.graph && unchanged ? this.graph.nodes.map(({point}) => point) : layOut(adjacency);
        graph.nodes.forEach((node, index) => (node.point = points[index]));
        this.extent = boundsOf(points, 0.4);
        // A crowd of zones with no links only shows its first rows.
        const linked = graph.nodes.filter(node => node.edges.length).map(({point}) => point);
        this.home = linked.length && points.length - linked.length > FEW_LONERS ? boundsOf(linked, 0.4) : this.extent;
        this.recolour();
        return graph;
    }

    recolour() {
        this.#thumbnails = new Loader(KEPT_THUMBNAILS, this);
    }

    /** @param {string[]} names of zones */
    flyTo(names) {
        const points = names.flatMap(name => this.graph?.zones.get(name) ?? []).map(({point}) => point);
        const [left, top, right, bottom] = this.extent;
        const [x0, y0, x1, y1] = boundsOf(points, 2.5);
        if (points.length)
            this.frame([Math.max(x0, left), Math.max(y0, top), Math.min(x1, right), Math.min(y1, bottom)]);
    }

    /** @param {string} name of a zone */
    toScreen(name) {
        return this.camera.toScreen(this.graph?.zones.get(name)?.point ?? [0, 0]);
    }

    /** @param {import("./types.js").Item | null} item */
    #nodeOf(item) {
        return item?.type === "zone" ? this.graph?.zones.get(item.name) : undefined;
    }

    /** The nodes that stand out, each with its colour, in the order of their claim to a name. @param {Scene} scene */
    #accents(scene) {
        const {palette} = this;
        /** @type {Map<GraphNode, string>} */
        const accents = new Map();
        /** @type {(node: GraphNode | undefined, colour: string) => unknown} */
        const claim = (node, colour) => node && !accents.has(node) && accents.set(node, colour);
        const [selected, hovered] = [this.#nodeOf(scene.selection), this.#nodeOf(this.hovered)];
        claim(selected, palette.selection);
        claim(hovered, palette.link);
        claim(this.graph?.zones.get(scene.start?.zone ?? ""), palette.start);
        claim(this.graph?.zones.get(scene.goal?.zone ?? ""), palette.goal);
        for (const hop of this.#hops) claim(hop.to, palette.route);
        for (const node of (hovered ?? selected)?.neighbours ?? []) claim(node, palette.link);
        return accents;
    }

    draw() {
        const {scene, graph, camera, palette} = this;
        if (!scene || !graph) return false;
        const focus = this.#nodeOf(this.hovered) ?? this.#nodeOf(scene.selection);
        // The rest steps back while something is singled out.
        const muted = Boolean(this.#nodeOf(scene.selection)) || this.#hops.length > 0;
        if (scene.layers.links) drawEdges(this, graph.edges, muted ? 0.65 : 1);
        const links = [this.hovered, scene.selection].flatMap(item => (item?.type === "link" ? item : []));
        const picked = links.length ? graph.edges.filter(edge => links.some(link => edge.links.includes(link))) : [];
        for (const edge of [...(focus?.edges ?? []), ...picked]) drawEdge(this, edge, palette.link, 2);

        const accents = this.#accents(scene);
        const visible = camera.visible(camera.scale / 2 + 10);
        const plain = graph.ranked.filter(node => !accents.has(node) && holds(visible, node.point));
        const accented = [...accents.keys()].filter(node => holds(visible, node.point));
        for (const node of plain) this.#drawNode(node, undefined, muted);
        for (const hop of this.#hops) drawHop(this, hop);
        for (const node of accented) this.#drawNode(node, accents.get(node), false);
        this.#drawLabelled(scene, accented, plain);
        return this.#thumbnails.fetchWanted();
    }

    /** @param {GraphNode} node @param {string | undefined} accent @param {boolean} muted */
    #drawNode(node, accent, muted) {
        const {zone} = node;
        const face = zone && isCard(this.camera.scale, node)
            ? this.#thumbnails.get(zone.name, () => makeThumbnail(zone, this.palette))
            : muted ? undefined : districtColour(this.palette, node);
        drawNode(this, node, accent, face);
        const flaws = zone && this.#flaws.get(zone.name);
        if (flaws) drawFlaws(this, node, flaws);
    }

    /** A row that the build left out belongs to no zone, and must not pass unseen. @param {Labels} labels */
    #badgeStrayFlaws(labels) {
        const flaws = this.#flaws.get(undefined);
        if (!flaws) return;
        const text = `${flaws.count} in no zone: see Findings`;
        drawBadge(this.pen, this.palette, [116, 28], text, this.palette[flaws.severity]);
        labels.reserve([0, 16, 232, 40]);
    }

    /** @param {Scene} scene @param {GraphNode[]} accented @param {GraphNode[]} plain */
    #drawLabelled(scene, accented, plain) {
        const {pen, camera, palette} = this;
        const labels = new Labels(this);
        const near = camera.scale >= 24;
        for (const node of [...accented, ...(near ? plain : plain.slice(0, NAMES_AFAR))]) {
            const [[x, y], [across, down]] = [camera.toScreen(node.point), reachOf(camera.scale, node)];
            labels.reserve([x - across, y - down, x + across, y + down]);
        }
        const pins = this.#pins(scene);
        for (const {pixel: [x, y]} of pins) labels.reserveRound([x, y - PIN_HEIGHT], PIN_RADIUS + 2);
        for (const {from, to, number, active} of this.#hops) {
            const [a, b] = endsBetween(camera, from, to);
            if (distance(a, b) < 44) continue;
            /** @type {Point} */
            const middle = [a[0] * 0.56 + b[0] * 0.44, a[1] * 0.56 + b[1] * 0.44];
            drawBadge(pen, palette, middle, String(number), active ? palette.selection : palette.route);
            labels.reserveRound(middle, 10);
        }
        this.#captionLoners(labels);
        this.#badgeStrayFlaws(labels);
        const most = near ? NAMES_NEAR : NAMES_AFAR * Math.max(1, camera.scale / 12) ** 2;
        [...accented, ...plain.slice(0, most)].forEach((node, i) => {
            const card = isCard(camera.scale, node);
            labels.add(node.name, camera.toScreen(node.point), {
                gap: Math.max(reachOf(camera.scale, node)[1], 3.5) + (node.zone ? 0 : 3),
                colour: node.zone ? palette.label : palette.hub,
                size: card && camera.scale > 110 ? 13 : 11,
                bold: i < accented.length || card,
            });
        });
        labels.draw();
        for (const {which, pixel} of pins) drawPin(pen, palette, pixel, which);
    }

    /** @param {Labels} labels */
    #captionLoners(labels) {
        const loners = this.graph?.nodes.filter(node => !node.edges.length) ?? [];
        if (loners.length < 2) return;
        const [left, top, right] = boundsOf(loners.map(({point}) => point), 0.3);
        const [x, y] = this.camera.toScreen([(left + right) / 2, top]);
        labels.add(`${loners.length} zones linked to no other`, [x, y - 26], {colour: this.palette.closed, gap: 0});
    }

    /** @param {Scene} scene */
    #pins(scene) {
        const shared = scene.start?.zone === scene.goal?.zone;
        return /** @type {const} */ (["start", "goal"]).flatMap((which, i) => {
            const node = this.graph?.zones.get(scene[which]?.zone ?? "");
            if (!node) return [];
            const [x, y] = this.camera.toScreen(node.point);
            const top = y - (isCard(this.camera.scale, node) ? reachOf(this.camera.scale, node)[1] - 8 : 2);
            return [{which, pixel: /** @type {Point} */ ([x + (shared ? 24 * i - 12 : 0), top])}];
        });
    }

    /** Edges can be picked only from near by, where there are few. @param {Point} pixel */
    #edgeAt(pixel) {
        if (!this.graph || this.camera.scale < 30 || !this.scene?.layers.links) return null;
        return nearestTo(this.graph.edges, ({a, b}) => {
            const [from, to] = [this.camera.toScreen(a.point), this.camera.toScreen(b.point)];
            const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
            const share = clamp(((pixel[0] - from[0]) * dx + (pixel[1] - from[1]) * dy) / (dx * dx + dy * dy), 0, 1);
            return [from[0] + dx * share, from[1] + dy * share];
        }, pixel, 5);
    }

    /** @param {Point} pixel */
    hitAt(pixel) {
        const {camera} = this;
        const node = nearestTo(this.graph?.ranked ?? [], ({point}) => camera.toScreen(point), pixel, camera.scale + 10);
        const within = node && reachOf(camera.scale, node).every((reach, axis) =>
            Math.abs(camera.toScreen(node.point)[axis] - pixel[axis]) <= Math.max(reach + 2, 8));
        return {item: (within && node.zone) || (this.#edgeAt(pixel)?.links[0] ?? null), position: null};
    }
}
