/* Wayfare: exact routes across a whole game world. This header is the library's entire public surface.
 *
 * Threads: a wf_world never changes, so any number of threads may share one. A wf_planner belongs to
 * one thread at a time.
 * Libraries: libwayfare has all of this. libwayfare-core touches no file, so it lacks wf_build, wf_world_open,
 * wf_backup, wf_detach and wf_live_*; its worlds come from a wf_builder. On Windows, define WF_DLL to use it as a DLL.
 * Text: every string is UTF-8 and ends in NUL.
 * Growth: a struct that begins with `size` may gain fields at its end, so start from its WF_*_INIT.
 * So may the structs that the library lends out by pointer; never make or copy one yourself. Enums may gain values. */
#ifndef WAYFARE_H
#define WAYFARE_H
/* clang-format off */

#include <float.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(WF_BUILDING_DLL)
#define WF_API __declspec(dllexport)
#elif defined(_WIN32) && defined(WF_DLL)
#define WF_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define WF_API __attribute__((visibility("default")))
#else
#define WF_API
#endif

#define WF_VERSION "0.1.0"

/* The version of the library that is linked, which may be later than WF_VERSION. */
WF_API const char *wf_version(void);

/* ---- Errors ---- */

typedef enum wf_status {
    WF_OK = 0,
    WF_BAD_REQUEST = 1,  /* an argument makes no sense */
    WF_UNKNOWN_NAME = 2, /* the world has nothing of that name */
    WF_OFF_MAP = 3,      /* no floor within the snap distance */
    WF_NO_ROUTE = 4,     /* proven: there is no way */
    WF_TOO_LARGE = 5,    /* past a stated limit */
    WF_BAD_SOURCE = 6,   /* a table or map has errors */
    WF_BAD_WORLD = 7,    /* not a world file that this version can read */
    WF_IO_ERROR = 8,
    WF_NO_MEMORY = 9,
    WF_INTERNAL = 10,
    WF_CONFLICT = 11,    /* it clashes with the world as it now stands, or with another user of the file */
    WF_DEADLINE = 12,    /* the planner was interrupted, or a server gave up at the request's deadline */
    /* Only from a client; see wayfare_client.h. */
    WF_FORBIDDEN = 13,     /* that address does not take the operation */
    WF_BUSY = 14,          /* the servers are full or stopping, and have done nothing */
    WF_TIMEOUT = 15,       /* it was sent, but no reply came in time */
    WF_NO_CONNECTION = 16, /* no server could be reached, or the one that had it was lost */
    WF_BAD_REPLY = 17,     /* what came back is not what the protocol promises */
    WF_IN_DOUBT = 18       /* the edit may have been made; send it again with the same id */
} wf_status;

/* The status in lower case without its prefix, such as "no_route". */
WF_API const char *wf_status_name(wf_status status);

/* Why a call failed, in a sentence for a person. Wherever one is taken, NULL will do. */
typedef struct wf_error {
    char message[1024];
} wf_error;

/* ---- Building and opening worlds ---- */

typedef enum wf_severity { WF_NOTE = 0, WF_WARNING = 1, WF_ERROR = 2 } wf_severity;

/* A finding about the input. Lent for the length of one callback. */
typedef struct wf_diagnostic {
    wf_severity severity;
    const char *file;   /* "" when it concerns no one file */
    uint32_t line;      /* from 1; 0 for the whole file */
    uint32_t column;    /* from 1: a table's field, or a text map's character; 0 for the whole line */
    const char *header; /* that table column's name, or "" */
    const char *message;
} wf_diagnostic;

/* Callbacks may come from any thread, but never two at once. */
typedef void wf_diagnostic_fn(void *context, const wf_diagnostic *diagnostic);
typedef void wf_progress_fn(void *context, const char *stage, uint64_t done, uint64_t total);

typedef struct wf_build_options {
    size_t size;
    wf_diagnostic_fn *on_diagnostic;
    wf_progress_fn *on_progress;
    void *context;
    uint32_t threads; /* 0: every core */
    bool lenient;     /* leave bad rows out, with a warning each */
    const char *encoding; /* of text tables that are not Unicode, such as "gb18030"; NULL: told from their bytes */
} wf_build_options;
#define WF_BUILD_OPTIONS_INIT {sizeof(wf_build_options), NULL, NULL, NULL, 0, false, NULL}

/* Compiles a folder of tables and maps into a world file, which is replaced whole or not at all. */
WF_API wf_status wf_build(const char *source_folder, const char *world_file, const wf_build_options *options,
                          wf_error *error);

typedef struct wf_world wf_world;

typedef struct wf_open_options {
    size_t size;
    wf_diagnostic_fn *on_diagnostic; /* told when a stale or damaged index has to be rebuilt */
    wf_progress_fn *on_progress;
    void *context;
    uint32_t threads; /* 0: every core */
    bool brief;       /* for a few questions only: wf_world_open saves the seconds of indexing the blocks */
} wf_open_options;
#define WF_OPEN_OPTIONS_INIT {sizeof(wf_open_options), NULL, NULL, NULL, 0, false}

/* Loads a whole world into memory, with the edits that are in force. */
WF_API wf_status wf_world_open(const char *world_file, const wf_open_options *options, wf_world **world,
                               wf_error *error);

/* The world lasts until its planners have let go of it too. NULL is ignored. */
WF_API void wf_world_close(wf_world *world);

/* ---- What a world holds ---- */

/* In the coordinates of the zone's own file. On a flat zone z is 0. */
typedef struct wf_point {
    double x, y, z;
} wf_point;

/* With `axes` 2 or 3, `name` is a zone and `at` a point in it. With `axes` 0, `name` is a place. */
typedef struct wf_position {
    const char *name;
    uint32_t axes;
    wf_point at;
} wf_position;

typedef struct wf_world_info {
    size_t size;
    const char *hash; /* of the source, in hexadecimal, or "" from a wf_builder; lives as long as the world */
    uint64_t revision;
    uint32_t zones, links, places; /* a both-ways link counts once */
} wf_world_info;
#define WF_WORLD_INFO_INIT {sizeof(wf_world_info), NULL, 0, 0, 0, 0}

WF_API void wf_world_get_info(const wf_world *world, wf_world_info *info);

typedef struct wf_zone_info {
    size_t size;
    const char *name, *kind; /* kind is "grid", "navmesh" or "graph"; both live as long as the world */
    wf_point min, max;       /* a box round the whole map */
    uint32_t axes;           /* how many coordinates its points have: 2 or 3 */
    uint32_t up;             /* which of x, y and z (0, 1, 2) is height; the other two are the ground axes */
    double cell_size;        /* 0 unless it is a grid */
    double speed;
    double baked_radius;     /* 0 unless it is a navmesh */
} wf_zone_info;
#define WF_ZONE_INFO_INIT {sizeof(wf_zone_info), NULL, NULL, {0, 0, 0}, {0, 0, 0}, 0, 0, 0, 0, 0}

WF_API wf_status wf_zone_get_info(const wf_world *world, const char *zone, wf_zone_info *info, wf_error *error);

/* Given one convex piece of floor. Returns false to stop. */
typedef bool wf_floor_fn(void *context, const wf_point *corners, size_t count);

