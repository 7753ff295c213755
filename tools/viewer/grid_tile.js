// A piece of a grid, made from a reply of `cells`: a picture with a pixel for each sample, and its walls as lines.
import {clamp} from "./camera.js";
import {channelsOf, mix, newPen} from "./palette.js";

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {import("./camera.js").Rect} Rect */
/** @typedef {import("./palette.js").Palette} Palette */
/**
 * @typedef {object} Cells
 * @property {Point} first
 * @property {number} spacing
 * @property {number[][]} runs
 * @property {{id: number, weight: number}[]} terrains
 * @property {number[][]} cliffs
 * @property {string[]} cover
 */

const LONGEST_SHAPE = 2.5; // of a floor that is shown whole at first
const CLIFF_SLOPE = 2; // anything steeper is a line, not a hillside
const WALL_TINT = 0.42; // how much of a cell's pixel its thin wall takes

/** Quick ground is sandy, and slow ground is greener the slower it is.
 * @param {Palette} palette @param {number} weight */
function terrainColour(palette, weight) {
    const [floor, quick, slow, mire] = [palette.floor, palette.quick, palette.slow, palette.mire].map(channelsOf);
    if (weight <= 1) return mix(floor, quick, Math.sqrt(1 - weight));
    const doublings = Math.log2(weight);
    return doublings < 1 ? mix(floor, slow, Math.sqrt(doublings)) : mix(slow, mire, Math.min(1, (doublings - 1) / 2));
}

export class GridTile {
    /** Made when it is first seen from near by. @type {Uint16Array[] | null} */
    lines = null;

    /** @param {Cells} cells @param {import("./types.js").Zone} zone @param {Palette} palette */
    constructor(cells, zone, palette) {
        this.columns = cells.cover[0]?.length ?? 0;
        this.rows = cells.cover.length;
        this.first = cells.first;
        this.spacing = cells.spacing;
        this.corner = cells.first.map(centre => centre - zone.cellSize / 2);
        this.cover = cells.cover;
        /** Column, row, axis and the closed directions of each. */
        this.cliffs = Uint16Array.from(cells.cliffs.flat());
        /** NaN where the sample is not floor. */
        this.heights = new Float32Array(this.columns * this.rows).fill(NaN);
        const image = new ImageData(this.columns || 1, this.rows || 1);
        this.#paintRuns(image.data, cells, palette);
        if (zone.max[2] > zone.min[2]) this.#shadeHeights(image.data, zone, palette);
        this.#blendWalls(image.data, palette);
        this.picture = pictureOf(image);
        /** For when cells are too small for lines between them. */
        this.pictureWithCliffs = this.cliffs.length ? pictureOf(this.#tintCliffs(image, palette)) : this.picture;
    }

    /** @param {Uint8ClampedArray} pixels @param {Cells} cells @param {Palette} palette */
    #paintRuns(pixels, cells, palette) {
        const plain = channelsOf(palette.floor);
        const colours = new Map(cells.terrains.map(({id, weight}) => [id, terrainColour(palette, weight)]));
        new Uint32Array(pixels.buffer).fill(wordOf(plain));
        for (const [column, row, count, terrain, height] of cells.runs) {
            const first = row * this.columns + column;
            const colour = colours.get(terrain);
            this.heights.fill(height, first, first + count);
            if (colour) new Uint32Array(pixels.buffer, first * 4, count).fill(wordOf(colour));
        }
    }

