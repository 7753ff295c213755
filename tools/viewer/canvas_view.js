// What the map and the graph share: a sharp canvas that is drawn only when it has changed, and a camera over it.
import {Camera, clamp, flightBetween} from "./camera.js";
import {followGestures} from "./gestures.js";
import {newPen, readPalette} from "./palette.js";

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {import("./camera.js").Pose} Pose */
/** @typedef {import("./camera.js").Rect} Rect */
/** @typedef {import("./types.js").Item} Item */
/** @typedef {Pick<CanvasView, "pen" | "camera" | "palette">} Easel */
/** @typedef {{item: Item | null, position: import("./types.js").Position | null}} Hit */

const FLIGHT_MS = 550;
const ZOOM_MS = 180;
const FIT_MARGIN = 66; // clears the controls in the corners

export class CanvasView {
    camera = new Camera();
    palette = readPalette();
    /** @type {keyof import("./palette.js").Palette} */
    backdrop = "outside";
    pen = newPen(1, 1);
    /** @type {Item | null} */
    hovered = null;
    /** Where the camera's centre may go. @type {Rect} */
    extent = [0, 0, 1, 1];
    /** What the first view shows. @type {Rect} */
    home = [0, 0, 1, 1];
    /** The largest scale: of all, and when something is framed. */
    closest = {ever: Infinity, framed: Infinity};

    /** Until someone moves the camera, it follows `home` and the canvas's size. */
    #atHome = true;
    /** Whether the view has been on the screen; if not, there is nowhere to fly from. */
    #seen = false;
    #frame = 0;
    /** @type {{poseAt: (share: number) => Pose, began: number, duration: number} | null} */
    #flight = null;