/* Visits a zone's floor, for drawing. `rect` is both minima, then both maxima, in ground axes; NULL is the
 * whole zone. Pieces may reach past it. */
WF_API wf_status wf_zone_visit_floor(const wf_world *world, const char *zone, const double *rect, wf_floor_fn *visit,
                                     void *context, wf_error *error);

typedef struct wf_row_value {
    const char *column; /* as the source names it */
    const char *text;   /* NULL for a number or a switch */
    double number;
    bool is_switch;     /* `number` is 1 for yes and 0 for no */
} wf_row_value;

/* Lent for the length of one callback. */
typedef struct wf_row {
    size_t value_count;
    const char *file; /* the source's file that gave it; "" if an edit did */
    uint32_t line;    /* from 1; 0 if it is not known */
} wf_row;

/* The row's cells that are not empty; NULL past the last. */
WF_API const wf_row_value *wf_row_get(const wf_row *row, size_t index);

/* Returns false to stop. */
typedef bool wf_row_fn(void *context, const wf_row *row);

/* Visits a table as the world now stands: "zones", "links", "places", "regions", "waypoints", "roads", "terrains" or
 * "travellers". */
WF_API wf_status wf_world_visit_rows(const wf_world *world, const char *table, wf_row_fn *visit, void *context,
                                     wf_error *error);

/* Something that is probably a mistake in a world. Lent for the length of one callback. */
typedef struct wf_flaw {
    wf_severity severity;
    const char *code;         /* a word from the list in the manual, such as "trap" */
    const char *message;      /* for a person */
    const char *table, *name; /* the row that it concerns */
    const char *file;         /* with `line`, as in wf_row */
    uint32_t line;
    wf_position position;     /* where to look; its name is NULL if there is no such point */
} wf_flaw;

/* Returns false to stop. */
typedef bool wf_flaw_fn(void *context, const wf_flaw *flaw);

/* Visits the flaws, in the order of their files and lines. */
WF_API wf_status wf_world_check(const wf_world *world, wf_flaw_fn *visit, void *context, wf_error *error);

/* ---- Questions ---- */

/* One thread's working memory for questions about one world. */
typedef struct wf_planner wf_planner;

WF_API wf_status wf_planner_create(const wf_world *world, wf_planner **planner, wf_error *error);
WF_API void wf_planner_destroy(wf_planner *planner);

/* Turns the planner to another world, such as a later snapshot, which ends the life of its last answer. With NULL it
 * only lets go of the one it had. */
WF_API wf_status wf_planner_set_world(wf_planner *planner, const wf_world *world, wf_error *error);

/* Returns true to end the question in hand, which fails with WF_DEADLINE. It must not use the planner. */
typedef bool wf_interrupt_fn(void *context);

/* From now on a long question calls `interrupt`, on its own thread, a few times a millisecond. NULL for never. */
WF_API void wf_planner_set_interrupt(wf_planner *planner, wf_interrupt_fn *interrupt, void *context);

/* From now on a search that grows past about this many bytes fails with WF_TOO_LARGE. 0 for no limit but its own. */
WF_API void wf_planner_limit_memory(wf_planner *planner, size_t bytes);

typedef enum wf_leg_type { WF_LEG_WALK = 0, WF_LEG_LINK = 1 } wf_leg_type;

typedef struct wf_leg {
    wf_leg_type type;
    double cost;          /* seconds, and a link's penalty */
    wf_position from, to; /* always a zone and a point */
    /* Walks only: */
    double length;
    const wf_point *points;
    size_t point_count;
    /* Links only: */
    const char *name, *kind, *data;
    int64_t price;
    const char *entrance; /* a hub ride's entrance row, whose exit row is `name`; otherwise "" */
    bool on_road;         /* a walk from waypoint to waypoint */
    const wf_point *searched; /* with `show_search`: the cells that were expanded for this walk, in order */
    size_t searched_count;
    /* With `timed`: */
    double time;         /* `cost` without a link's penalty */
    const double *times; /* a walk's seconds at each of its points, from 0 to `time`; the pace between two is even */
} wf_leg;

/* An answer. The planner owns it, and its legs, until its next question. */
typedef struct wf_trip {
    double cost; /* what was minimised, in seconds */
    double time; /* seconds of travel */
    int64_t price;
    uint64_t revision;
    size_t leg_count;
    bool reached;             /* false for a partial route that ends short of its goal */
    size_t alternative_count; /* further routes; see wf_trip_alternative */
    size_t target;            /* wf_nearest: which of the `targets` it leads to */
    const char *target_name;  /* wf_nearest: that place's name; otherwise "" */
    bool optimal;             /* it is proven that no route is cheaper */
    uint64_t expanded;        /* nodes that a named algorithm expanded; 0 for WF_ALGORITHM_AUTO and _EXACT */
} wf_trip;

/* NULL past the last leg. */
WF_API const wf_leg *wf_trip_leg(const wf_trip *trip, size_t index);

/* The next best routes, cheapest first; NULL past the last. */
WF_API const wf_trip *wf_trip_alternative(const wf_trip *trip, size_t index);

typedef enum wf_path_shape {
    WF_PATH_TURNS = 0, /* a point wherever the direction changes */
    WF_PATH_CELLS = 1, /* every cell of a grid; every crossing of a polygon's side on a navmesh */
    WF_PATH_ENDS = 2,  /* only each walk's first and last point */
    WF_PATH_SMOOTH = 3 /* straight lines at any angle; on a navmesh, the same as WF_PATH_TURNS */
} wf_path_shape;

typedef enum wf_algorithm {
    WF_ALGORITHM_AUTO = 0, /* optimal on grids, near-optimal on navmeshes */
    WF_ALGORITHM_EXACT = 1, /* optimal everywhere */
    /* These make each walk on a grid. The links are chosen as by WF_ALGORITHM_AUTO. */
    WF_ALGORITHM_DFS = 2,
    WF_ALGORITHM_BFS = 3,
    WF_ALGORITHM_DIJKSTRA = 4,
    WF_ALGORITHM_GREEDY = 5,
    WF_ALGORITHM_ASTAR = 6,
    WF_ALGORITHM_BSTAR = 7, /* head for the goal; at an obstacle, split and follow its edge both ways */
    WF_ALGORITHM_JPS = 8,
    WF_ALGORITHM_QUICK = 9  /* the cheapest of several searches that finds a way */
} wf_algorithm;

#define WF_UNSET (-1.0) /* as a number that cannot be negative: not given */

/* In these lists `items` is NULL where the list is not given, which is not the same as an empty one. */
typedef struct wf_name_list {
    const char *const *items;
    size_t count;
} wf_name_list;

typedef struct wf_named_value {
    const char *name;
    double value;
} wf_named_value;

typedef struct wf_value_list {
    const wf_named_value *items;
    size_t count;
} wf_value_list;

/* A traveller's own teleport, cast from anywhere. */
typedef struct wf_cast {
    size_t size;
    const char *name;
    const char *kind; /* NULL for "cast" */
    wf_position to;
    double cost;
    int64_t price;
} wf_cast;
#define WF_CAST_INIT {sizeof(wf_cast), NULL, NULL, {NULL, 0, {0, 0, 0}}, 0, 0}

