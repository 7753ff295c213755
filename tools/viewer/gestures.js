// Turns the mouse, fingers and keys on an element into pans, zooms, clicks and hovers.
import {distance} from "./camera.js";

/** @typedef {import("./camera.js").Point} Point */
/**
 * @typedef {object} Gestures
 * @property {(dx: number, dy: number) => void} pan
 * @property {(pixel: Point, factor: number) => void} zoomAt
 * @property {(factor: number) => void} zoomBy
 * @property {() => void} flyHome
 * @property {(pixel: Point | null) => void} hover
 * @property {(pixel: Point) => void} click
 * @property {(pixel: Point) => void} doubleClick
 * @property {(pixel: Point) => Carry | null} grab what a drag from here would carry, in place of panning
 */
/** @typedef {(pixel: Point | null, dropped: boolean) => void} Carry given null if the drag is called off */

const CLICK_SLACK = 4; // pixels that a press may wander
const KEY_STEP = 80;
const KEY_ZOOM = 1.6;

/** @type {(element: HTMLElement, event: MouseEvent) => Point} */
function pixelOf(element, event) {
    const box = element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
}

/** @param {HTMLElement} element @param {Gestures} view */
function followPointers(element, view) {
    /** @type {Map<number, Point>} */
    const pressed = new Map();
    /** @type {Carry | null} */
    let carry = null;
    let dragged = false;

    element.addEventListener("pointerdown", event => {
        if (event.button > 1) return;
        const pixel = pixelOf(element, event);
        element.setPointerCapture(event.pointerId);
        pressed.set(event.pointerId, pixel);
        dragged = pressed.size > 1;
        carry?.(null, false);
        carry = dragged ? null : view.grab(pixel);
    });
    element.addEventListener("pointermove", event => {
        const pixel = pixelOf(element, event);
        const last = pressed.get(event.pointerId);
        if (!last) return view.hover(pixel);
        if (!dragged && distance(pixel, last) <= CLICK_SLACK) return;
        if (!dragged) view.hover(null);
        dragged = true;
        pressed.set(event.pointerId, pixel);
        if (carry) return carry(pixel, false);
        view.pan((pixel[0] - last[0]) / pressed.size, (pixel[1] - last[1]) / pressed.size);
        const other = [...pressed.values()].find(finger => finger !== pixel);
        if (other && distance(last, other) > 0)
            view.zoomAt([(pixel[0] + other[0]) / 2, (pixel[1] + other[1]) / 2],
                distance(pixel, other) / distance(last, other));
    });
    element.addEventListener("pointerup", event => {
        if (!pressed.delete(event.pointerId)) return;
        if (dragged) carry?.(pixelOf(element, event), true);
        carry = null;
    });
    element.addEventListener("pointercancel", event => {
        pressed.delete(event.pointerId);
        carry?.(null, false);
        carry = null;
    });
    element.addEventListener("pointerleave", () => view.hover(null));
    element.addEventListener("click", event => {
        if (!dragged && event.detail < 2) view.click(pixelOf(element, event));
    });
    element.addEventListener("dblclick", event => view.doubleClick(pixelOf(element, event)));
}

/** @param {HTMLElement} element @param {Gestures} view */
function followKeys(element, view) {
    /** @type {Map<string, () => void>} */
    const actions = new Map(Object.entries({
        ArrowLeft: () => view.pan(KEY_STEP, 0),
        ArrowRight: () => view.pan(-KEY_STEP, 0),
        ArrowUp: () => view.pan(0, KEY_STEP),
        ArrowDown: () => view.pan(0, -KEY_STEP),
        "+": () => view.zoomBy(KEY_ZOOM),
        "=": () => view.zoomBy(KEY_ZOOM),
        "-": () => view.zoomBy(1 / KEY_ZOOM),
        0: () => view.flyHome(),
        Enter: () => view.click([element.clientWidth / 2, element.clientHeight / 2]),
    }));
    element.addEventListener("keydown", event => {
        const action = actions.get(event.key);
        if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        action();
    });
}

/** @param {HTMLElement} element @param {Gestures} view */
export function followGestures(element, view) {
    followPointers(element, view);
    followKeys(element, view);
    element.addEventListener("wheel", event => {
        event.preventDefault();
        const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 32;
        // A pinch on a touchpad comes as small turns of the wheel, with Ctrl.
        view.zoomAt(pixelOf(element, event), Math.exp(-pixels / (event.ctrlKey && Math.abs(pixels) < 50 ? 100 : 400)));
    }, {passive: false});
}
