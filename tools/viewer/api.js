// Asks the server that served this page.

/** @typedef {import("./types.js").Row} Row */

export class ApiError extends Error {
    /**
     * @param {{code: string, message: string, reasons?: import("./types.js").Reason[]}} error
     * @param {Row | null} [reply]  The whole reply, which may say more.
     */
    constructor({code, message, reasons = []}, reply) {
        super(message);
        this.code = code;
        this.reasons = reasons;
        this.reply = reply;
    }
}

/**
 * The reply to one request. Throws an ApiError unless it is `ok`, with the code "unreachable" if none came.
 * @param {Row} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function ask(request, signal) {
    const options = {method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(request)};
    let response, text;
    try {
        response = await fetch("api", {...options, signal});
        text = await response.text();
    } catch (error) {
        if (signal?.aborted) throw error;
        throw new ApiError({code: "unreachable", message: "the server does not answer"});
    }
    const reply = parseObject(text);
    if (reply?.ok) return reply;
    const error = reply?.error ?? {code: "http", message: `the server answered with status ${response.status}`};
    throw new ApiError(error, reply);
}

/**
 * Every row of a table, however many pages it takes.
 * @param {string} table
 * @returns {Promise<Row[]>}
 */
export async function listAll(table) {
    const pages = [];
    let after;
    do {
        const page = await ask({op: "list", table, after});
        pages.push(page.rows);
        after = page.next;
    } while (after !== undefined);
    return pages.flat();
}

/**
 * The JSON object in a text, or null if it holds anything else.
 * @param {string} text
 * @returns {Row | null}
 */
export function parseObject(text) {
    try {
        const value = JSON.parse(text);
        return typeof value === "object" && !Array.isArray(value) ? value : null;
    } catch {
        return null;
    }
}
