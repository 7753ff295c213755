// Edits the traveller, as a form and as JSON. Every change asks for the route again.

import {byId, fill, longList, make, named} from "./dom.js";
import {searcher} from "./search.js";
import {attributesOf, flatten, kindsOf, withValue} from "./traveller.js";
import {counted} from "./words.js";

/** @typedef {import("./types.js").Row} Row */

const FILTER_FROM = 9; // attributes
const LIMITS = [
    {key: "budget", label: "Budget", unset: "no limit", least: "0"},
    {key: "speed", label: "Speed", unset: "1", least: "0.001"},
    {key: "radius", label: "Radius", unset: "0", least: "0"},
];

export class TravellerPanel {
    #form = make("div", "");
    #json = make("textarea", "");
    #jsonProblem = make("p", "problem");
    #filter = make("input", "filter");
    /** @type {Row | undefined} The last edit made here, which must not rebuild the field that is being typed in. */
    #edited;

    /** @param {import("./store.js").Store} store */
    constructor(store) {
        this.store = store;
        Object.assign(this.#json, {id: "traveller-json", rows: 8, spellcheck: false, ariaLabel: "As JSON"});
        Object.assign(this.#filter, {type: "text", ariaLabel: "Filter the attributes"});
        this.#json.addEventListener("input", () => this.#readJson());
        fill(byId("traveller-pane"), this.#form, make("h2", "", "As JSON"), this.#json, this.#jsonProblem);
        store.watch(["traveller"], ({traveller}) => {
            if (traveller === this.#edited) return;
            this.#edited = undefined;
            this.#buildForm();
            this.#writeJson();
        });
        store.watch(["world"], () => {
            if (!this.#form.contains(document.activeElement)) this.#buildForm();
            if (!this.#edited) this.#writeJson();
        });
    }

    get #flat() {
        return flatten(this.store.state.world, this.store.state.traveller);
    }

    #writeJson() {
        this.#json.value = JSON.stringify(this.#flat, null, 2);
        this.#jsonProblem.hidden = true;
    }

    #readJson() {
        let traveller;
        try {
            traveller = JSON.parse(this.#json.value.trim() || "{}");
            if (traveller?.constructor !== Object) throw new Error("a traveller is an object, in { and }");
        } catch (error) {
            this.#jsonProblem.textContent = `Not applied: ${/** @type {Error} */ (error).message}`;
            this.#jsonProblem.hidden = false;
            return;
        }
        this.#jsonProblem.hidden = true;
        this.store.update({traveller: this.#edited = traveller});
        this.#buildForm();
    }

    /**
     * @param {string[]} path
     * @param {unknown} value
     */
    #set(path, value) {
        this.store.update({traveller: this.#edited = withValue(this.#flat, path, value)});
        this.#writeJson();
    }

    #buildForm() {
        const {world} = this.store.state, attributes = attributesOf(world), kinds = kindsOf(world), flat = this.#flat;
        fill(this.#form,
            make("div", "limits", ...LIMITS.map(({key, label, unset, least}) =>
                make("label", "", label, Object.assign(this.#number([key], flat[key], unset), {min: least})))),
            attributes.length > 0 && make("h2", "", "Attributes"),
            attributes.length > 0 && this.#attributes(attributes),
            kinds.length > 0 && make("h2", "", "Kinds of link to avoid"),
            make("div", "chips", ...kinds.map(kind => this.#kind(kind))));
    }

    /**
     * @param {string[]} path
     * @param {unknown} value
     * @param {string} unset  What an empty field means.
     */
    #number(path, value, unset) {
        const input = Object.assign(make("input", ""), {type: "number", step: "any", placeholder: unset});
        input.name = path.join(".");
        input.value = typeof value === "number" || typeof value === "boolean" ? String(Number(value)) : "";
        input.addEventListener("input", () => {
            if (input.validity.valid) this.#set(path, input.value ? input.valueAsNumber : undefined);
        });
        return input;
    }

    /**
     * @param {string} name
     * @param {boolean} checked
     * @param {(checked: boolean) => void} take
     */
    #checkbox(name, checked, take) {
        const input = Object.assign(make("input", ""), {type: "checkbox", name, checked});
        input.addEventListener("change", () => take(input.checked));
        return input;
    }

    /** @param {import("./traveller.js").Attribute[]} attributes */
    #attributes(attributes) {
        const find = searcher(attributes), rows = make("div", "attributes");
        const list = () => {
            const values = new Map(Object.entries(this.#flat.attrs ?? {}));
            fill(rows, longList(find(this.#filter.value), ({name, compared}) => {
                const path = ["attrs", name], value = values.get(name);
                return make("label", "attribute", named(name), compared ? this.#number(path, value, "0")
                    : this.#checkbox(path.join("."), Boolean(value), on => this.#set(path, on || undefined)));
            }));
        };
        this.#filter.oninput = list;
        this.#filter.placeholder = `Filter ${counted(attributes.length, "attribute")}`;
        this.#filter.hidden = attributes.length < FILTER_FROM;
        if (this.#filter.hidden) this.#filter.value = "";
        list();
        return make("div", "", this.#filter, rows);
    }

    /** @param {string} kind */
    #kind(kind) {
        /** @returns {unknown[]} */
        const avoided = () => [this.#flat.avoid?.kinds ?? []].flat();
        return make("label", "chip", this.#checkbox(`avoid.${kind}`, avoided().includes(kind), on => {
            const kinds = on ? [...avoided(), kind] : avoided().filter(other => other !== kind);
            this.#set(["avoid", "kinds"], kinds.length ? kinds : undefined);
        }), named(kind));
    }
}