typedef struct wf_cast_list {
    const wf_cast *items;
    size_t count;
} wf_cast_list;

/* Who is asking. What is given here replaces what `base` says, but value lists merge with the base's name by name.
 * Nothing is kept after the call. */
typedef struct wf_traveller {
    size_t size;
    double radius;           /* kept clear of walls */
    double speed;            /* multiplies walking speed */
    double budget;           /* caps the whole trip's price */
    const char *base;        /* a traveller stored in the world */
    wf_value_list attrs;     /* for conditions; a missing one is 0 */
    wf_value_list penalties; /* seconds for each leg of a kind of link */
    wf_value_list speeds;    /* replace `speed`, by zone */
    wf_name_list avoid_kinds, avoid_links, avoid_zones, avoid_regions;
    wf_name_list only_kinds;
    wf_cast_list casts;
    wf_value_list terrains;  /* weights in place of the world's, by terrain; INFINITY is impassable */
} wf_traveller;
#define WF_TRAVELLER_INIT {sizeof(wf_traveller), WF_UNSET, WF_UNSET, WF_UNSET, NULL, \
    {NULL, 0}, {NULL, 0}, {NULL, 0}, {NULL, 0}, {NULL, 0}, {NULL, 0}, {NULL, 0}, {NULL, 0}, {NULL, 0}, {NULL, 0}}

/* Everything within `radius` of a rectangle: a circle where `min` is `max`, a box where `radius` is 0. With `corners`,
 * a convex polygon takes the rectangle's place. */
typedef struct wf_outline {
    size_t size;
    const char *zone;      /* NULL for the zone of the start */
    double min[2], max[2]; /* in ground axes, bounds included */
    double radius;
    double low, high;      /* the heights that it spans */
    const double *corners; /* a pair of ground coordinates each, in order round it */
    size_t corner_count;
} wf_outline;
#define WF_OUTLINE_INIT {sizeof(wf_outline), NULL, {0, 0}, {0, 0}, 0, -DBL_MAX, DBL_MAX, NULL, 0}

#define WF_ZONE_SNAP (-1.0) /* as `snap`: the zone's own distance */

typedef struct wf_route_options {
    size_t size;
    double snap; /* how far off the floor the ends may be */
    wf_path_shape path;
    wf_algorithm algorithm;
    const wf_traveller *traveller; /* may be NULL */
    double max_cost;               /* a dearer route counts as none */
    double within;                 /* the route may end on any floor this near the goal, along the ground axes */
    bool partial;                  /* if there is no route, go to the nearest point of the goal's zone that has one */
    uint32_t alternatives;         /* up to this many further routes, each with other links than the rest */
    const wf_position *via;        /* stops to make, in order */
    size_t via_count;
    const wf_outline *obstacles;  /* to go round this once */
    size_t obstacle_count;
    bool show_search;              /* a named algorithm fills in each walk's `searched` */
    /* These are for wf_route and its explanations. */
    int64_t spent;                 /* comes off the traveller's budget */
    wf_name_list refused;          /* links to avoid besides the traveller's own; unknown ones are passed over */
    bool timed;                    /* fill in each leg's `time` and `times` */
} wf_route_options;
#define WF_ROUTE_OPTIONS_INIT {sizeof(wf_route_options), WF_ZONE_SNAP, WF_PATH_TURNS, WF_ALGORITHM_AUTO, NULL, \
    WF_UNSET, 0, false, 0, NULL, 0, NULL, 0, false, 0, {NULL, 0}, false}

/* The cheapest route. `options` may be NULL, here and everywhere. */
WF_API wf_status wf_route(wf_planner *planner, const wf_position *from, const wf_position *to,
                          const wf_route_options *options, const wf_trip **trip, wf_error *error);

typedef enum wf_chain_measure { WF_BY_HOPS = 0, WF_BY_COST = 1, WF_BY_PRICE = 2 } wf_chain_measure;

typedef struct wf_chain_options {
    size_t size;
    wf_chain_measure by; /* ties go to the lower cost */
    const wf_traveller *traveller;
} wf_chain_options;
#define WF_CHAIN_OPTIONS_INIT {sizeof(wf_chain_options), WF_BY_HOPS, NULL}

/* The links to take, each within walking reach of the one before. An end with `axes` 0 names a whole zone,
 * or else a place. The legs are links only, but `cost` and `time` include the walks between them. */
WF_API wf_status wf_chain(wf_planner *planner, const wf_position *from, const wf_position *to,
                          const wf_chain_options *options, const wf_trip **trip, wf_error *error);

/* ---- A search in steps ---- */

/* A search for a walk in one grid zone, which takes no link or road. It belongs to one thread at a time, and keeps its
 * memory from one search to the next. */
typedef struct wf_search wf_search;

WF_API wf_status wf_search_create(wf_search **search, wf_error *error);
WF_API void wf_search_destroy(wf_search *search);

/* Begins anew. This is a question to the planner, which is free again afterwards; the search needs only the world.
 * It refuses `max_cost`, `within`, `partial`, `alternatives` and `via`. WF_ALGORITHM_AUTO and _EXACT mean A*. */
WF_API wf_status wf_search_begin(wf_search *search, wf_planner *planner, const wf_position *from, const wf_position *to,
                                 const wf_route_options *options, wf_error *error);

/* Expands at most `steps` more nodes. WF_NO_ROUTE once it is proven that there is no walk, which finishes it too. */
WF_API wf_status wf_search_step(wf_search *search, uint64_t steps, bool *finished, wf_error *error);

/* The walk that was found or, with `reached` false, the one that has come nearest to the goal. The search owns it
 * until its next call. */
WF_API wf_status wf_search_get_trip(wf_search *search, const wf_trip **trip, wf_error *error);

/* ---- Many goals ----
 * Of `options` these refuse `within`, `partial`, `alternatives` and `via`. */

/* The route to whichever is cheapest to reach: of the places with this tag or, where `tag` is NULL, of `targets`. */
WF_API wf_status wf_nearest(wf_planner *planner, const wf_position *from, const char *tag, const wf_position *targets,
                            size_t target_count, const wf_route_options *options, const wf_trip **trip,
                            wf_error *error);

/* Fills in a row of `to_count` costs for each `from`. INFINITY stands for no route. */
WF_API wf_status wf_matrix(wf_planner *planner, const wf_position *from, size_t from_count, const wf_position *to,
                           size_t to_count, const wf_route_options *options, double *costs, wf_error *error);

typedef enum wf_reached_type { WF_REACHED_ZONE = 0, WF_REACHED_PLACE = 1 } wf_reached_type;

/* Returns false to stop. The name lives as long as the world. */
typedef bool wf_reached_fn(void *context, wf_reached_type type, const char *name, double cost);

/* Visits every zone that can be entered within `max_cost`, cheapest first, and then every such place. */
WF_API wf_status wf_reach(wf_planner *planner, const wf_position *from, const wf_route_options *options,
                          wf_reached_fn *visit, void *context, wf_error *error);

/* ---- Explanations ---- */

