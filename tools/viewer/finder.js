// A text field with a list of matches under it, worked by mouse or keyboard.

import {fill, make, named} from "./dom.js";
import {notesOf} from "./search.js";
import {amount, captionOf} from "./words.js";

/** @typedef {import("./search.js").NamedItem} NamedItem */

const MOST_MATCHES = 50;

export class Finder {
    /** @type {NamedItem[]} */
    #matches = [];
    #active = 0;
    #menu = make("div", "menu");

    /**
     * @param {HTMLInputElement} input
     * @param {(query: string) => NamedItem[]} find
     * @param {(item: NamedItem) => void} choose
     * @param {string} nothing  What to say when nothing matches.
     */
    constructor(input, find, choose, nothing) {
        this.input = input;
        this.choose = choose;
        this.nothing = nothing;
        this.#menu.id = `${input.id}-menu`;
        this.#menu.setAttribute("role", "listbox");
        this.#menu.addEventListener("mousedown", event => event.preventDefault()); // the field keeps the focus
        input.after(this.#menu);
        input.autocomplete = "off";
        input.spellcheck = false;
        input.setAttribute("role", "combobox");
        input.setAttribute("aria-controls", this.#menu.id);
        input.addEventListener("focus", () => {
            input.select();
            const all = find("");
            if (all.length) this.#list(all);
        });
        input.addEventListener("input", () => this.#list(find(input.value)));
        input.addEventListener("blur", () => this.#setOpen(false));
        input.addEventListener("keydown", event => this.#press(event));
        this.#setOpen(false);
    }

    /** @param {boolean} open */
    #setOpen(open) {
        this.#menu.hidden = !open;
        this.input.setAttribute("aria-expanded", String(open));
    }

    /** @param {NamedItem[]} all */
    #list(all) {
        this.#matches = all.slice(0, MOST_MATCHES);
        const left = all.length - MOST_MATCHES;
        fill(this.#menu, ...this.#matches.map((item, index) => this.#option(item, index)),
            !all.length && make("p", "aside", this.nothing),
            left > 0 && make("p", "aside", `${amount(left)} more: keep typing`));
        this.#setOpen(true);
        this.#activate(this.input.value && this.input.selectionStart === this.input.selectionEnd ? 0 : -1);
    }

    /**
     * @param {NamedItem} item
     * @param {number} index
     */
    #option(item, index) {
        const [title, kind, caption] = item.name
            ? [item.name, item.type, [captionOf(item), notesOf(item)].filter(Boolean).join(" · ")]
            : [captionOf(item), "position", ""];
        const option = make("div", "option", named(title), make("span", `tag ${item.type}`, kind),
            make("span", "caption", caption));
        option.id = `${this.#menu.id}-${index}`;
        option.setAttribute("role", "option");
        option.addEventListener("click", () => this.#take(item));
        return option;
    }

    /** @param {number} index  -1 for none. */
    #activate(index) {
        this.#active = index;
        const options = [...this.#menu.querySelectorAll(".option")];
        options.forEach((option, other) => option.setAttribute("aria-selected", String(other === index)));
        options[index]?.scrollIntoView({block: "nearest"});
        this.input.setAttribute("aria-activedescendant", options[index]?.id ?? "");
    }

    /** @param {NamedItem} item */
    #take(item) {
        this.input.blur();
        this.choose(item);
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        if (event.isComposing) return; // these keys then belong to the input method
        const count = this.#menu.hidden ? 0 : this.#matches.length;
        if (event.key === "ArrowDown" && count) this.#activate((this.#active + 1) % count);
        else if (event.key === "ArrowUp" && count) this.#activate((Math.max(this.#active, 0) + count - 1) % count);
        else if (event.key === "Enter" && count && this.#active >= 0) this.#take(this.#matches[this.#active]);
        else if (event.key === "Escape") this.input.blur();
        else return;
        event.preventDefault();
    }
}
