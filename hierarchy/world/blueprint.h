/* A world as its author described it: what the source's readers make, what the world file keeps, and what
 * a wf_world is made from. A zeroed blueprint is empty and ready. */
#ifndef WF_WORLD_BLUEPRINT_H
#define WF_WORLD_BLUEPRINT_H

#include "core/arena.h"
#include "core/ground.h"

/* Within these limits no sum of costs or prices can overflow. */
#define WF_MAX_ZONES 1000000U
#define WF_MAX_LINKS 1000000U
#define WF_MAX_PLACES 1000000U
#define WF_MAX_REGION_ROWS 100000U
#define WF_MAX_WAYPOINTS 1000000U
#define WF_MAX_ROADS 4000000U
#define WF_MAX_TRAVELLERS 10000U
#define WF_MAX_TERRAINS 1024U
#define WF_MAX_OWN_CASTS 256U
#define WF_MAX_TRIGGER 1e3
#define WF_MAX_LINK_COST 1e6
#define WF_MAX_LINK_PRICE INT64_C(1000000000000)
#define WF_MIN_SPEED 1e-3
#define WF_MAX_SPEED 1e6
#define WF_MAX_SNAP 1e3
#define WF_MAX_RADIUS 1e3
#define WF_MAX_COORDINATE 1e9
#define WF_MAX_NAME_BYTES 1024U
#define WF_MAX_DATA_BYTES 65536U

/* Where a row stands in the source. It is for people: no hash, key or answer depends on it. */
typedef struct wf_citation {
    const char *file; /* "" or NULL if it is not known */
    uint32_t line;
} wf_citation;

/* What makes different grounds of one map. */
typedef struct wf_ground_settings {
    double baked_radius;
} wf_ground_settings;

typedef struct wf_zone_def {
    const char *name;
    uint32_t ground; /* zones may share one */
    double speed, snap;
    uint32_t map; /* with `settings`, what data/ made the ground from */
    wf_ground_settings settings;
    wf_citation cited;
} wf_zone_def;

/* As the author wrote it. It must be within its zone's `snap` of the floor, and is moved there in use. */
typedef struct wf_site {
    uint32_t zone;
    wf_point at;
} wf_site;

/* An end whose zone is WF_NONE is missing. A row with a hub has one end: it is an entrance or an exit, and with
 * `both_ways` it is both. Any other row has `to`, and without `from` it is a cast, which is never `both_ways`. */
typedef struct wf_link_def {
    const char *name, *kind, *data;
    wf_site from, to;
    bool both_ways;
    double cost;
    int64_t price;
    const char *hub, *condition; /* "" or NULL for none */
    const char *not_in;          /* likewise; casts only: regions or else zones, split by ';', each trimmed */
    double trigger;              /* with `has_trigger`: the distance round `from`, and round `to` if both ways */
    bool has_trigger;
    bool has_trigger_box;  /* the trigger lies round a rectangle that holds `from`; never with `both_ways` */
    double trigger_box[4]; /* its least and then its greatest corner, in ground axes */
    wf_citation cited;
} wf_link_def;

/* Rows of one name add up. Those that have a condition have the same one, and it holds for them all. */
typedef struct wf_region_def {
    const char *name;
    const char *condition; /* "" or NULL for none */
    uint32_t zone;
    wf_point min, max; /* included, and infinite where open */
    wf_citation cited;
} wf_region_def;

typedef struct wf_waypoint_def {
    const char *name;
    wf_site site;
    wf_citation cited;
} wf_waypoint_def;

/* A straight line between two waypoints of one zone, whatever lies between them. */
typedef struct wf_road_def {
    uint32_t from, to;
    bool both_ways;
    double speed; /* 0 for the zone's */
    double cost;  /* seconds, in place of length over speed; negative for none */
    wf_citation cited;
} wf_road_def;

typedef struct wf_traveller_def {
    const char *name;
    wf_traveller traveller; /* its lists lie in the blueprint's arena */
    wf_citation cited;
} wf_traveller_def;

typedef struct wf_place_def {
    const char *name;
    const char *tags; /* split by ';', each trimmed and none empty */
    wf_site site;
    wf_citation cited;
} wf_place_def;

#define WF_COLOUR_ID 0x1000000U /* plus 0xRRGGBB, the id of that colour in a picture of terrain */

/* No two have the same id. An id that none has weighs 1. */
typedef struct wf_terrain_def {
    const char *name;
    int64_t id; /* a colour's; or up to 255, a navmesh's area and a picture's level of grey */
    double weight;
    wf_citation cited;
} wf_terrain_def;
typedef WF_ARRAY(wf_terrain_def) wf_terrains;

typedef struct wf_blueprint {
    wf_arena text; /* holds every string */
    const char *hash;
    WF_ARRAY(wf_ground *) grounds; /* owned */
    WF_ARRAY(wf_zone_def) zones;
    WF_ARRAY(wf_link_def) links;
    WF_ARRAY(wf_place_def) places;
    WF_ARRAY(wf_region_def) regions;
    WF_ARRAY(wf_waypoint_def) waypoints;
    WF_ARRAY(wf_road_def) roads;
    WF_ARRAY(wf_traveller_def) travellers;
    wf_terrains terrains;
    /* These lie in the built world's arena, and are only for showing. */
    const wf_diagnostic *warnings; /* of the source's readers */
    size_t warning_count;
    const struct wf_as_written *written; /* data/'s own; NULL unless the world came from a file */
} wf_blueprint;

/* Whether a link's rectangle holds its start as written. `up` is that of the start's ground. */
static inline bool wf_trigger_box_holds_start(const wf_link_def *link, uint32_t up)
{
    const wf_point at = wf_to_ground_axes(link->from.at, up);
    const double *box = link->trigger_box;
    return at.x >= box[0] && at.y >= box[1] && at.x <= box[2] && at.y <= box[3];
}

void wf_blueprint_free(wf_blueprint *blueprint);

#endif
