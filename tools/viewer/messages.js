// Words over the map: a notice that fades, and an outage that stays until it is over.

import {byId} from "./dom.js";

const NOTICE_MS = 4000;
let fading = 0;

/** @param {string} text */
export function notify(text) {
    const notice = byId("notice");
    notice.textContent = text;
    notice.hidden = false;
    clearTimeout(fading);
    fading = window.setTimeout(() => notice.hidden = true, NOTICE_MS);
}

/** @param {string} text  Empty when all is well. */
export function showOutage(text) {
    const outage = byId("outage");
    if (outage.textContent !== text) outage.textContent = text;
    outage.hidden = !text;
}
