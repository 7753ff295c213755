import js from "@eslint/js";

// Names from a world must never be parsed as markup.
const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment", "srcdoc"];

export default [js.configs.recommended, {
    rules: {
        "eqeqeq": "error",
        "max-len": ["error", 120],
        "no-eval": "error",
        "no-restricted-properties": ["error", ...MARKUP.map(property => ({property}))],
        "no-undef": "off", // tsc knows the browser's globals, and checks this
        "no-unused-vars": ["error", {argsIgnorePattern: "^_"}],
        "no-var": "error",
        "prefer-const": "error",
        "semi": "error",
    },
}];