typedef struct wf_reason {
    const char *cause;     /* a word from the list in the manual, such as "requires", "budget" or "one_way" */
    const char *message;   /* for a person, such as "ferry-1 needs level >= 40" */
    const char *link, *region, *zone, *kind; /* what it concerns; "" where that does not apply */
    const char *condition; /* the one that is not met, or "" */
    double amount;         /* how much more money or cost it takes, or how much less radius; else 0 */
    const char *block;     /* the standing block that is in the way, or "" */
} wf_reason;

/* The planner owns it, and its reasons, until its next question. */
typedef struct wf_explanation {
    size_t reason_count;
} wf_explanation;

/* NULL past the last reason. */
WF_API const wf_reason *wf_explanation_reason(const wf_explanation *explanation, size_t index);

/* Why wf_route finds no route: granting every reason would open one. There are none if it does find one.
 * `partial` and `alternatives` make no difference. */
WF_API wf_status wf_explain(wf_planner *planner, const wf_position *from, const wf_position *to,
                            const wf_route_options *options, const wf_explanation **explanation, wf_error *error);

/* Why the best route does not use this link. */
WF_API wf_status wf_why_not(wf_planner *planner, const wf_position *from, const wf_position *to, const char *link,
                            const wf_route_options *options, const wf_explanation **explanation, wf_error *error);

/* ---- The floor of one zone ---- */

/* These take no link. On a grid they work with any point of a floor cell, not only its centre. They leave the
 * planner's last trip as it is, and the names that they give live as long as the world. */

typedef struct wf_surface_options {
    size_t size;
    double snap; /* how far off the floor the position, or the start, may be */
} wf_surface_options;
#define WF_SURFACE_OPTIONS_INIT {sizeof(wf_surface_options), WF_ZONE_SNAP}

#define WF_NO_TERRAIN (-1) /* as `terrain_id`: the zone has no terrains */

typedef struct wf_floor_point {
    size_t size;
    wf_position position;
    double distance; /* in a straight line from the position asked about, or from the start */
    double height;   /* 0 on a flat zone */
    int64_t terrain_id;
    const char *terrain_name; /* "" if the world gives that id none */
    double terrain_weight;
} wf_floor_point;
#define WF_FLOOR_POINT_INIT {sizeof(wf_floor_point), {NULL, 0, {0, 0, 0}}, 0, 0, 0, NULL, 0}

/* The nearest floor, or WF_OFF_MAP. */
WF_API wf_status wf_locate(wf_planner *planner, const wf_position *position, const wf_surface_options *options,
                           wf_floor_point *point, wf_error *error);

/* A point that can be walked to from `from` without going more than `within` from it, along the ground axes. Seeds
 * spread evenly over that floor, and each gives the same point on every machine. */
WF_API wf_status wf_random_point(wf_planner *planner, const wf_position *from, double within, uint64_t seed,
                                 const wf_surface_options *options, wf_floor_point *point, wf_error *error);

/* Where a move ended: always on the floor, so the next can begin there. */
typedef struct wf_stop {
    size_t size;
    wf_position position;
    double distance; /* in a straight line from the start */
    wf_point normal; /* of the last wall met: level, of length 1, pointing back at the floor. Else 0 */
    bool blocked;    /* a wall was met */
    bool reached;    /* none was, and the target is on the storey that the move ended on */
} wf_stop;
#define WF_STOP_INIT {sizeof(wf_stop), {NULL, 0, {0, 0, 0}}, 0, {0, 0, 0}, false, false}

/* Walks straight towards `to`, which is in the same zone but may be off the floor, up to the first wall. */
WF_API wf_status wf_raycast(wf_planner *planner, const wf_position *from, const wf_position *to,
                            const wf_surface_options *options, wf_stop *stop, wf_error *error);

/* The same, but goes on along walls while that brings it nearer, and no farther in all than the straight distance. */
WF_API wf_status wf_slide(wf_planner *planner, const wf_position *from, const wf_position *to,
                          const wf_surface_options *options, wf_stop *stop, wf_error *error);

/* ---- Exporting a floor ----
 * Both leave out standing blocks, and the doors, regions and terrains that are shut to the traveller, who may be NULL. */

typedef struct wf_storey {
    size_t size;
    double cell_size;
    double low, high; /* of the floors between these heights, the highest is taken */
} wf_storey;
#define WF_STOREY_INIT {sizeof(wf_storey), 0.5, -DBL_MAX, DBL_MAX}

/* A wall is between two cells that can both be stood on: this one, and the next along that ground axis. */
enum { WF_RASTER_FLOOR = 1, WF_RASTER_WALL_X = 2, WF_RASTER_WALL_Y = 4 };

/* Lent for the length of one callback. */
typedef struct wf_raster_row {
    uint32_t number, width, height;
    const uint8_t *cells; /* WF_RASTER_* bits */
    double origin[2];     /* the centre of column 0, row 0, in ground axes */
    double cell_size;
    double diagonal;      /* a diagonal step's length in cells; 0 where there are none */
    uint64_t stacked;     /* how many cells so far have another floor of the storey under theirs */
} wf_raster_row;

/* Each returns false to stop. A facet is convex, and turns from the first ground axis towards the second. */
typedef bool wf_raster_fn(void *context, const wf_raster_row *row);
typedef bool wf_facet_fn(void *context, const wf_point *corners, size_t count, uint32_t terrain_id);

/* Visits, row by row, the cells where the traveller can stand. `storey` is for navmeshes alone, and may be NULL. */
WF_API wf_status wf_export_cells(wf_planner *planner, const char *zone, const wf_traveller *traveller,
                                 const wf_storey *storey, wf_raster_fn *visit, void *context, wf_error *error);

/* Visits a navmesh's floor at its true heights. Walls stay where they are, whatever the traveller's radius. */
WF_API wf_status wf_export_facets(wf_planner *planner, const char *zone, const wf_traveller *traveller,
                                  wf_facet_fn *visit, void *context, wf_error *error);

/* ---- Worlds from memory ---- */

/* Gathers the rows of a world's tables, by the same rules and with the same defaults. Add a zone or waypoint before
 * whatever names it. Everything is copied. A row that breaks a rule gives WF_BAD_SOURCE or WF_TOO_LARGE, and is not
 * added. A text that is NULL has its default, and a position is always a zone and a point. */
typedef struct wf_builder wf_builder;

WF_API wf_status wf_builder_create(wf_builder **builder, wf_error *error);
WF_API void wf_builder_destroy(wf_builder *builder);

#define WF_WALL_PLUS_X 1 /* a thin wall between a cell and the next in its row */
#define WF_WALL_PLUS_Y 2 /* and between it and the one in the next row */

/* Each array has cell (x, y) at y * width + x. All but `floor` may be NULL. */
typedef struct wf_grid_spec {
    size_t size;
    const char *name;
    double speed, snap;
    uint32_t width, height;
    const uint8_t *floor;    /* 0 is blocked */
    const uint8_t *walls;    /* WF_WALL_* bits */
    const uint8_t *terrain;  /* ids */
    const uint16_t *heights; /* in units of `height_scale` */
    double origin[2];        /* the centre of cell (0, 0) */
    double cell_size;
    double diagonal;         /* 0 for no diagonal steps */
    double height_scale;
    double step_up, step_down; /* INFINITY for any */
} wf_grid_spec;
#define WF_GRID_SPEC_INIT {sizeof(wf_grid_spec), NULL, 1, WF_UNSET, 0, 0, NULL, NULL, NULL, NULL, {0, 0}, 1, WF_UNSET, \
    1, WF_UNSET, WF_UNSET}

