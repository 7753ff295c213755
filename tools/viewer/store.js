// The page's one state. Its parts watch the keys that they show, and change it only through `update`.

/**
 * @typedef {import("./types.js").End} End
 * @typedef {import("./types.js").Row} Row
 * @typedef {import("./api.js").ApiError} ApiError
 */

/**
 * @typedef {object} Bookmark  What the URL holds.
 * @property {string | null} zone  Null is the world's graph.
 * @property {import("./types.js").Camera | null} camera  Null shows all.
 * @property {boolean} flipped  Maps are shown with top and bottom changed round.
 * @property {End | null} from
 * @property {End | null} to
 * @property {string | Row | null} traveller
 * @property {import("./types.js").Layers} layers
 * @property {import("./types.js").Item | null} selection
 * @property {string} tab
 */

/**
 * @typedef {object} Session
 * @property {import("./types.js").World} world
 * @property {import("./types.js").Finding[] | ApiError | null} findings  Null until the check has answered.
 * @property {import("./types.js").Route | ApiError | null} answer
 * @property {boolean} routing  Whether `answer` is about to be replaced.
 * @property {number} activeLeg
 * @property {number} visit  Which of the route's stays in a zone was last shown.
 * @property {"from" | "to" | null} armed  The end that the next click sets, if the user has chosen one.
 */

/** @typedef {Bookmark & Session} State */

export class Store {
    /** @type {(() => void)[]} */
    #watchers = [];

    /**
     * @param {import("./types.js").World} world
     * @param {Bookmark} bookmark
     */
    constructor(world, bookmark) {
        /** @type {State} */
        this.state = {
            ...bookmark, world, findings: null, answer: null, routing: false, activeLeg: -1, visit: -1, armed: null,
        };
    }

    /** @param {Partial<State>} changes */
    update(changes) {
        this.state = {...this.state, ...changes};
        this.#watchers.forEach(watcher => watcher());
    }

    /**
     * Calls `react` now, and whenever one of the keys gets another value.
     * @param {(keyof State)[]} keys
     * @param {(state: State) => void} react
     */
    watch(keys, react) {
        let seen = this.state;
        this.#watchers.push(() => {
            if (keys.every(key => seen[key] === this.state[key])) return;
            seen = this.state;
            react(seen);
        });
        react(seen);
    }
}

/**
 * The end that a click on the floor sets.
 * @param {State} state
 */
export function nextEnd(state) {
    return state.armed ?? (state.from ? "to" : "from");
}

/** @param {State} state */
export function routeOf({answer}) {
    return answer instanceof Error ? null : answer;
}
