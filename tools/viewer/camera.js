// What part of a plane is on the screen, and the way from one view to another.

/** @typedef {[number, number]} Point */
/** @typedef {[number, number, number, number]} Rect both minima, then both maxima */
/** @typedef {{x: number, y: number, scale: number}} Pose the centre, and CSS pixels for each unit */

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** From 0 at `low` to 1 at `high`. @type {(value: number, low: number, high: number) => number} */
export const ramp = (value, low, high) => clamp((value - low) / (high - low), 0, 1);

/** @type {(a: Rect, b: Rect) => boolean} */
export const overlaps = (a, b) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];

/** @type {(rect: Rect, point: Point) => boolean} */
export const holds = (rect, [x, y]) => x >= rect[0] && x <= rect[2] && y >= rect[1] && y <= rect[3];

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);

/** @param {Point[]} points @returns {Rect} */
export function boundsOf(points, margin = 0) {
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (const [x, y] of points) {
        left = Math.min(left, x);
        top = Math.min(top, y);
        right = Math.max(right, x);
        bottom = Math.max(bottom, y);
    }
    return points.length ? [left - margin, top - margin, right + margin, bottom + margin] : [0, 0, 1, 1];
}

export class Camera {
    x = 0;
    y = 0;
    scale = 1;
    width = 1;
    height = 1;
    /** Device pixels for each CSS pixel. */
    density = 1;
    /** 1 if the second axis runs down the screen, and -1 if up. */
    down = 1;

    /** @returns {Pose} */
    get pose() {
        return {x: this.x, y: this.y, scale: this.scale};
    }

    /** @param {Point} point @returns {Point} */
    toScreen(point) {
        const [dx, dy] = [point[0] - this.x, (point[1] - this.y) * this.down];
        return [dx * this.scale + this.width / 2, dy * this.scale + this.height / 2];
    }

    /** @param {Point} pixel @returns {Point} */
    toPlane(pixel) {
        const [dx, dy] = [pixel[0] - this.width / 2, (pixel[1] - this.height / 2) * this.down];
        return [dx / this.scale + this.x, dy / this.scale + this.y];
    }

    /** @param {Rect} rect */
    toScreenRect(rect) {
        return boundsOf([this.toScreen([rect[0], rect[1]]), this.toScreen([rect[2], rect[3]])]);
    }

    /** As x, y, width and height on whole device pixels, so that neighbours meet. @param {Rect} rect @returns {Rect} */
    toBox(rect) {
        const [left, top, right, bottom] = this.toScreenRect(rect)
            .map(edge => Math.round(edge * this.density) / this.density);
        return [left, top, right - left, bottom - top];
    }

    /** What is on the screen, or within `margin` pixels of it. @returns {Rect} */
    visible(margin = 0) {
        return boundsOf([this.toPlane([-margin, -margin]), this.toPlane([this.width + margin, this.height + margin])]);
    }

    /** @param {Rect} rect @param {number} margin in pixels @param {number} closest the largest scale @returns {Pose} */
    framing(rect, margin, closest = Infinity) {
        const room = (/** @type {number} */ side) => Math.max(side - 2 * margin, side / 2);
        const [width, height] = [rect[2] - rect[0], rect[3] - rect[1]];
        const scale = Math.min(room(this.width) / width, room(this.height) / height, closest);
        return {x: (rect[0] + rect[2]) / 2, y: (rect[1] + rect[3]) / 2, scale: Number.isFinite(scale) ? scale : 1};
    }

    /** The pose at another scale that keeps a pixel where it is. @param {Point} pixel @param {number} scale */
    zoomedAt(pixel, scale) {
        const [x, y] = this.toPlane(pixel);
        return {x: x + ((this.x - x) * this.scale) / scale, y: y + ((this.y - y) * this.scale) / scale, scale};
    }
}

/**
 * The pose at each share of the way. A long flight draws back in the middle, so that the eye can follow it.
 * @param {Pose} from @param {Pose} to @param {number} width of the screen @returns {(share: number) => Pose}
 */
export function flightBetween(from, to, width) {
    const screens = (distance([from.x, from.y], [to.x, to.y]) * Math.min(from.scale, to.scale)) / width;
    const retreat = Math.log(Math.max(1, screens));
    const growth = Math.log(to.scale / from.scale);
    return share => {
        const eased = share * share * (3 - 2 * share);
        // Most of the ground is covered while the camera is far off.
        const way = Math.abs(growth) < 0.01 ? eased : Math.expm1(-growth * eased) / Math.expm1(-growth);
        return {
            x: from.x + (to.x - from.x) * way,
            y: from.y + (to.y - from.y) * way,
            scale: from.scale * Math.exp(growth * eased - retreat * 4 * eased * (1 - eased)),
        };
    };
}
