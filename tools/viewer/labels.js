// Puts names on a canvas, first come first served, and leaves out those for which there is no room.

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {import("./camera.js").Rect} Rect */
/** @typedef {{colour?: string, size?: number, bold?: boolean, gap?: number}} Lettering `gap` is from the point */

const CELL = 4; // pixels; room is kept track of in squares of this side
const LONGEST = 40; // characters
const SIDES = [[0, 1], [1, 0], [-1, 0], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];
const MOST_WIDTHS = 20000;

/** Measuring is slower than drawing. @type {Map<string, number>} */
const widths = new Map();

/** @param {string} text */
function shortened(text) {
    const characters = text.length > LONGEST ? [...text] : [];
    return characters.length > LONGEST ? `${characters.slice(0, LONGEST - 1).join("")}…` : text;
}

export class Labels {
    /** @param {import("./canvas_view.js").CanvasView} view */
    constructor({pen, camera, palette}) {
        this.pen = pen;
        this.palette = palette;
        this.columns = Math.ceil(camera.width / CELL);
        this.rows = Math.ceil(camera.height / CELL);
        this.taken = new Uint8Array(this.columns * this.rows);
        /** @type {{text: string, font: string, colour: string, at: Point, box: Rect}[]} */
        this.placed = [];
    }

    /** Keeps labels off a box. @param {Rect} box */
    reserve([left, top, right, bottom]) {
        const first = Math.max(0, Math.floor(left / CELL));
        const end = Math.min(this.columns, Math.ceil(right / CELL));
        if (first >= end) return;
        for (let row = Math.max(0, Math.floor(top / CELL)); row < this.rows && row * CELL < bottom; row++)
            this.taken.fill(1, row * this.columns + first, row * this.columns + end);
    }

    /** @param {Point} pixel @param {number} radius */
    reserveRound([x, y], radius) {
        this.reserve([x - radius, y - radius, x + radius, y + radius]);
    }

    /** @param {Rect} box */
    #isFree([left, top, right, bottom]) {
        if (left < 0 || top < 0 || right > this.columns * CELL || bottom > this.rows * CELL) return false;
        for (let row = Math.floor(top / CELL); row * CELL < bottom; row++)
            for (let column = Math.floor(left / CELL); column * CELL < right; column++)
                if (this.taken[row * this.columns + column]) return false;
        return true;
    }

    /** @param {string} text @param {string} font */
    #widthOf(text, font) {
        const key = `${font} ${text}`;
        let width = widths.get(key);
        if (width === undefined) {
            if (widths.size > MOST_WIDTHS) widths.clear();
            this.pen.font = font;
            widths.set(key, (width = this.pen.measureText(text).width));
        }
        return width;
    }

    /**
     * Tries below a point, then to its right, its left and above, and last the corners between.
     * @param {string} name @param {Point} pixel @param {Lettering} lettering @returns {boolean} whether there was room
     */
    add(name, [x, y], {colour = this.palette.label, size = 12, bold = false, gap = 8}) {
        const text = shortened(name);
        const font = `${bold ? 600 : 400} ${size}px ${this.palette.font}`;
        const [across, down] = [this.#widthOf(text, font) / 2 + 2, size / 2 + 1];
        const away = gap + CELL;
        for (const [sideways, downwards] of SIDES) {
            const reach = sideways && downwards ? away * 0.75 : away;
            const [dx, dy] = [sideways * (reach + across), downwards * (reach + down)];
            /** @type {Rect} */
            const box = [x + dx - across, y + dy - down, x + dx + across, y + dy + down];
            if (!this.#isFree(box)) continue;
            this.reserve(box);
            this.placed.push({text, font, colour, at: [Math.round(x + dx), Math.round(y + dy)], box});
            return true;
        }
        return false;
    }

    /** Each lies on a plate, which reads as well as an outline and is drawn many times faster. */
    draw() {
        const {pen} = this;
        pen.fillStyle = this.palette.halo;
        pen.globalAlpha = 0.86;
        for (const {box, at} of this.placed) {
            const [width, height] = [box[2] - box[0] + 3, box[3] - box[1] + 2];
            pen.beginPath();
            pen.roundRect(at[0] - width / 2, at[1] - height / 2, width, height, 4);
            pen.fill();
        }
        Object.assign(pen, {globalAlpha: 1, textAlign: "center", textBaseline: "middle"});
        let current = "";
        for (const {text, font, colour, at} of this.placed) {
            if (font !== current) pen.font = current = font;
            pen.fillStyle = colour;
            pen.fillText(text, at[0], at[1] + 0.5);
        }
    }
}
