// Draws the part of a route that lies in one zone.
import {distance} from "./camera.js";
import {groundPoint} from "./marks.js";
import {dashesFor, drawArrowhead, drawBadge, stroke, trace, traceBow} from "./symbols.js";

/** @typedef {import("./camera.js").Point} Point */
/** @typedef {import("./types.js").Zone} Zone */
/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {import("./canvas_view.js").Easel} View */

const ARROW_EVERY = 56; // pixels
const MOST_ARROWS = 2000;

/** @param {View} view @param {Point[]} pixels */
function drawDirection({pen, palette}, pixels) {
    const length = pixels.reduce((sum, pixel, i) => sum + (i ? distance(pixels[i - 1], pixel) : 0), 0);
    const every = Math.max(ARROW_EVERY, length / MOST_ARROWS);
    let next = every / 2;
    for (let i = 1; i < pixels.length; i++) {
        const step = distance(pixels[i - 1], pixels[i]);
        for (; next < step; next += every)
            drawArrowhead(pen, pixels[i - 1], pixels[i], palette.halo, step - next - 2, 5);
        next -= step;
    }
}

/** Hollows out the stretches of the route that run on a storey which does not show.
 * @param {View} view @param {import("./mesh_ground.js").MeshGround} ground @param {Scene} scene */
export function drawUnderpasses({pen, camera, palette}, ground, {legs}) {
    const pixelOf = (/** @type {number[]} */ at) => camera.toScreen(groundPoint(ground.zone, at));
    pen.beginPath();
    for (const leg of legs) {
        if (leg.type !== "walk" || leg.zone !== ground.zone.name) continue;
        leg.points.slice(1).forEach((to, i) => {
            const from = leg.points[i];
            const along = (/** @type {number} */ share) =>
                from.map((value, axis) => value + (to[axis] - value) * share);
            const steps = Math.min(Math.ceil(distance(pixelOf(from), pixelOf(to)) / 4), 100);
            for (let step = 0; step < steps; step++) {
                if (!ground.hides(along((step + 0.5) / steps))) continue;
                pen.moveTo(...pixelOf(along(step / steps)));
                pen.lineTo(...pixelOf(along((step + 1) / steps)));
            }
        });
    }
    stroke(pen, palette.halo, 3);
}

/** @param {View} view @param {Zone} zone @param {Scene} scene */
export function drawRoute(view, zone, {legs, activeLeg}) {
    const {pen, camera, palette} = view;
    const pixelOf = (/** @type {number[]} */ at) => camera.toScreen(groundPoint(zone, at));
    legs.forEach((leg, index) => {
        const colour = index === activeLeg ? palette.selection : palette.route;
        if (leg.type === "walk" && leg.zone === zone.name) {
            const pixels = leg.points.map(pixelOf);
            pen.lineCap = "round";
            trace(pen, pixels);
            stroke(pen, palette.halo, 8.5);
            stroke(pen, colour, 5.5);
            pen.lineCap = "butt";
            drawDirection(view, pixels);
        } else if (leg.type === "link" && leg.from.zone === zone.name && leg.to.zone === zone.name) {
            const [from, to] = [pixelOf(leg.from.at), pixelOf(leg.to.at)];
            const bend = traceBow(pen, from, to);
            stroke(pen, palette.halo, 5);
            stroke(pen, colour, 2.5, dashesFor(from, to));
            if (distance(from, to) > 40) drawArrowhead(pen, bend, to, colour, 10, 11);
        }
    });
}

/** Keeps names off the route.
 * @param {View} view @param {import("./labels.js").Labels} labels @param {Zone} zone @param {Scene} scene */
export function reserveWalks({camera}, labels, zone, {legs}) {
    for (const leg of legs) {
        if (leg.type !== "walk" || leg.zone !== zone.name) continue;
        const pixels = leg.points.map(at => camera.toScreen(groundPoint(zone, at)));
        for (let i = 1; i < pixels.length; i++) {
            const [[x, y], to] = [pixels[i - 1], pixels[i]];
            const stride = Math.max(8 / distance([x, y], to), 1 / 300);
            for (let share = 0; share < 1; share += stride)
                labels.reserveRound([x + (to[0] - x) * share, y + (to[1] - y) * share], 1);
        }
    }
}

/**
 * Each link of the route has its number at both ends, and says where it leads.
 * @param {View} view @param {import("./labels.js").Labels} labels @param {Zone} zone @param {Scene} scene
 */
export function drawSteps({pen, camera, palette}, labels, zone, {legs, activeLeg, start, goal}) {
    const pins = [start, goal].flatMap(end => (end?.zone === zone.name ? [groundPoint(zone, end.at)] : []));
    /** @type {{pixel: Point, number: number, active: boolean, text: string}[]} */
    const steps = [];
    let number = 0;
    legs.forEach((leg, index) => {
        if (leg.type !== "link") return;
        number++;
        const inner = leg.from.zone === leg.to.zone;
        const texts = inner ? [leg.kind, ""] : [`${leg.kind} to ${leg.to.zone}`, `from ${leg.from.zone}`];
        [leg.from, leg.to].forEach((end, i) => {
            if (end.zone !== zone.name) return;
            const pixel = camera.toScreen(groundPoint(zone, end.at));
            if (pins.some(pin => distance(camera.toScreen(pin), pixel) < 6)) pixel[1] += 10; // from under the pin
            steps.push({pixel, number, active: index === activeLeg, text: texts[i]});
        });
    });
    /** @type {typeof steps} */
    const shown = [];
    for (const step of steps.sort((a, b) => Number(b.active) - Number(a.active) || Number(!a.text) - Number(!b.text)))
        if (shown.every(other => distance(other.pixel, step.pixel) > 16)) shown.push(step);
    for (const step of shown) {
        drawBadge(pen, palette, step.pixel, String(step.number), step.active ? palette.selection : palette.route);
        labels.reserveRound(step.pixel, 10);
    }
    return shown.filter(step => step.text);
}
