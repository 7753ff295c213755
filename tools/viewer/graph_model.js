// A world as a graph: a node for each zone and hub, and one edge for all the links between two nodes.

/** @typedef {import("./types.js").Link} Link */
/**
 * @typedef {object} GraphNode
 * @property {number} index
 * @property {string} name
 * @property {import("./types.js").Zone | null} zone null for a hub
 * @property {Set<GraphNode>} neighbours
 * @property {GraphEdge[]} edges
 * @property {import("./camera.js").Point} point
 * @property {number} district which of the busiest nodes it is nearest to, or -1
 */
/**
 * @typedef {object} GraphEdge
 * @property {GraphNode} a
 * @property {GraphNode} b
 * @property {Link[]} links
 * @property {boolean} onward some link is open from a to b
 * @property {boolean} back
 */

const DISTRICTS = 14;

export class Graph {
    /** @type {GraphNode[]} */
    nodes = [];
    /** @type {Map<string, GraphEdge>} */
    #edges = new Map();

    /** Nodes go by name, so the order of the rows does not change the picture.
     * @param {import("./types.js").World} world */
    constructor(world) {
        /** @type {(names: Iterable<string>, zones: boolean) => Map<string, GraphNode>} */
        const addNodes = (names, zones) => new Map([...names].sort().map(name => {
            /** @type {GraphNode} */
            const node = {index: this.nodes.length, name, zone: (zones && world.zones.get(name)) || null,
                neighbours: new Set(), edges: [], point: [0, 0], district: -1};
            this.nodes.push(node);
            return [name, node];
        }));
        this.zones = addNodes(world.zones.keys(), true);
        this.hubs = addNodes(world.hubs.keys(), false);
        for (const link of world.links) this.#addLink(link);
        this.edges = [...this.#edges.values()];
        /** The best connected first. */
        this.ranked = [...this.nodes].sort((a, b) => b.neighbours.size - a.neighbours.size);
        this.#divide();
    }

    /** Shares the nodes out among the busiest, so that colour can tell which parts of a tangle belong together. */
    #divide() {
        const reached = this.ranked.slice(0, DISTRICTS).filter(node => node.neighbours.size > 2).reverse();
        reached.forEach((node, i) => (node.district = reached.length - 1 - i));
        for (const node of reached)
            for (const next of node.neighbours) {
                if (next.district >= 0) continue;
                next.district = node.district;
                reached.push(next);
            }
    }

    /** @param {Link} link */
    #addLink(link) {
        const [from, to] = [link.from, link.to].map(end => (end ? this.zones.get(end.zone) : this.hubs.get(link.hub)));
        if (!from || !to || from === to) return;
        const [a, b] = from.index < to.index ? [from, to] : [to, from];
        let edge = this.#edges.get(`${a.index} ${b.index}`);
        if (!edge) {
            this.#edges.set(`${a.index} ${b.index}`, (edge = {a, b, links: [], onward: false, back: false}));
            a.neighbours.add(b);
            b.neighbours.add(a);
            a.edges.push(edge);
            b.edges.push(edge);
        }
        edge.links.push(link);
        edge.onward ||= !link.closed && (link.bothWays || from === a);
        edge.back ||= !link.closed && (link.bothWays || from === b);
    }

    /** Each node's neighbours, by index. */
    adjacency() {
        return this.nodes.map(node => [...node.neighbours].map(({index}) => index).sort((a, b) => a - b));
    }
}
