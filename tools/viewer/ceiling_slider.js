// The control that lowers the ceiling over a navmesh whose floors hide one another.

const STEPS = 100;

export class CeilingSlider {
    #label = document.createElement("label");
    #input = document.createElement("input");
    #output = document.createElement("output");
    /** @type {import("./mesh.js").Mesh | null} */
    #mesh = null;

    /** @param {HTMLElement} container @param {() => void} onChange */
    constructor(container, onChange) {
        Object.assign(this.#input, {type: "range", min: "0", max: String(STEPS)});
        this.#input.addEventListener("input", onChange);
        Object.assign(this.#label, {className: "ceiling", hidden: true, title: "Hide the floors above this height"});
        this.#label.append("Ceiling", this.#input, this.#output);
        container.append(this.#label);
    }

    /** Shows the slider if the mesh needs it.
     * @param {import("./mesh.js").Mesh | null} mesh @returns {number} its height */
    ceilingOver(mesh) {
        if (mesh !== this.#mesh) this.#input.value = String(STEPS);
        this.#mesh = mesh;
        this.#label.hidden = !mesh?.stacked;
        const share = this.#input.valueAsNumber / STEPS;
        const height = mesh && share < 1 ? mesh.low + (mesh.high - mesh.low) * share : Infinity;
        const text = height < Infinity ? height.toFixed(1) : "none";
        if (this.#output.value !== text) this.#output.value = text;
        return height;
    }
}