WF_API wf_status wf_builder_add_grid(wf_builder *builder, const wf_grid_spec *grid, wf_error *error);

/* It is welded and mended as a file's is. */
typedef struct wf_navmesh_spec {
    size_t size;
    const char *name;
    double speed, snap;
    const wf_point *vertices;
    size_t vertex_count;
    const uint32_t *corners;       /* each polygon's vertices in turn, counted from 0 */
    size_t corner_count;
    const uint32_t *polygon_sizes; /* how many corners each has; NULL if all are triangles */
    const uint8_t *terrain;        /* each polygon's id; NULL for all 0 */
    size_t polygon_count;
    uint32_t up;                   /* as in wf_zone_info */
    double baked_radius;
} wf_navmesh_spec;
#define WF_NAVMESH_SPEC_INIT {sizeof(wf_navmesh_spec), NULL, 1, WF_UNSET, NULL, 0, NULL, 0, NULL, NULL, 0, 1, 0}

WF_API wf_status wf_builder_add_navmesh(wf_builder *builder, const wf_navmesh_spec *navmesh, wf_error *error);

/* A zone whose only floor is its waypoints. */
typedef struct wf_graph_spec {
    size_t size;
    const char *name;
    double speed, snap;
} wf_graph_spec;
#define WF_GRAPH_SPEC_INIT {sizeof(wf_graph_spec), NULL, 1, WF_UNSET}

WF_API wf_status wf_builder_add_graph(wf_builder *builder, const wf_graph_spec *graph, wf_error *error);

typedef struct wf_waypoint_spec {
    size_t size;
    const char *name;
    wf_position position;
} wf_waypoint_spec;
#define WF_WAYPOINT_SPEC_INIT {sizeof(wf_waypoint_spec), NULL, {NULL, 0, {0, 0, 0}}}

WF_API wf_status wf_builder_add_waypoint(wf_builder *builder, const wf_waypoint_spec *waypoint, wf_error *error);

typedef struct wf_road_spec {
    size_t size;
    const char *from, *to; /* waypoints */
    bool both_ways;
    double speed, cost;
} wf_road_spec;
#define WF_ROAD_SPEC_INIT {sizeof(wf_road_spec), NULL, NULL, false, WF_UNSET, WF_UNSET}

WF_API wf_status wf_builder_add_road(wf_builder *builder, const wf_road_spec *road, wf_error *error);

typedef struct wf_link_spec {
    size_t size;
    const char *name;
    wf_position from, to; /* an end with no name is missing */
    const char *kind, *data, *condition, *hub, *not_in;
    double cost, trigger;
    int64_t price;
    bool both_ways;
    bool has_trigger_box;
    double trigger_box[4]; /* trigger_min_x, trigger_min_y, trigger_max_x and trigger_max_y */
} wf_link_spec;
#define WF_LINK_SPEC_INIT {sizeof(wf_link_spec), NULL, {NULL, 0, {0, 0, 0}}, {NULL, 0, {0, 0, 0}}, NULL, NULL, NULL, \
    NULL, NULL, 0, WF_UNSET, 0, false, false, {0, 0, 0, 0}}

WF_API wf_status wf_builder_add_link(wf_builder *builder, const wf_link_spec *link, wf_error *error);

typedef struct wf_place_spec {
    size_t size;
    const char *name;
    wf_position position;
    const char *tags; /* split by ';' */
} wf_place_spec;
#define WF_PLACE_SPEC_INIT {sizeof(wf_place_spec), NULL, {NULL, 0, {0, 0, 0}}, NULL}

WF_API wf_status wf_builder_add_place(wf_builder *builder, const wf_place_spec *place, wf_error *error);

/* Boxes of one name add up. */
typedef struct wf_region_spec {
    size_t size;
    const char *name, *zone, *condition;
    wf_point min, max; /* included; -DBL_MAX and DBL_MAX leave a side open */
} wf_region_spec;
#define WF_REGION_SPEC_INIT {sizeof(wf_region_spec), NULL, NULL, NULL, {-DBL_MAX, -DBL_MAX, -DBL_MAX}, \
    {DBL_MAX, DBL_MAX, DBL_MAX}}

WF_API wf_status wf_builder_add_region(wf_builder *builder, const wf_region_spec *region, wf_error *error);

typedef struct wf_terrain_spec {
    size_t size;
    const char *name;
    uint32_t id; /* from 0 to 255 */
    double weight;
} wf_terrain_spec;
#define WF_TERRAIN_SPEC_INIT {sizeof(wf_terrain_spec), NULL, 0, 1}

WF_API wf_status wf_builder_add_terrain(wf_builder *builder, const wf_terrain_spec *terrain, wf_error *error);

/* Checks the rows against each other and the floor, and makes the world. Give it back with wf_world_close. The builder
 * is left empty, whether or not that succeeds. */
WF_API wf_status wf_builder_finish(wf_builder *builder, const wf_open_options *options, wf_world **world,
                                   wf_error *error);

/* ---- A living world ---- */

typedef enum wf_change_type {
    WF_BLOCK = 0,
    WF_UNBLOCK = 1,
    WF_CLEAR = 2,       /* opens a grid's blocked cells */
    WF_SET_TERRAIN = 3,
    WF_RESTORE = 4,     /* takes back a WF_CLEAR or a WF_SET_TERRAIN */
    WF_CLOSE_LINK = 5,
    WF_OPEN_LINK = 6,
    WF_ADD_LINK = 7,    /* with only a name, puts back one that was removed from the built world */
    WF_REMOVE_LINK = 8,
    WF_ADD_INSTANCE = 9,
    WF_REMOVE_INSTANCE = 10
} wf_change_type;

typedef struct wf_change {
    size_t size;
    wf_change_type type;
    const char *name;          /* of the block, link or instance that it makes or concerns */
    double lifetime;           /* seconds until it is taken back; 0 for never */
    const wf_outline *outline; /* WF_BLOCK, WF_CLEAR and WF_SET_TERRAIN */
    const char *terrain;       /* WF_SET_TERRAIN */
    wf_name_list zones;        /* WF_ADD_INSTANCE: its templates */
    /* WF_ADD_LINK, as in links.csv. An end with no name is missing, and a text that is NULL has its default. */
    wf_position from, to;
    const char *kind, *data, *condition, *hub, *not_in;
    double cost, trigger;
    int64_t price;
    bool both_ways;
    bool has_trigger_box;
    double trigger_box[4]; /* trigger_min_x, trigger_min_y, trigger_max_x and trigger_max_y */
} wf_change;
#define WF_CHANGE_INIT {sizeof(wf_change), WF_BLOCK, NULL, 0, NULL, NULL, {NULL, 0}, {NULL, 0, {0, 0, 0}}, \
    {NULL, 0, {0, 0, 0}}, NULL, NULL, NULL, NULL, NULL, 0, WF_UNSET, 0, false, false, {0, 0, 0, 0}}

/* A world file that takes edits. Any thread may use it. */
typedef struct wf_live wf_live;

