// A small picture of a zone, for its card in the graph.
import {ask} from "./api.js";
import {Camera, boundsOf} from "./camera.js";
import {drawRoads} from "./draw_marks.js";
import {fetchTile} from "./grid_ground.js";
import {downOf, groundPoint} from "./marks.js";
import {Mesh} from "./mesh.js";
import {drawFaces} from "./mesh_ground.js";
import {newPen} from "./palette.js";

const SIZE = {width: 240, height: 180};
const SAMPLES = 160;

/** @param {import("./types.js").Zone} zone @param {import("./palette.js").Palette} palette */
export async function makeThumbnail(zone, palette) {
    const pen = newPen(SIZE.width, SIZE.height);
    const camera = Object.assign(new Camera(), SIZE, {down: downOf(zone)});
    const aim = (/** @type {import("./camera.js").Rect} */ rect) => Object.assign(camera, camera.framing(rect, 8));
    pen.fillStyle = palette.wall;
    pen.fillRect(0, 0, SIZE.width, SIZE.height);
    if (zone.kind === "grid") {
        const tile = await fetchTile(zone, {samples: SAMPLES}, palette);
        const floor = tile.floorBounds();
        if (floor) tile.draw(pen, aim(floor), floor);
    } else if (zone.kind === "navmesh") {
        const mesh = new Mesh((await ask({op: "floor", zone: zone.name})).polygons, zone);
        drawFaces({pen, camera: aim(mesh.bounds), palette}, mesh, mesh.faces, 1);
    } else {
        aim(boundsOf(zone.waypoints.map(({position}) => groundPoint(zone, position.at))));
        drawRoads({pen, camera, palette}, zone);
    }
    return pen.canvas;
}
