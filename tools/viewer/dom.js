// Builds elements. Text only ever becomes text nodes, so no name can be taken for markup.

/** @typedef {Node | string | false | null | undefined} Child */

const SVG = "http://www.w3.org/2000/svg";
const PAGE_SIZE = 100;
const ICONS = {
    back: "M10 3.5 5.5 8l4.5 4.5",
    close: "M4 4l8 8M12 4l-8 8",
    down: "M4 6l4 4 4-4",
    fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
    flip: "M2 8h12M5 5.5 8 2l3 3.5zM5 10.5 8 14l3-3.5z",
    forward: "M6 3.5 10.5 8 6 12.5",
    minus: "M3 8h10",
    person: "M8 2a2.6 2.6 0 1 0 0 5.2A2.6 2.6 0 0 0 8 2M3 14c0-5.5 10-5.5 10 0",
    plus: "M3 8h10M8 3v10",
    swap: "M5 13V3M2.5 5.5 5 3l2.5 2.5M11 3v10M8.5 10.5 11 13l2.5-2.5",
};

/** @param {string} id */
export function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children  Those that are false or missing are left out.
 */
export function make(tag, className, ...children) {
    const element = document.createElement(tag);
    if (className) element.className = className;
    fill(element, ...children);
    return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
    element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * A name from the world, isolated so that a right-to-left one cannot reorder the words round it.
 * @param {string} name
 */
export function named(name) {
    return make("bdi", "name", name);
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(className, action, ...children) {
    const element = make("button", className, ...children);
    element.addEventListener("click", action);
    return element;
}

/** @param {keyof typeof ICONS} name */
export function icon(name) {
    const picture = document.createElementNS(SVG, "svg"), path = document.createElementNS(SVG, "path");
    picture.setAttribute("viewBox", "0 0 16 16");
    picture.setAttribute("aria-hidden", "true");
    path.setAttribute("d", ICONS[name]);
    picture.append(path);
    return picture;
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => void} action
 */
export function iconButton(name, label, action) {
    const element = button("icon", action, icon(name));
    element.title = label;
    element.setAttribute("aria-label", label);
    return element;
}

/**
 * Gives a button of the page its picture and its action.
 * @param {string} id
 * @param {keyof typeof ICONS} name
 * @param {() => void} action
 */
export function wireIcon(id, name, action) {
    byId(id).append(icon(name));
    byId(id).addEventListener("click", action);
}

/**
 * @param {string} title
 * @param {string} text
 */
export function emptyState(title, text) {
    return make("div", "empty", make("strong", "", title), make("p", "", text));
}

/**
 * A list that builds its rows a page at a time, as its end scrolls into sight.
 * @template Entry
 * @param {Entry[]} entries
 * @param {(entry: Entry) => Node} rowOf
 */
export function longList(entries, rowOf) {
    let shown = 0;
    const more = button("more", addPage), list = make("div", "list", more);
    const sight = new IntersectionObserver(changes => changes.some(change => change.isIntersecting) && addPage());
    function addPage() {
        more.before(...entries.slice(shown, shown += PAGE_SIZE).map(rowOf));
        more.textContent = `${entries.length - shown} more`;
        if (shown < entries.length) return;
        more.remove();
        sight.disconnect();
    }
    sight.observe(more);
    addPage();
    return list;
}
