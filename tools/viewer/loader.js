// Fetches what a frame wanted, a few at a time, and keeps what was most lately used.

const IN_FLIGHT = 3; // leaves the server and the browser's connections free for a route
const RETRY_MS = 5000;

/** @template T */
export class Loader {
    /** In order of use. @type {Map<string, T>} */
    #kept = new Map();
    /** @type {Map<string, () => Promise<T>>} */
    #wanted = new Map();
    /** @type {Set<string>} */
    #loading = new Set();
    /** When each last failed. @type {Map<string, number>} */
    #failed = new Map();

    /** @param {number} room how many to keep @param {import("./canvas_view.js").CanvasView} view */
    constructor(room, view) {
        this.room = room;
        this.view = view;
    }

    /** @param {string} key */
    peek(key) {
        const value = this.#kept.get(key);
        if (value !== undefined && this.#kept.delete(key)) this.#kept.set(key, value);
        return value;
    }

    /** Gives it if it is here, and otherwise notes that it is wanted.
     * @param {string} key @param {() => Promise<T>} load */
    get(key, load) {
        const value = this.peek(key);
        const resting = performance.now() - (this.#failed.get(key) ?? -Infinity) < RETRY_MS;
        if (value === undefined && !resting) this.#wanted.set(key, load);
        return value;
    }

    /**
     * Ends a frame. What has to wait is forgotten: each arrival brings another frame, which can ask again.
     * @returns {boolean} whether anything is awaited
     */
    fetchWanted() {
        const awaited = this.#wanted.size > 0;
        for (const [key, load] of this.#wanted)
            if (this.#loading.size < IN_FLIGHT && !this.#loading.has(key)) this.#fetch(key, load);
        this.#wanted.clear();
        return awaited;
    }

    /** @param {string} key @param {() => Promise<T>} load */
    async #fetch(key, load) {
        this.#loading.add(key);
        try {
            this.#kept.set(key, await load());
            if (this.#kept.size > this.room) this.#kept.delete([...this.#kept.keys()][0]);
        } catch (error) {
            this.#failed.set(key, performance.now());
            this.view.listener.onError(error);
        }
        this.#loading.delete(key);
        this.view.invalidate();
    }
}
