/* The one description of a world's tables. Reading a source, saving, loading, checking and hashing all follow
 * it, so a new column is a member of its wf_*_def and a line in schema.c. */
#ifndef WF_TABLES_SCHEMA_H
#define WF_TABLES_SCHEMA_H

#include <math.h>

#include "tables/source.h"

typedef enum wf_field_type {
    WF_FIELD_NAME,     /* const char *: one line, not empty unless that is its default */
    WF_FIELD_TEXT,     /* const char *: anything */
    WF_FIELD_FORMULA,  /* const char *: anything, trimmed */
    WF_FIELD_LIST,     /* const char *: names split by ';' */
    WF_FIELD_NUMBER,   /* double */
    WF_FIELD_WHOLE,    /* int64_t */
    WF_FIELD_FLAG,     /* bool */
    WF_FIELD_MAP,      /* uint32_t: an index of the world's maps */
    WF_FIELD_WAYPOINT, /* uint32_t: likewise of its waypoints */
    WF_FIELD_ZONE,     /* uint32_t: likewise of its zones */
    WF_FIELD_SITE      /* wf_site: its zone. The next three fields are its x, y and z */
} wf_field_type;

typedef struct wf_field {
    const char *name;
    const char *title; /* in the source, if that differs */
    wf_field_type type;
    size_t offset;
    /* The default, as one would type it; NULL if a value is required. With "", an index may be WF_NONE and a number
     * `absent`, and the world file then has NULL. */
    const char *fallback;
    double least, most; /* of a number; `most` is also a text's bytes, where the usual limit does not apply */
    double absent;
    const char *word; /* what the source writes for `word_value`, which is outside the range */
    double word_value;
    bool takes_colours; /* as #rrggbb, for WF_COLOUR_ID and more */
} wf_field;

enum { WF_MAX_FIELDS = 32, WF_NAME_FIELD = 0, WF_SITE_FIELDS = 4, WF_MAX_TRAVELLER_BYTES = 4 << 20 };

/* What a table's first field is. */
typedef enum wf_naming { WF_UNIQUE_NAMES, WF_SHARED_NAMES, WF_NO_NAMES } wf_naming;

typedef struct wf_schema {
    const char *name;
    const wf_field *fields;
    uint32_t field_count, most_rows;
    uint32_t stored_count; /* the fields after these are in the source alone */
    wf_naming naming;
    size_t citation_offset;
    /* NULL past the last row. */
    const void *(*row)(const wf_source *source, size_t index);
    /* False when memory runs out. */
    bool (*append)(wf_source *source, const void *row);
} wf_schema;

/* Room for a row of any table. */
typedef union wf_any_def {
    const char *name;
    wf_zone_row zone;
    wf_link_def link;
    wf_place_def place;
    wf_terrain_def terrain;
    wf_region_def region;
    wf_waypoint_def waypoint;
    wf_road_def road;
    wf_traveller_row traveller;
} wf_any_def;

/* A table holds indexes only of those before it. */
typedef enum wf_table_id {
    WF_ZONES,
    WF_LINKS,
    WF_PLACES,
    WF_TERRAINS,
    WF_REGIONS,
    WF_WAYPOINTS,
    WF_ROADS,
    WF_TRAVELLERS,
    WF_TABLE_COUNT
} wf_table_id;
extern const wf_schema wf_schemas[WF_TABLE_COUNT];

/* WF_NONE if there is no such field. */
uint32_t wf_schema_find(const wf_schema *schema, const char *field);

#define WF_FIELD_IN(row, field, type) (*(type *)(void *)((char *)(row) + (field)->offset))
#define WF_FIELD_OF(row, field, type) (*(type const *)(const void *)((const char *)(row) + (field)->offset))

static inline wf_citation wf_row_citation(const wf_schema *schema, const void *row)
{
    return *(const wf_citation *)(const void *)((const char *)row + schema->citation_offset);
}

static inline void wf_row_cite(const wf_schema *schema, wf_any_def *row, wf_citation cited)
{
    *(wf_citation *)(void *)((char *)row + schema->citation_offset) = cited;
}

static inline bool wf_field_is_text(const wf_field *field)
{
    return field->type <= WF_FIELD_LIST;
}

static inline bool wf_field_is_index(const wf_field *field)
{
    return field->type >= WF_FIELD_MAP;
}

static inline bool wf_field_is_nullable(const wf_field *field)
{
    return field->fallback && !*field->fallback && !wf_field_is_text(field);
}

/* With 0 for each coordinate that is not given. */
static inline wf_point wf_filled_in(wf_point at)
{
    return (wf_point){isnan(at.x) ? 0 : at.x, isnan(at.y) ? 0 : at.y, isnan(at.z) ? 0 : at.z};
}

/* Every field has its default, or else zero. */
void wf_row_clear(const wf_schema *schema, wf_any_def *row);

/* These check a value and put it in the row. They fail with WF_BAD_REQUEST, and a message that does not name the
 * field, or with WF_NO_MEMORY. Whole numbers and flags are numbers too. */
wf_status wf_field_set_number(const wf_field *field, void *row, double value, wf_error *error);
wf_status wf_field_set_text(const wf_field *field, void *row, const char *text, size_t length, wf_arena *arena,
                            wf_error *error);

double wf_field_number(const wf_field *field, const void *row);

bool wf_field_is_default(const wf_field *field, const void *row);

/* Leaves out spaces at both ends, the no-break and full-width ones too. Returns the new start. */
const char *wf_trim(const char *text, size_t *length);

#endif
