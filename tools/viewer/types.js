// The shapes that the page's modules share. There is no code here.

/**
 * @typedef {Record<string, any>} Row  A row of the `list` operation, keyed by the source's columns.
 * @typedef {{zone: string, at: number[]}} Position
 * @typedef {Position | string} End  A position, or a place's name.
 * @typedef {{name: string, position: Position}} Waypoint
 * @typedef {{from: Waypoint, to: Waypoint, bothWays: boolean}} Road
 * @typedef {{type: "place", name: string, position: Position, row: Row}} Place
 */

/**
 * @typedef {object} Zone
 * @property {"zone"} type
 * @property {string} name
 * @property {"grid" | "navmesh" | "graph"} kind
 * @property {number} axes
 * @property {number} up
 * @property {number[]} ground  The indices of the two axes that a map shows.
 * @property {number} cellSize
 * @property {number[]} min
 * @property {number[]} max
 * @property {Link[]} links  Those with an end here.
 * @property {Place[]} places
 * @property {Region[]} regions
 * @property {Waypoint[]} waypoints
 * @property {Road[]} roads
 * @property {Row} row
 */

/**
 * @typedef {object} Link  A hub's row has one end, and a cast has only `to`.
 * @property {"link"} type
 * @property {string} name
 * @property {string} kind
 * @property {Position | null} from
 * @property {Position | null} to
 * @property {string} hub
 * @property {boolean} bothWays
 * @property {boolean} closed
 * @property {string} requires
 * @property {Row} row
 */

/**
 * @typedef {object} Region  One box of a region.
 * @property {"region"} type
 * @property {string} name
 * @property {string} zone
 * @property {number[] | null} rect  Both minima, then both maxima, along the ground axes. Null is the whole zone.
 * @property {string} requires
 * @property {Row} row
 */

/**
 * @typedef {object} Finding
 * @property {"finding"} type
 * @property {"error" | "warning" | "note"} severity
 * @property {string} code
 * @property {string} message
 * @property {string} [table]
 * @property {string} [name]
 * @property {{file?: string, line?: number}} [source]
 * @property {Position} [position]
 */

/** @typedef {Zone | Link | Place | Region | Finding} Item */

/**
 * @typedef {object} World
 * @property {number} revision
 * @property {string} hash
 * @property {Map<string, Zone>} zones
 * @property {Link[]} links
 * @property {Place[]} places
 * @property {Region[]} regions
 * @property {Map<string, Link[]>} hubs
 * @property {Link[]} casts
 * @property {Map<string, Zone | Region>} bySource  By "file:line", or by the file alone.
 * @property {Row[]} terrains
 * @property {Map<string, Row>} travellers  Their definitions, by name.
 */

/**
 * @typedef {{type: "walk", zone: string, cost: number, length: number, points: number[][], road?: boolean}} WalkLeg
 * @typedef {{type: "link", name: string, kind: string, cost: number, price: number, data?: string,
 *            entrance?: string, from: Position, to: Position}} LinkLeg
 * @typedef {WalkLeg | LinkLeg} Leg
 * @typedef {{cost: number, time: number, price: number, optimal: boolean, legs: Leg[]}} Route
 * @typedef {{cause: string, message: string, link?: string, region?: string, zone?: string}} Reason
 */

/**
 * @typedef {{x: number, y: number, scale: number}} Camera  The centre, and CSS pixels for each unit.
 * @typedef {{links: boolean, regions: boolean, blocks: boolean, places: boolean, findings: boolean}} Layers
 */

/**
 * @typedef {object} Scene  All that a view draws. A field that has not changed keeps its identity.
 * @property {World} world
 * @property {Zone | null} zone
 * @property {boolean} flipped
 * @property {Layers} layers
 * @property {Position | null} start
 * @property {Position | null} goal
 * @property {Leg[]} legs
 * @property {number} activeLeg  An index into `legs`, or -1.
 * @property {Item | null} selection
 * @property {Finding[]} findings
 */

/** @typedef {{item: Item | null, position: Position | null, x: number, y: number}} Pointed */

/**
 * @typedef {object} ViewListener
 * @property {(camera: Camera) => void} onCamera
 * @property {(pointed: Pointed) => void} onPick
 * @property {(pointed: Pointed | null) => void} onHover
 * @property {(item: Item) => void} onOpen
 * @property {(which: "start" | "goal", position: Position) => void} onDragEnd
 * @property {(error: unknown) => void} onError
 */

export {};
