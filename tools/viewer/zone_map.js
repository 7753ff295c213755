// One zone as a map: its floor, what stands on it, and the route across it.
import {ask} from "./api.js";
import {boundsOf, distance, holds, ramp} from "./camera.js";
import {CanvasView} from "./canvas_view.js";
import {CeilingSlider} from "./ceiling_slider.js";
import {drawBlocks, drawRegions, labelRegions, regionRect} from "./draw_areas.js";
import {FULL_RADIUS, drawEmphasis, drawMarks, drawRoads, labelMarks} from "./draw_marks.js";
import {drawRoute, drawSteps, drawUnderpasses, reserveWalks} from "./draw_route.js";
import {GridGround} from "./grid_ground.js";
import {Labels} from "./labels.js";
import {Loader} from "./loader.js";
import {Marks, downOf, groundPoint, nearestTo, pixelOfMark} from "./marks.js";
import {MeshGround} from "./mesh_ground.js";
import {PIN_HEIGHT, PIN_RADIUS, drawPin} from "./symbols.js";

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {import("./camera.js").Rect} Rect */
/** @typedef {import("./types.js").Position} Position */
/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {import("./types.js").Zone} Zone */
/** @typedef {{polygons: number[][][], blocks: import("./draw_areas.js").Block[]}} Floor */

const FEW_MARKS = 300; // a zone with no more has them at full size from any distance
const WAYPOINT_REACH = 24; // pixels
const ENDS = /** @type {const} */ (["start", "goal"]);

export class ZoneMap extends CanvasView {
    /** @type {Scene & {zone: Zone} | null} */
    scene = null;
    /** Null for a graph of waypoints. @type {GridGround | MeshGround | null} */
    ground = null;
    /** The length of a cell, or something like it. */
    grain = 1;
    /** @type {Marks | null} */
    #marks = null;
    /** As they were last drawn. @type {import("./marks.js").Mark[]} */
    #drawnMarks = [];
    /** @type {Loader<Floor>} */
    #floor = new Loader(1, this);
    #slider = new CeilingSlider(this.container, () => this.invalidate());
    /** @type {{which: "start" | "goal", pixel: Point} | null} */
    #carried = null;

    /** @param {HTMLElement} container @param {import("./types.js").ViewListener} listener */
    constructor(container, listener) {
        super(container, listener, "Map of the zone");
    }

    /** @param {Scene} scene */
    show(scene) {
        const {zone} = scene;
        if (!zone) return;
        const before = this.scene;
        this.scene = {...scene, zone};
        this.camera.down = scene.flipped ? -downOf(zone) : downOf(zone);
        if (zone !== before?.zone || scene.layers !== before.layers || scene.findings !== before.findings)
            this.#marks = null;
        if (zone !== before?.zone) this.recolour();
        if (zone.name !== before?.zone.name) this.#enter(zone);
        this.invalidate();
    }

    recolour() {
        const zone = this.scene?.zone;
        this.#floor = new Loader(1, this);
        const outline = (/** @type {Zone | undefined} */ of) =>
            JSON.stringify([of?.name, of?.min, of?.max, of?.cellSize]);
        const {ground} = this;
        const before = ground instanceof GridGround && outline(ground.zone) === outline(zone) ? ground : null;
        this.ground = zone?.kind === "grid" ? new GridGround(zone, this, before)
            : zone?.kind === "navmesh" ? new MeshGround(zone, this) : null;
    }

