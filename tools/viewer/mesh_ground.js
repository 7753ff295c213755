// A navmesh's floor, lighter the higher it is, up to a ceiling that can be lowered to show the storeys beneath.
import {Camera, overlaps, ramp} from "./camera.js";
import {Mesh, STOREY} from "./mesh.js";
import {channelsOf, mix, newPen} from "./palette.js";
import {stroke, trace} from "./symbols.js";

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {import("./mesh.js").Face} Face */
/** @typedef {import("./canvas_view.js").Easel} Easel */

const MOST_FACES = 2000; // in view; more are shown as a picture, made once
const OVERVIEW_SIDE = 2048;

/** @param {Easel} easel @param {Mesh} mesh @param {Face} face */
function paintFor({pen, camera, palette}, mesh, face) {
    const [low, high] = [channelsOf(palette.low), channelsOf(palette.floor)];
    const shade = (/** @type {number} */ height) =>
        `rgb(${mix(low, high, 0.1 + 0.9 * ramp(height, mesh.low - 0.01, mesh.high)).map(Math.round)})`;
    const [foot, top] = [face.low, face.high].map(height => face.corners[face.heights.indexOf(height)]);
    if (face.high - face.low <= (mesh.high - mesh.low) / 32) return shade((face.low + face.high) / 2);
    // The way uphill, by Newell's normal.
    let [dx, dy] = [0, 0];
    face.corners.forEach((a, i) => {
        const next = (i + 1) % face.corners.length;
        const height = face.heights[i] + face.heights[next] - 2 * face.low;
        dx += (face.corners[next][1] - a[1]) * height;
        dy -= (face.corners[next][0] - a[0]) * height;
    });
    const run = ((top[0] - foot[0]) * dx + (top[1] - foot[1]) * dy) / (dx * dx + dy * dy);
    if (!run) return shade(face.high);
    const gradient = pen.createLinearGradient(...camera.toScreen(foot),
        ...camera.toScreen([foot[0] + dx * run, foot[1] + dy * run]));
    gradient.addColorStop(0, shade(face.low));
    gradient.addColorStop(1, shade(face.high));
    return gradient;
}

/** @param {Easel} easel @param {Face} face */
function traceWalls({pen, camera}, face) {
    pen.beginPath();
    for (const [a, b] of face.walls) {
        pen.moveTo(...camera.toScreen(a));
        pen.lineTo(...camera.toScreen(b));
    }
}

/** @param {Easel} easel @param {Mesh} mesh @param {Face[]} faces */
export function drawFaces(easel, mesh, faces, wallWidth = 1.6) {
    const {pen, camera, palette} = easel;
    pen.lineCap = "round";
    for (const face of faces) {
        trace(pen, face.corners.map(corner => camera.toScreen(corner)));
        pen.closePath();
        pen.fillStyle = pen.strokeStyle = paintFor(easel, mesh, face);
        pen.lineWidth = 0.7; // closes the hairline between neighbours
        pen.fill();
        pen.stroke();
        traceWalls(easel, face);
        stroke(pen, palette.edge, wallWidth);
    }
    pen.lineCap = "butt";
}

export class MeshGround {
    ceiling = Infinity;
    /** @type {Mesh | null} */
    mesh = null;
    /** @type {{ceiling: number, down: number, picture: HTMLCanvasElement, rect: import("./camera.js").Rect} | null} */
    #overview = null;

    /** @param {import("./types.js").Zone} zone @param {Easel} view */
    constructor(zone, view) {
        this.zone = zone;
        this.view = view;
    }

    get bounds() {
        return this.mesh?.bounds ?? null;
    }

    /** @param {number[][][] | undefined} polygons */
    prepare(polygons) {
        if (polygons) this.mesh ??= new Mesh(polygons, this.zone);
    }

    draw() {
        const {mesh, view, ceiling} = this;
        if (!mesh) return false;
        const visible = view.camera.visible(2);
        const faces = mesh.faces.filter(face => overlaps(face.bounds, visible));
        if (faces.length > MOST_FACES) {
            this.#drawOverview(mesh);
            return false;
        }
        drawFaces(view, mesh, faces.filter(face => face.low <= ceiling));
        // What the ceiling has taken away is left as a ghost.
        view.pen.globalAlpha = 0.45;
        for (const face of faces.filter(({low}) => low > ceiling)) {
            traceWalls(view, face);
            stroke(view.pen, view.palette.edge, 1, [4, 4]);
        }
        view.pen.globalAlpha = 1;
        return false;
    }

    /** @param {Mesh} mesh */
    #drawOverview(mesh) {
        const {ceiling, view} = this;
        if (this.#overview?.ceiling !== ceiling || this.#overview.down !== view.camera.down) {
            const pen = newPen(OVERVIEW_SIDE, OVERVIEW_SIDE);
            const camera = Object.assign(new Camera(), {width: OVERVIEW_SIDE, height: OVERVIEW_SIDE});
            Object.assign(camera, camera.framing(mesh.bounds, 2), {down: view.camera.down});
            drawFaces({pen, camera, palette: view.palette}, mesh, mesh.faces.filter(({low}) => low <= ceiling));
            this.#overview = {ceiling, down: camera.down, picture: pen.canvas, rect: camera.visible()};
        }
        view.pen.drawImage(this.#overview.picture, ...view.camera.toBox(this.#overview.rect));
    }

    /** Whether a point is on some other floor than the one that shows there. @param {number[]} at */
    hides(at) {
        const {ground, up} = this.zone;
        const shown = Math.max(...(this.mesh?.heightsAt([at[ground[0]], at[ground[1]]], this.ceiling) ?? []));
        const away = (/** @type {number} */ height) => Math.abs(height - at[up]);
        const heights = this.mesh?.heightsAt([at[ground[0]], at[ground[1]]]) ?? [];
        return heights.some(height => Math.abs(height - shown) > STOREY && away(height) < away(shown));
    }

    /** On the highest floor under the ceiling. @param {Point} point */
    positionAt(point) {
        const heights = this.mesh?.heightsAt(point, this.ceiling) ?? [];
        if (!heights.length) return null;
        const at = [0, 0, 0];
        [at[this.zone.ground[0]], at[this.zone.ground[1]], at[this.zone.up]] = [...point, Math.max(...heights)];
        return at.map(value => Number(value.toFixed(2)));
    }
}