    /** Low ground is darker, and slopes are lit from the top left.
     * @param {Uint8ClampedArray} pixels @param {import("./types.js").Zone} zone @param {Palette} palette */
    #shadeHeights(pixels, zone, palette) {
        const low = channelsOf(palette.low);
        const {heights, columns} = this;
        heights.forEach((height, at) => {
            if (Number.isNaN(height)) return;
            const across = (at + 1) % columns ? heights[at + 1] - height || 0 : 0;
            const slope = (across + (heights[at + columns] - height || 0)) / this.spacing;
            const light = Math.abs(slope) > CLIFF_SLOPE ? 1 : 1 + clamp(slope * 0.12, -0.1, 0.06);
            const depth = (0.36 * (zone.max[2] - height)) / (zone.max[2] - zone.min[2]);
            for (let i = 0; i < 3; i++)
                pixels[at * 4 + i] = (pixels[at * 4 + i] * (1 - depth) + low[i] * depth) * light;
        });
    }

    /** @param {Uint8ClampedArray} pixels @param {Palette} palette */
    #blendWalls(pixels, palette) {
        const wall = channelsOf(palette.wall);
        for (let row = 0, at = 0; row < this.rows; row++)
            for (let column = 0; column < this.columns; column++, at += 4) {
                const cover = this.#coverAt(column, row);
                if (cover === 1) continue;
                const share = cover ? 0.76 - 0.62 * cover : 1; // a trace of either is made more of, so that it shows
                for (let i = 0; i < 3; i++) pixels[at + i] += (wall[i] - pixels[at + i]) * share;
            }
    }

    /** @param {ImageData} image @param {Palette} palette */
    #tintCliffs(image, palette) {
        const edge = channelsOf(palette.edge);
        for (let at = 0; at < this.cliffs.length; at += 4) {
            const pixel = (this.cliffs[at + 1] * this.columns + this.cliffs[at]) * 4;
            for (let i = 0; i < 3; i++) image.data[pixel + i] += (edge[i] - image.data[pixel + i]) * WALL_TINT;
        }
        return image;
    }

    /** From 0 to 1. @param {number} column @param {number} row */
    #coverAt(column, row) {
        const code = this.cover[row].charCodeAt(column);
        return (code - (code > 57 ? 87 : 48)) / 15; // "a" is 97, and "0" to "9" are 48 to 57
    }

    /** How much floor each column has, and each row. @param {Rect} part in samples */
    #floorProfiles([left, top, right, bottom]) {
        const profiles = [new Array(this.columns).fill(0), new Array(this.rows).fill(0)];
        for (let row = top; row < bottom; row++)
            for (let column = left; column < right; column++) {
                profiles[0][column] += this.#coverAt(column, row);
                profiles[1][row] += this.#coverAt(column, row);
            }
        return profiles;
    }

    /**
     * A box round its floor. Games keep their dungeons far along one axis from the land above, so of a long strip it is
     * the square that holds most of the floor, if there is one.
     * @returns {Rect | null}
     */
    floorBounds() {
        const profiles = this.#floorProfiles([0, 0, this.columns, this.rows]);
        let box = occupied(profiles);
        if (box[0] < 0) return null;
        const sides = [box[2] - box[0], box[3] - box[1]];
        const long = Number(sides[1] > sides[0]);
        const start = sides[long] > LONGEST_SHAPE * sides[1 - long] ? mainStretch(profiles[long], sides[1 - long]) : -1;
        if (start >= 0) {
            [box[long], box[long + 2]] = [start, start + sides[1 - long]];
            box = occupied(this.#floorProfiles(box));
        }
        return /** @type {Rect} */ (box.map((edge, i) => this.corner[i % 2] + edge * this.spacing));
    }

    /** The centre of the nearest sampled cell that is floor. @param {Point} point @param {number} reach */
    floorNear(point, reach) {
        const [x, y] = point.map((value, axis) => (value - this.first[axis]) / this.spacing);
        let least = Math.max(reach / this.spacing, 0.75);
        /** @type {Point | null} */
        let nearest = null;
        const [left, top] = [x, y].map(value => Math.max(0, Math.ceil(value - least)));
        for (let row = top; row < this.rows && row <= y + least; row++)
            for (let column = left; column < this.columns && column <= x + least; column++) {
                const away = Math.hypot(column - x, row - y);
                if (away >= least || Number.isNaN(this.heights[row * this.columns + column])) continue;
                least = away;
                nearest = [this.first[0] + column * this.spacing, this.first[1] + row * this.spacing];
            }
        return nearest;
    }

    /** Draws the part of it that lies in `rect`.
     * @param {import("./palette.js").Pen} pen @param {import("./camera.js").Camera} camera @param {Rect} rect */
    draw(pen, camera, rect, picture = this.pictureWithCliffs) {
        const [left, top, right, bottom] = rect.map((edge, i) => (edge - this.corner[i % 2]) / this.spacing);
        pen.drawImage(picture, left, top, right - left, bottom - top, ...camera.toBox(rect));
    }
}

/** From the first column and row with any floor to just past the last. @param {number[][]} profiles @returns {Rect} */
function occupied(profiles) {
    const [columns, rows] = profiles.map(profile => profile.map(Boolean));
    return [columns.indexOf(true), rows.indexOf(true), columns.lastIndexOf(true) + 1, rows.lastIndexOf(true) + 1];
}

/** Where the heaviest stretch of this length begins, or -1 unless it has most of the weight.
 * @param {number[]} profile @param {number} length */
function mainStretch(profile, length) {
    const sum = (/** @type {number[]} */ numbers) => numbers.reduce((a, b) => a + b, 0);
    const weights = profile.slice(length - 1).map((_, start) => sum(profile.slice(start, start + length)));
    const heaviest = Math.max(...weights);
    return heaviest > 0.6 * sum(profile) ? weights.indexOf(heaviest) : -1;
}

/** An opaque pixel, in the machine's order of bytes. @param {number[]} colour */
function wordOf(colour) {
    return new Uint32Array(Uint8ClampedArray.of(...colour, 255).buffer)[0];
}

/** @param {ImageData} image */
function pictureOf(image) {
    const pen = newPen(image.width, image.height);
    pen.putImageData(image, 0, 0);
    return pen.canvas;
}