/* WF_CONFLICT if another wf_live, in any process, has the file. `on_diagnostic` is called until wf_live_close. */
WF_API wf_status wf_live_open(const char *world_file, const wf_open_options *options, wf_live **live, wf_error *error);
WF_API void wf_live_close(wf_live *live);

/* The world as it now stands, which stays so. Give it back with wf_world_close. It never waits for an edit. */
WF_API wf_world *wf_live_snapshot(wf_live *live);

/* Waits up to this long for the revision to be reached, and says whether it was. */
WF_API bool wf_live_await(wf_live *live, uint64_t revision, double seconds);

/* The work in the background that gives edited zones their indexes back. Routes are right meanwhile, but slower. */
typedef struct wf_repair_info {
    size_t size;
    uint64_t count; /* repairs that have ended, well or not */
    double seconds; /* that they took */
    bool pending, running;
} wf_repair_info;
#define WF_REPAIR_INFO_INIT {sizeof(wf_repair_info), 0, 0, false, false}

WF_API void wf_live_get_repair_info(wf_live *live, wf_repair_info *info);

typedef struct wf_edit_options {
    size_t size;
    const char *id; /* an edit whose id is remembered is not made again, and gets the first one's revision */
    bool durable;   /* on disk before the call returns */
} wf_edit_options;
#define WF_EDIT_OPTIONS_INIT {sizeof(wf_edit_options), NULL, true}

/* Makes all of the changes, in order, or none. */
WF_API wf_status wf_live_edit(wf_live *live, const wf_change *changes, size_t count, const wf_edit_options *options,
                              uint64_t *revision, wf_error *error);

/* Lent for the length of one callback. */
typedef struct wf_edit_record {
    const wf_change *change;
    uint64_t revision;
    const char *id;      /* "" for none */
    double expires;      /* when it is taken back, in seconds since 1970; 0 for never */
    const char *problem; /* wf_live_reload: why it no longer applies; otherwise "" */
} wf_edit_record;

/* Returns false to stop. */
typedef bool wf_edit_fn(void *context, const wf_edit_record *record);

/* Visits the changes that are in force, oldest first, with those that take something away for a time. */
WF_API void wf_world_visit_edits(const wf_world *world, wf_edit_fn *visit, void *context);

/* Visits every change made after this revision. WF_CONFLICT if the log no longer goes back so far. */
WF_API wf_status wf_live_visit_log(wf_live *live, uint64_t since, wf_edit_fn *visit, void *context, wf_error *error);

/* Takes up a rebuilt world: `world_file`, or with NULL the same path again. The edits are carried over, and `dropped`
 * is told of those that no longer apply. On failure nothing has changed. */
WF_API wf_status wf_live_reload(wf_live *live, const char *world_file, wf_edit_fn *dropped, void *context,
                                uint64_t *revision, wf_error *error);

/* Copies a world file as it is at one moment, whoever is using it. The copy is replaced whole or not at all. */
WF_API wf_status wf_backup(const char *world_file, const char *copy_file, wf_error *error);

/* Opens one of several copies that follow a log, which the caller keeps. Copies that begin with one fingerprint, and
 * apply the same entries, stay alike. It reads no clock, and changes only by wf_live_apply. After its first entry the
 * file is refused by wf_live_open and wf_build, until wf_detach. */
WF_API wf_status wf_live_open_ordered(const char *world_file, const wf_open_options *options, wf_live **live,
                                      wf_error *error);

/* It ends the lifetimes that are over by its time. Then it is a reload if it has a `world_file`, or else an edit if it
 * has `changes`. */
typedef struct wf_log_entry {
    size_t size;
    uint64_t position; /* 1, 2, 3 and so on */
    double time;       /* by the log's clock, in seconds since 1970 */
    const wf_change *changes;
    size_t change_count;
    const char *id;
    const char *world_hash;
    /* These may differ from copy to copy. */
    const char *world_file; /* which must hold the world with that hash */
    wf_edit_fn *dropped;    /* as for wf_live_reload */
    void *context;
    bool durable;
} wf_log_entry;
#define WF_LOG_ENTRY_INIT {sizeof(wf_log_entry), 0, 0, NULL, 0, NULL, NULL, NULL, NULL, NULL, true}

/* What wf_live_edit or wf_live_reload would have given. It is the same for every copy. */
typedef struct wf_log_outcome {
    size_t size;
    wf_status status;
    uint64_t revision;
    wf_error error;
} wf_log_outcome;
#define WF_LOG_OUTCOME_INIT {sizeof(wf_log_outcome), WF_OK, 0, {{0}}}

/* WF_OK means that the position has moved on, in one step with the entry's effect, even if the outcome is a refusal.
 * A failure is this copy's own, such as a full disk: apply the same entry again. `outcome` may be NULL. */
WF_API wf_status wf_live_apply(wf_live *live, const wf_log_entry *entry, wf_log_outcome *outcome, wf_error *error);

typedef struct wf_log_info {
    size_t size;
    uint64_t position; /* of the last entry applied, or 0 */
    double time;       /* that entry's */
    double next_due;   /* when the log needs an entry, for a lifetime to end; 0 for never */
} wf_log_info;
#define WF_LOG_INFO_INIT {sizeof(wf_log_info), 0, 0, 0}

WF_API void wf_live_get_log_info(wf_live *live, wf_log_info *info);

/* A hash of the world, its revision, the edits in force and those remembered. It reads them all. */
WF_API wf_status wf_live_fingerprint(wf_live *live, uint64_t *fingerprint, wf_error *error);

/* Makes a file that nobody has open forget its place in a log. It keeps its edits, their ids and its revision. */
WF_API wf_status wf_detach(const char *world_file, wf_error *error);

typedef struct wf_recheck_verdict {
    size_t size;
    bool stands;       /* every leg can still be taken, at its cost */
    bool best;         /* and nothing since its revision can have made a cheaper route */
    uint64_t revision; /* that it was checked against */
    size_t leg;        /* unless it stands: the first that does not */
    const char *cause; /* likewise, a word from the list in the manual; else "" */
    const char *name;  /* of the block, link or zone concerned, or ""; it lives until the planner's next question */
} wf_recheck_verdict;
#define WF_RECHECK_VERDICT_INIT {sizeof(wf_recheck_verdict), false, false, 0, 0, NULL, NULL}

/* What wf_recheck needs of a leg: a walk's zone and points, or a link's name. */
typedef struct wf_leg_outline {
    size_t size;
    const char *link, *entrance; /* NULL for a walk */
    const char *zone;
    const wf_point *points;
    size_t point_count;
    uint32_t axes;
    bool on_road;
    double length; /* a walk's, which tells how far one of two points may stray from their line; negative if unknown */
} wf_leg_outline;
#define WF_LEG_OUTLINE_INIT {sizeof(wf_leg_outline), NULL, NULL, NULL, NULL, 0, 2, false, -1}

/* Whether a route that was planned at `revision`, or what is left of it, still stands. It searches nothing. */
WF_API wf_status wf_recheck(wf_planner *planner, const wf_leg_outline *legs, size_t leg_count, uint64_t revision,
                            const wf_traveller *traveller, wf_recheck_verdict *verdict, wf_error *error);

/* ---- Following a trip ---- */

