/* The operands and options that several questions share. */
#ifndef WF_TOOLS_OPTIONS_H
#define WF_TOOLS_OPTIONS_H

/* clang-format off */

#define WF_OPERAND_FROM \
    {.name = "FROM", .key = "from", .type = WF_VALUE_POSITION, .help = "the start: a place, or zone:x,y[,z]"}

#define WF_OPTION_JSON {.name = "json", .help = "print the reply, or the error, as one line of JSON"}

#define WF_OPTION_SVG {.name = "svg", .value = "FILE", .help = "also draw the trip, one panel for each zone"}

#define WF_OPTION_SNAP \
    {.name = "snap", .key = "snap", .value = "DISTANCE", .type = WF_VALUE_NUMBER, .most = 1e3, \
     .help = "how far off the floor a position may be (default: the zone's own setting)"}

#define WF_OPTION_PATH \
    {.name = "path", .key = "path", .value = "turns|cells|smooth|ends", .type = WF_VALUE_CHOICE, \
     .help = "list each walk's turns, all its cells, the corners of straight lines at any angle, or only its ends"}

#define WF_OPTION_OBSTACLE \
    {.name = "obstacle", .key = "obstacles", .value = "SHAPE", .type = WF_VALUE_SHAPE, .repeats = true, \
     .help = "go round a circle, [zone:]x,y,radius, or a box, [zone:]min_x,min_y,max_x,max_y; may be repeated"}

#define WF_NAMED_ALGORITHMS "dfs|bfs|dijkstra|greedy|astar|bstar|jps|quick"

#define WF_OPTIONS_SEARCH \
    {.name = "max-cost", .key = "max_cost", .value = "SECONDS", .type = WF_VALUE_NUMBER, .most = 1e15, \
     .help = "count a trip that costs more as no way at all"}, \
    WF_OPTION_SNAP, \
    {.name = "algorithm", .key = "algorithm", .value = "auto|exact|" WF_NAMED_ALGORITHMS, \
     .type = WF_VALUE_CHOICE, \
     .help = "exact takes longer, for the very shortest walks on navmeshes too; the rest name the search " \
             "that makes each walk on a grid"}

#define WF_OPTION_AVOID(option, list, what, text) \
    {.name = (option), .within = "traveller.avoid", .key = (list), .value = (what), .repeats = true, .help = (text)}

/* These come last, under their own heading. */
#define WF_OPTIONS_TRAVELLER \
    {.heading = "The traveller (from --attr on, options may be repeated)", \
     .name = "traveller", .key = "traveller", .value = "WHO", .type = WF_VALUE_TRAVELLER, \
     .help = "a stored traveller's name, a JSON object, or @FILE that holds one; the options below amend it"}, \
    {.name = "budget", .within = "traveller", .key = "budget", .value = "MONEY", .type = WF_VALUE_NUMBER, \
     .most = 1e18, .help = "the most that the whole trip's price may be"}, \
    {.name = "speed", .within = "traveller", .key = "speed", .value = "FACTOR", .type = WF_VALUE_NUMBER, \
     .least = 1e-3, .most = 1e3, .help = "walk this many times as fast"}, \
    {.name = "radius", .within = "traveller", .key = "radius", .value = "DISTANCE", .type = WF_VALUE_NUMBER, \
     .most = 1e3, .help = "keep this far from walls, and out of narrower gaps"}, \
    {.name = "attr", .within = "traveller", .key = "attrs", .value = "NAME[=NUMBER]", .type = WF_VALUE_ATTRIBUTE, \
     .least = -1e308, .most = 1e308, .repeats = true, .help = "set an attribute for conditions (default: to 1)"}, \
    WF_OPTION_AVOID("avoid", "kinds", "KIND", "take no link of this kind"), \
    WF_OPTION_AVOID("avoid-link", "links", "LINK", "do not take this link"), \
    WF_OPTION_AVOID("avoid-zone", "zones", "ZONE", "keep out of this zone"), \
    WF_OPTION_AVOID("avoid-region", "regions", "REGION", "keep out of this region"), \
    {.name = "only", .within = "traveller", .key = "only_kinds", .value = "KIND", .repeats = true, \
     .help = "take links of no other kind"}, \
    {.name = "penalty", .within = "traveller", .key = "penalties", .value = "KIND=SECONDS", .type = WF_VALUE_PAIR, \
     .most = 1e6, .repeats = true, .help = "count each link of this kind as that much slower"}, \
    {.name = "speed-in", .within = "traveller", .key = "speeds", .value = "ZONE=FACTOR", .type = WF_VALUE_PAIR, \
     .least = 1e-3, .most = 1e3, .repeats = true, .help = "in place of --speed, in one zone"}, \
    {.name = "terrain", .within = "traveller", .key = "terrains", .value = "NAME=WEIGHT|impassable", \
     .type = WF_VALUE_WEIGHT, .least = 1e-3, .most = 1e6, .repeats = true, \
     .help = "in place of the world's weight for this terrain"}

/* clang-format on */

#endif
