// Cuts a route into its stays in each zone.

/**
 * @typedef {import("./types.js").Leg} Leg
 * @typedef {{zone: string, legs: number[], points: number[][]}} Visit  `legs` are indices into the route's.
 */

/**
 * A link belongs to the zone where it is taken, so the last visit may have no legs.
 * @param {Leg[]} legs
 * @returns {Visit[]}
 */
export function visitsOf(legs) {
    /** @type {Visit[]} */
    const visits = [];
    /** @param {string} zone */
    const visitIn = zone => {
        if (visits.at(-1)?.zone !== zone) visits.push({zone, legs: [], points: []});
        return visits[visits.length - 1];
    };
    legs.forEach((leg, index) => {
        const visit = visitIn(leg.type === "walk" ? leg.zone : leg.from.zone);
        visit.legs.push(index);
        visit.points = visit.points.concat(leg.type === "walk" ? leg.points : [leg.from.at]);
        if (leg.type === "link") visitIn(leg.to.zone).points.push(leg.to.at);
    });
    return visits;
}