/* Moves one unit along its route, and plans again when it must. It holds no world, planner or clock, and belongs to
 * one thread at a time. */
typedef struct wf_follower wf_follower;

typedef struct wf_follower_options {
    size_t size;
    double tolerance;     /* a unit that is pushed farther than this from its path plans again */
    double retry_seconds; /* the least wait before a plan that failed is tried again */
    bool takes_links;     /* each by itself, once its time has passed */
} wf_follower_options;
#define WF_FOLLOWER_OPTIONS_INIT {sizeof(wf_follower_options), 1, 1, false}

WF_API wf_status wf_follower_create(const wf_position *position, const wf_follower_options *options,
                                    wf_follower **follower, wf_error *error);
WF_API void wf_follower_destroy(wf_follower *follower);

/* Begins a new trip. The lists and names that `options` and its traveller point to are borrowed until the next trip.
 * It refuses `via`, `alternatives`, WF_PATH_ENDS and an obstacle with no zone. */
WF_API wf_status wf_follower_go(wf_follower *follower, const wf_position *to, const wf_route_options *options,
                                wf_error *error);
WF_API void wf_follower_stop(wf_follower *follower);

/* The planner, which any number of followers may share, answers whatever has to be asked on the way. With NULL, use
 * wf_follower_ask. A plan that fails is reported here once, and stays in the follower's info. */
WF_API wf_status wf_follower_advance(wf_follower *follower, wf_planner *planner, double seconds, wf_error *error);

/* Says where the unit really is. */
WF_API wf_status wf_follower_place(wf_follower *follower, const wf_position *position, wf_error *error);

/* Says that the link was taken, or else is to be left out of this trip. WF_CONFLICT unless it is at one. */
WF_API wf_status wf_follower_end_link(wf_follower *follower, bool taken, wf_error *error);

/* Says that the world has reached this revision. A planner's is noticed without being told. */
WF_API void wf_follower_notice(wf_follower *follower, uint64_t revision);

typedef enum wf_follower_state {
    WF_FOLLOWER_STOPPED = 0,    /* by the caller, or it has had no destination */
    WF_FOLLOWER_WAITING = 1,    /* for an answer */
    WF_FOLLOWER_WALKING = 2,
    WF_FOLLOWER_AT_LINK = 3,
    WF_FOLLOWER_ARRIVED = 4,
    WF_FOLLOWER_FELL_SHORT = 5, /* at the end of a partial route */
    WF_FOLLOWER_NO_ROUTE = 6,
    WF_FOLLOWER_FAILED = 7      /* the question is at fault, and is not asked again */
} wf_follower_state;

/* What it points to lasts until the follower is next changed. */
typedef struct wf_follower_info {
    size_t size;
    wf_position position;
    wf_point heading; /* of length 1, and kept when it stops; 0 until it first walks */
    double speed;     /* distance a second */
    double distance_left, time_left; /* links add time, but no distance */
    int64_t spent;      /* on this trip's links */
    const wf_leg *link; /* NULL unless it is at one */
    wf_follower_state state;
    wf_status status;   /* of the last plan */
    bool stopped;       /* it is not waiting, walking or at a link */
} wf_follower_info;
#define WF_FOLLOWER_INFO_INIT {sizeof(wf_follower_info), {NULL, 0, {0, 0, 0}}, {0, 0, 0}, 0, 0, 0, 0, NULL, \
    WF_FOLLOWER_STOPPED, WF_OK, true}

WF_API void wf_follower_get_info(const wf_follower *follower, wf_follower_info *info);

/* The line from the unit to the next link or the end. Returns how many points it has; up to `room` are written. */
WF_API size_t wf_follower_get_corners(const wf_follower *follower, wf_point *corners, size_t room);

typedef enum wf_ask_type { WF_ASK_ROUTE = 0, WF_ASK_RECHECK = 1, WF_ASK_RAYCAST = 2 } wf_ask_type;

/* The arguments of a wf_route, wf_recheck or wf_raycast. Lent until the follower is next changed. */
typedef struct wf_follower_question {
    uint64_t id;
    wf_ask_type type;
    wf_position from, to;
    const wf_route_options *options; /* a recheck needs its traveller */
    const wf_leg_outline *legs;      /* `legs->size` bytes apart, which a later version may make more than sizeof */
    size_t leg_count;
    uint64_t revision;
} wf_follower_question;

/* For a follower with no planner at hand. Each question is given once, and must be answered; NULL if there is none. */
WF_API const wf_follower_question *wf_follower_ask(wf_follower *follower);

/* With WF_OK it has whichever result was asked for. */
typedef struct wf_follower_answer {
    size_t size;
    uint64_t id;
    wf_status status;
    const wf_trip *trip;
    const wf_recheck_verdict *verdict;
    bool reached; /* a raycast's */
} wf_follower_answer;
#define WF_FOLLOWER_ANSWER_INIT {sizeof(wf_follower_answer), 0, WF_OK, NULL, NULL, false}

/* Nothing is kept after the call. An answer that has been overtaken is dropped. */
WF_API wf_status wf_follower_tell(wf_follower *follower, const wf_follower_answer *answer, wf_error *error);

/* ---- Movement checks ---- */

#define WF_ANY_REVISION UINT64_MAX

/* Where a client said it was. */
typedef struct wf_sample {
    size_t size;
    double time; /* in seconds, from any origin */
    wf_position position;
    double speed;      /* replaces the traveller's `speed` from here on */
    const char *via;   /* the link that the game granted to get here, or NULL */
    uint64_t revision; /* of the world as the client knew it: what was shut later is not held against it */
    bool forced;       /* the game put it here, so any floor will do */
} wf_sample;
#define WF_SAMPLE_INIT {sizeof(wf_sample), 0, {NULL, 0, {0, 0, 0}}, WF_UNSET, NULL, WF_ANY_REVISION, false}

typedef struct wf_verify_options {
    size_t size;
    const wf_traveller *traveller;
    double seconds, distance, height; /* the tolerance */
    const char *carry;                /* of the verdict on the samples before these, or NULL */
    bool declared_links;              /* only a sample's `via` excuses a jump */
    bool untimed;                     /* the samples are a proposed path, and their times are not read */
} wf_verify_options;
#define WF_VERIFY_OPTIONS_INIT {sizeof(wf_verify_options), NULL, WF_UNSET, WF_UNSET, WF_UNSET, NULL, false, false}

/* The planner owns it until its next question. */
typedef struct wf_verdict {
    bool valid;
    const char *carry; /* text that goes on from the last valid sample */
    uint64_t revision;
    double least_time; /* that the valid samples can have taken */
    /* Unless it is valid: */
    size_t index;           /* of the first sample that fails */
    const char *reason;     /* "off_floor", "too_fast", "no_way", "link_not_allowed" or "bad_time" */
    const char *message;    /* for a person */
    wf_position last_valid; /* where to put the player back; its name is NULL if there is nowhere */
} wf_verdict;

/* Whether the traveller can have been at each sample at its time. A track that fails is still WF_OK. */
WF_API wf_status wf_verify(wf_planner *planner, const wf_sample *samples, size_t count,
                           const wf_verify_options *options, const wf_verdict **verdict, wf_error *error);

/* ---- Crowds ---- */