    /** @param {HTMLElement} container @param {import("./types.js").ViewListener} listener @param {string} title */
    constructor(container, listener, title) {
        this.container = container;
        this.listener = listener;
        const canvas = this.pen.canvas;
        canvas.tabIndex = 0;
        canvas.setAttribute("role", "application");
        canvas.setAttribute("aria-label", `${title}. Arrows move, plus and minus zoom, Enter picks the centre.`);
        Object.assign(canvas.style, {position: "absolute", width: "100%", height: "100%", touchAction: "none"});
        container.append(canvas);
        followGestures(canvas, this);
        new ResizeObserver(() => this.paint()).observe(container);
        matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
            this.palette = readPalette();
            this.recolour();
            this.invalidate();
        });
    }

    // ---- For each view to fill in ----

    /** Takes in what has arrived, which may move `home`. */
    prepare() {}

    /** @returns {boolean} whether more is on its way from the server */
    draw() {
        return false;
    }

    recolour() {}

    /** @type {(pixel: Point) => Hit} */
    hitAt() {
        return {item: null, position: null};
    }

    /** @type {(pixel: Point) => import("./gestures.js").Carry | null} */
    grab() {
        return null;
    }

    // ---- Drawing ----

    invalidate() {
        this.container.dataset.busy = "true";
        this.#frame ||= requestAnimationFrame(() => this.paint());
    }

    paint() {
        cancelAnimationFrame(this.#frame);
        this.#frame = 0;
        if (this.container.clientWidth) this.prepare();
        if (!this.#measure()) {
            this.container.dataset.busy = "false";
            return;
        }
        this.#advanceFlight();
        const {pen, camera} = this;
        const [width, height] = [camera.width, camera.height].map(side => Math.round(side * camera.density));
        if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, {width, height});
        pen.setTransform(camera.density, 0, 0, camera.density, 0, 0);
        pen.fillStyle = this.palette[this.backdrop];
        pen.fillRect(0, 0, width / camera.density, height / camera.density);
        pen.lineJoin = "round";
        const loading = this.draw();
        this.#seen = true;
        this.container.dataset.busy = String(loading || this.#frame !== 0);
    }

    /** @returns {boolean} whether the view is showing */
    #measure() {
        const {clientWidth: width, clientHeight: height} = this.container;
        if (!width || !height) return false;
        Object.assign(this.camera, {width, height, density: window.devicePixelRatio});
        if (this.#atHome) Object.assign(this.camera, this.#framing(this.home));
        return true;
    }

    // ---- The camera ----

    /** Something else is to be shown, from its first view. */
    startAfresh() {
        this.#seen = false;
        this.hovered = null;
        this.setCamera(null);
    }

    getCamera() {
        this.#measure();
        return this.camera.pose;
    }

    /** @param {Pose | null} pose */
    setCamera(pose) {
        this.#flight = null;
        this.#atHome = !pose || !Number.isFinite(pose.x + pose.y + pose.scale);
        this.#measure();
        if (pose && !this.#atHome) Object.assign(this.camera, this.#limited(pose));
        this.invalidate();
    }

    /** @param {Rect} rect */
    #framing(rect) {
        return this.camera.framing(rect, FIT_MARGIN, this.closest.framed);
    }

    /** @param {Pose} pose @returns {Pose} */
    #limited({x, y, scale}) {
        const [left, top, right, bottom] = this.extent;
        const farthest = this.#framing(this.extent).scale / 2;
        return {x: clamp(x, left, right), y: clamp(y, top, bottom), scale: clamp(scale, farthest, this.closest.ever)};
    }

    /** @param {Pose} pose */
    #moveTo(pose) {
        this.setCamera(pose);
        this.listener.onCamera(this.camera.pose);
    }

    /** @param {Pose} pose @param {number} duration */
    #flyToPose(pose, duration) {
        if (!this.#seen || matchMedia("(prefers-reduced-motion: reduce)").matches) return this.#moveTo(pose);
        const poseAt = flightBetween(this.camera.pose, this.#limited(pose), this.camera.width);
        this.#flight = {poseAt, began: performance.now(), duration};
        this.#atHome = false;
        this.invalidate();
    }

    #advanceFlight() {
        if (!this.#flight) return;
        const share = (performance.now() - this.#flight.began) / this.#flight.duration;
        if (share >= 1) return this.#moveTo(this.#flight.poseAt(1));
        Object.assign(this.camera, this.#flight.poseAt(share));
        this.invalidate();
    }

    /** @param {Rect} rect */
    frame(rect) {
        this.#measure();
        this.#flyToPose(this.#framing(rect), FLIGHT_MS);
    }

    flyHome() {
        this.frame(this.home);
    }

    /** Presses in quick succession add up. @param {number} factor */
    zoomBy(factor) {
        const pose = this.#flight?.poseAt(1) ?? this.getCamera();
        this.#flyToPose({...pose, scale: pose.scale * factor}, ZOOM_MS);
    }

    /** @param {Point} pixel @param {number} factor */
    zoomAt(pixel, factor) {
        const {scale} = this.#limited({...this.camera.pose, scale: this.camera.scale * factor});
        this.#moveTo(this.camera.zoomedAt(pixel, scale));
    }

    /** @param {number} dx @param {number} dy */
    pan(dx, dy) {
        const {x, y, scale, down} = this.camera;
        this.#moveTo({x: x - dx / scale, y: y - (dy * down) / scale, scale});
    }

    // ---- Pointing ----

    /** @param {Point | null} pixel */
    hover(pixel) {
        const hit = pixel && {...this.hitAt(pixel), x: pixel[0], y: pixel[1]};
        const item = hit?.item ?? null;
        if (item !== this.hovered) this.invalidate();
        this.hovered = item;
        const ground = hit?.position ? "crosshair" : "grab";
        this.pen.canvas.style.cursor = pixel && this.grab(pixel) ? "move" : item ? "pointer" : ground;
        this.listener.onHover(hit);
    }

    /** @param {Point} pixel */
    click(pixel) {
        this.listener.onPick({...this.hitAt(pixel), x: pixel[0], y: pixel[1]});
    }

    /** @param {Point} pixel */
    doubleClick(pixel) {
        const {item} = this.hitAt(pixel);
        if (item?.type === "link" || item?.type === "zone") this.listener.onOpen(item);
        else this.#flyToPose(this.camera.zoomedAt(pixel, Math.min(this.camera.scale * 2, this.closest.ever)), ZOOM_MS);
    }
}
