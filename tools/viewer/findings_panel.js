// The check's findings, the gravest first.

import {button, byId, emptyState, fill, longList, make} from "./dom.js";
import {searcher} from "./search.js";
import {amount, citation, complaint, counted, titleOf} from "./words.js";

/**
 * @typedef {import("./stage.js").Stage} Stage
 * @typedef {import("./types.js").Finding} Finding
 */

const SEVERITIES = ["error", "warning", "note"];
const FILTER_FROM = 9; // findings

/** @param {Stage} stage */
export function startFindingsPanel(stage) {
    const pane = byId("findings-pane"), count = byId("findings-count");
    const filter = Object.assign(make("input", "filter"), {type: "text", placeholder: "Filter by any word"});
    filter.ariaLabel = "Filter the findings";
    stage.store.watch(["findings"], ({findings}) => {
        count.hidden = !Array.isArray(findings) || !findings.length;
        if (!findings) return fill(pane, emptyState("Checking the world…", ""));
        if (findings instanceof Error) return fill(pane, make("p", "problem", complaint(findings)));
        if (!findings.length) return fill(pane, emptyState("Nothing found", "This world passes every check."));
        const groups = SEVERITIES.map(severity => findings.filter(finding => finding.severity === severity));
        const sorted = groups.flat();
        count.textContent = amount(findings.length);
        count.className = `count ${sorted[0].severity}`;
        const tally = groups.filter(group => group.length).map(group => counted(group.length, group[0].severity));
        fill(pane, make("h2", "", tally.join(" · ")), filter, filteredList(stage, sorted, filter));
    });
}

/**
 * @param {Stage} stage
 * @param {Finding[]} findings
 * @param {HTMLInputElement} filter
 */
function filteredList(stage, findings, filter) {
    const find = searcher(findings.map(finding => ({
        finding,
        name: [finding.severity, finding.code, citation(finding.source), finding.position?.zone, finding.message]
            .join(" "),
    })));
    const rows = make("div", "");
    const list = () => {
        const matches = find(filter.value);
        fill(rows, matches.length ? longList(matches, ({finding}) => findingRow(stage, finding))
            : make("p", "aside", "No finding has those words."));
    };
    filter.oninput = list;
    filter.hidden = findings.length < FILTER_FROM;
    if (filter.hidden) filter.value = "";
    list();
    return rows;
}

/**
 * @param {Stage} stage
 * @param {Finding} finding
 */
function findingRow(stage, finding) {
    const row = button(`finding ${finding.severity}`, () => {
        byId("findings-pane").querySelector("[aria-current]")?.removeAttribute("aria-current");
        row.setAttribute("aria-current", "true");
        stage.reveal(finding);
        row.scrollIntoView({block: "nearest"});
    }, make("strong", "", titleOf(finding)), make("span", "source", citation(finding.source)),
    make("span", "message", finding.message.replace(/^left out: /, "")));
    row.title = finding.severity;
    return row;
}