/* Units that walk over one grid zone without overlapping, tick by tick. The same calls give the same bits on every
 * machine. Lengths are in the zone's own units, and are rounded to the nearest 65,536th of a cell on the way in.
 * A crowd belongs to one thread at a time, and does not need its world once it is made. A call that fails changes
 * nothing. */
typedef struct wf_crowd wf_crowd;

/* Ids count up from 1, and none is given twice. */
typedef uint32_t wf_unit_id;
typedef uint32_t wf_block_id;

typedef enum wf_crowd_mode {
    WF_CROWD_STEER = 0,  /* units steer round each other */
    WF_CROWD_RESERVE = 1 /* they also reserve cells ahead, so that those who cross take turns */
} wf_crowd_mode;

typedef struct wf_crowd_options {
    size_t size;
    uint32_t tick_hz;
    uint32_t max_units, max_obstacles; /* at any one time */
    uint32_t search_steps;             /* for all units together in one tick; 0 chooses by `max_units` */
    double max_radius;                 /* 0 for two cells */
    wf_crowd_mode mode;
    uint32_t threads;                  /* at most; it never changes the outcome */
} wf_crowd_options;
#define WF_CROWD_OPTIONS_INIT {sizeof(wf_crowd_options), 15, 1024, 256, 0, 0, WF_CROWD_STEER, 1}

/* On the zone's floor as it now stands. All the memory that the crowd will need is set aside here. */
WF_API wf_status wf_crowd_create(const wf_world *world, const char *zone, const wf_crowd_options *options,
                                 wf_crowd **crowd, wf_error *error);
WF_API void wf_crowd_destroy(wf_crowd *crowd);

/* Two units pass through each other if either ignores the other. */
typedef struct wf_ignored {
    uint64_t teams;      /* bit n for team n */
    wf_unit_id units[4]; /* 0 for none */
} wf_ignored;

typedef struct wf_unit_def {
    size_t size;
    double at[2];
    double radius;
    double speed;  /* distance a second */
    uint32_t team; /* from 0 to 63 */
    wf_ignored ignores;
} wf_unit_def;
#define WF_UNIT_DEF_INIT {sizeof(wf_unit_def), {0, 0}, 0.5, 1, 0, {0, {0, 0, 0, 0}}}

/* WF_OFF_MAP if it would overlap a wall, WF_CONFLICT if a unit that it heeds. */
WF_API wf_status wf_crowd_add(wf_crowd *crowd, const wf_unit_def *def, wf_unit_id *unit, wf_error *error);

/* These give WF_UNKNOWN_NAME for a unit that is not in the crowd. A unit that cannot reach its goal gets as near as it
 * can. */
WF_API wf_status wf_crowd_move(wf_crowd *crowd, wf_unit_id unit, double x, double y, wf_error *error);
WF_API wf_status wf_crowd_stop(wf_crowd *crowd, wf_unit_id unit, wf_error *error);
WF_API wf_status wf_crowd_remove(wf_crowd *crowd, wf_unit_id unit, wf_error *error);
/* Replaces what it ignores. WF_CONFLICT if it would come to heed a unit that it overlaps. */
WF_API wf_status wf_crowd_ignore(wf_crowd *crowd, wf_unit_id unit, const wf_ignored *ignores, wf_error *error);

/* Shuts the cells whose centres are in a rectangle or a circle; the outline's zone and heights are not read. Each unit
 * in the way is put on the nearest free place, or with WF_CONFLICT there is none. */
WF_API wf_status wf_crowd_block(wf_crowd *crowd, const wf_outline *outline, wf_block_id *block, wf_error *error);
WF_API wf_status wf_crowd_unblock(wf_crowd *crowd, wf_block_id block, wf_error *error);

/* One tick. */
WF_API void wf_crowd_step(wf_crowd *crowd);

typedef struct wf_crowd_info {
    size_t size;
    uint64_t hash;  /* of the units and blocks after every tick so far */
    uint32_t rules; /* hashes can be compared only under the same number */
    uint32_t tick, units;
} wf_crowd_info;
#define WF_CROWD_INFO_INIT {sizeof(wf_crowd_info), 0, 0, 0, 0}

WF_API void wf_crowd_get_info(const wf_crowd *crowd, wf_crowd_info *info);

typedef enum wf_unit_state {
    WF_UNIT_STOPPED = 1,
    WF_UNIT_WALKING = 2,
    WF_UNIT_WAITING = 3,
    WF_UNIT_GIVING_WAY = 4,
    WF_UNIT_ARRIVED = 5
} wf_unit_state;

typedef struct wf_unit_info {
    size_t size;
    double at[2];
    double velocity[2]; /* in the last tick, as distance a second */
    double goal[2];     /* the last that it was given, or where it was added */
    double radius;
    wf_unit_state state;
    uint32_t team;
} wf_unit_info;
#define WF_UNIT_INFO_INIT {sizeof(wf_unit_info), {0, 0}, {0, 0}, {0, 0}, 0, WF_UNIT_STOPPED, 0}

WF_API wf_status wf_crowd_get_unit(const wf_crowd *crowd, wf_unit_id unit, wf_unit_info *info, wf_error *error);

/* The corners that it plans to pass. `count` is how many there are; up to `room` are written. */
WF_API wf_status wf_crowd_get_path(const wf_crowd *crowd, wf_unit_id unit, wf_point *corners, size_t room, size_t *count,
                                   wf_error *error);

typedef enum wf_find_shape {
    WF_FIND_CIRCLE = 0, /* within `radius` of `at` */
    WF_FIND_BOX = 1,    /* with `at` and `to` for opposite corners */
    WF_FIND_CONE = 2,   /* the part of that circle within `half_angle` of the line from `at` through `to` */
    WF_FIND_NEAREST = 3 /* the `room` nearest to `at`, within `radius` unless that is 0 */
} wf_find_shape;

typedef struct wf_find_query {
    size_t size;
    wf_find_shape shape;
    double at[2], to[2];
    double radius;
    double half_angle; /* in degrees, up to 180; rounded to a 1,024th of a turn */
    uint64_t teams;    /* bit n for team n */
} wf_find_query;
#define WF_FIND_QUERY_INIT {sizeof(wf_find_query), WF_FIND_CIRCLE, {0, 0}, {0, 0}, 0, 0, UINT64_MAX}

/* The units whose discs touch the shape: those whose centres are nearest to `at` first, then by id. `count` is how many
 * there are; the first `room` are written. */
WF_API wf_status wf_crowd_find(const wf_crowd *crowd, const wf_find_query *query, wf_unit_id *units, size_t room,
                               size_t *count, wf_error *error);

/* `size` is how many bytes a snapshot takes just now. If `room` is less, that is WF_TOO_LARGE, unless `bytes` is NULL. */
WF_API wf_status wf_crowd_snapshot(const wf_crowd *crowd, void *bytes, size_t room, size_t *size, wf_error *error);
/* Into a crowd made on any machine from the same floor and options, under the same rules. Its checksum finds damage,
 * not forgery: restore only snapshots that you trust. */
WF_API wf_status wf_crowd_restore(wf_crowd *crowd, const void *bytes, size_t size, wf_error *error);

#ifdef __cplusplus
}
#endif

#endif