    /** @param {Zone} zone */
    #enter(zone) {
        this.home = this.extent = boundsOf([groundPoint(zone, zone.min), groundPoint(zone, zone.max)]);
        const longest = Math.max(this.extent[2] - this.extent[0], this.extent[3] - this.extent[1]) || 1;
        const grain = zone.cellSize || (zone.kind === "navmesh" ? Math.min(0.5, longest / 30) : longest / 100);
        this.closest = {ever: (zone.kind === "graph" ? 2000 : 96) / grain, framed: 40 / grain};
        this.grain = grain;
        this.backdrop = zone.kind === "graph" ? "outside" : "wall";
        this.#drawnMarks = [];
        this.startAfresh();
    }

    /** Frames the points, with some of what is round them. @param {number[][]} points */
    flyTo(points) {
        const zone = this.scene?.zone;
        if (!zone || !points.length) return;
        const [left, top, right, bottom] = boundsOf(points.map(at => groundPoint(zone, at)), 6 * this.grain);
        const [x, y, least] = [(left + right) / 2, (top + bottom) / 2, 22 * this.grain];
        this.frame([Math.min(left, x - least), Math.min(top, y - least), Math.max(right, x + least),
            Math.max(bottom, y + least)]);
    }

    /** @param {number[]} at */
    toScreen(at) {
        return this.camera.toScreen(this.scene ? groundPoint(this.scene.zone, at) : [0, 0]);
    }

    /** Where there are thousands, they shrink to specks as the camera draws back. */
    get #markRadius() {
        if ((this.#marks?.all.length ?? 0) <= FEW_MARKS) return FULL_RADIUS;
        return 1.1 + (FULL_RADIUS - 1.1) * ramp(Math.log2(this.camera.scale * this.grain), -1.5, 3) ** 1.3;
    }

    /** A grid's floor comes in tiles, so of that only the blocks are wanted here. @param {Zone} zone */
    #requestFloor({name, kind, min}) {
        const rect = kind === "navmesh" ? undefined : [min[0], min[1], min[0], min[1]];
        return this.#floor.get(name, () => ask({op: "floor", zone: name, rect}));
    }

    prepare() {
        if (!this.scene) return;
        const {ground} = this;
        ground?.prepare(this.#requestFloor(this.scene.zone)?.polygons);
        const ceiling = this.#slider.ceilingOver(ground instanceof MeshGround ? ground.mesh : null);
        if (ground instanceof MeshGround) ground.ceiling = ceiling;
        if (this.#marks?.ceiling !== ceiling) this.#marks = new Marks(this.scene.zone, this.scene, ceiling);
        this.home = ground?.bounds ?? this.home;
    }

    draw() {
        const {scene} = this;
        if (!scene) return false;
        const {zone, layers} = scene;
        const loading = this.ground?.draw() ?? false;
        if (layers.regions) drawRegions(this, zone, [scene.selection, this.hovered]);
        if (layers.blocks) drawBlocks(this, this.#requestFloor(zone)?.blocks ?? []);
        drawRoads(this, zone);
        const radius = this.#markRadius;
        const spacing = radius < FULL_RADIUS ? Math.max(4, 3 * radius) : radius;
        this.#drawnMarks = this.#marks?.visible(this.camera, spacing) ?? [];
        drawMarks(this, this.#drawnMarks, radius, zone.cellSize);
        drawRoute(this, zone, scene);
        if (this.ground instanceof MeshGround && this.ground.mesh?.stacked) drawUnderpasses(this, this.ground, scene);
        this.#drawLabelled(scene, radius);
        return this.#floor.fetchWanted() || loading;
    }

    /** What lies on top, and every name in the order of its claim to room.
     * @param {Scene & {zone: Zone}} scene @param {number} radius */
    #drawLabelled(scene, radius) {
        const {zone} = scene;
        const labels = new Labels(this);
        const pins = this.#pins();
        for (const {pixel: [x, y]} of pins) labels.reserveRound([x, y - PIN_HEIGHT], PIN_RADIUS + 2);
        reserveWalks(this, labels, zone, scene);
        const steps = drawSteps(this, labels, zone, scene);
        for (const {text, pixel} of steps) labels.add(text, pixel, {colour: this.palette.route, bold: true, gap: 11});
        const unsaid = this.#drawnMarks.filter(mark => mark.item.type !== "link" ||
            steps.every(({pixel}) => distance(pixel, this.camera.toScreen(mark.point)) > 10));
        labelMarks(this, labels, unsaid, radius);
        if (scene.layers.regions) labelRegions(this, labels, zone);
        if (zone.kind === "graph" && zone.waypoints.length <= 5000)
            for (const {name, position} of zone.waypoints) labels.add(name, this.toScreen(position.at), {gap: 6});
        labels.draw();
        for (const item of new Set([scene.selection, this.hovered])) {
            const marks = item && this.#marks?.all.filter(mark => mark.item === item);
            const colour = item === scene.selection ? this.palette.selection : this.palette.route;
            if (marks) drawEmphasis(this, marks, radius, colour);
        }
        for (const {which, pixel} of pins) drawPin(this.pen, this.palette, pixel, which);
    }

    #pins() {
        return ENDS.flatMap(which => {
            const end = this.scene?.[which];
            if (!end || end.zone !== this.scene?.zone.name) return [];
            return [{which, pixel: this.#carried?.which === which ? this.#carried.pixel : this.toScreen(end.at)}];
        });
    }

    /** @param {Point} pixel @returns {Position | null} */
    #positionAt(pixel) {
        if (!this.scene) return null;
        const {zone} = this.scene;
        const at = this.ground ? this.ground.positionAt(this.camera.toPlane(pixel))
            : nearestTo(zone.waypoints, ({position}) => this.toScreen(position.at), pixel, WAYPOINT_REACH)?.position.at;
        return at ? {zone: zone.name, at} : null;
    }

    /** The smallest there. One that fills the view is the ground itself, and is not picked. @param {Point} pixel */
    #regionAt(pixel) {
        const {scene, camera} = this;
        if (!scene?.layers.regions) return null;
        let smallest = null;
        let least = (camera.width * camera.height) / 4;
        for (const region of scene.zone.regions) {
            const rect = regionRect(scene.zone, region);
            const area = (rect[2] - rect[0]) * (rect[3] - rect[1]) * camera.scale ** 2;
            if (region.rect && area < least && holds(rect, camera.toPlane(pixel))) [smallest, least] = [region, area];
        }
        return smallest;
    }

    /** @param {Point} pixel */
    hitAt(pixel) {
        const radius = this.#markRadius;
        const mark = nearestTo(this.#drawnMarks, mark => pixelOfMark(this.camera, mark, radius), pixel, radius * 1.7);
        return {item: mark?.item ?? this.#regionAt(pixel), position: this.#positionAt(pixel)};
    }

    /** A pin is carried by its head. @param {Point} from @returns {import("./gestures.js").Carry | null} */
    grab(from) {
        const pin = nearestTo(this.#pins(), ({pixel: [x, y]}) => [x, y - PIN_HEIGHT], from, PIN_RADIUS + 3);
        return pin && ((to, dropped) => {
            /** @type {Point | null} */
            const pixel = to && [pin.pixel[0] + to[0] - from[0], pin.pixel[1] + to[1] - from[1]];
            this.#carried = pixel && !dropped ? {which: pin.which, pixel} : null;
            const position = pixel && dropped ? this.#positionAt(pixel) : null;
            if (position) this.listener.onDragEnd(pin.which, position);
            this.invalidate();
        });
    }
}
