/* The one description of a world's tables. Reading a source, saving, loading, checking and hashing all follow
 * it, so a new column is a member of its wf_*_def and a line in schema.c. */
#ifndef WF_STORE_SCHEMA_H
#define WF_STORE_SCHEMA_H

#include "data/store/map.h"

typedef enum wf_field_type {
    WF_FIELD_NAME,   /* const char *: one line, not empty */
    WF_FIELD_TEXT,   /* const char *: anything */
    WF_FIELD_LIST,   /* const char *: names split by ';' */
    WF_FIELD_NUMBER, /* double */
    WF_FIELD_WHOLE,  /* int64_t */
    WF_FIELD_FLAG,   /* bool */
    WF_FIELD_MAP,    /* uint32_t: an index of the world's maps */
    WF_FIELD_ZONE    /* wf_site: its zone. The next three fields are its x, y and z */
} wf_field_type;

typedef struct wf_field {
    const char *name;
    wf_field_type type;
    size_t offset;
    const char *fallback; /* the default, as one would type it; NULL if a value is required */
    double least, most;   /* of a number */
} wf_field;

enum { WF_MAX_FIELDS = 32, WF_NAME_FIELD = 0, WF_SITE_FIELDS = 4 };

typedef struct wf_schema {
    const char *name;
    const wf_field *fields; /* the first is the row's unique name */
    uint32_t field_count, most_rows;
    uint32_t stored_count; /* the fields after these are in the source alone */
    /* NULL past the last row. */
    const void *(*row)(const wf_blueprint *blueprint, size_t index);
    /* False when memory runs out. */
    bool (*append)(wf_blueprint *blueprint, const void *row);
} wf_schema;

/* How a zone's file becomes its map. The world file keeps the result, and not this. */
typedef struct wf_recipe {
    const char *up;
    bool mirror_x, bake;
    double agent_radius, agent_height, agent_step, agent_slope, jump_down, bake_cell;
} wf_recipe;

typedef struct wf_zone_row {
    wf_zone_def def;
    wf_recipe recipe;
} wf_zone_row;

/* Room for a row of any table. */
typedef union wf_any_def {
    const char *name;
    wf_zone_row zone;
    wf_link_def link;
    wf_place_def place;
    wf_terrain_def terrain;
} wf_any_def;

/* A table refers only to those before it. */
typedef enum wf_table_id { WF_ZONES, WF_LINKS, WF_PLACES, WF_TERRAINS, WF_TABLE_COUNT } wf_table_id;
extern const wf_schema wf_schemas[WF_TABLE_COUNT];

/* WF_NONE if there is no such field. */
uint32_t wf_schema_find(const wf_schema *schema, const char *field);

#define WF_FIELD_IN(row, field, type) (*(type *)(void *)((char *)(row) + (field)->offset))
#define WF_FIELD_OF(row, field, type) (*(type const *)(const void *)((const char *)(row) + (field)->offset))

static inline bool wf_field_is_text(const wf_field *field)
{
    return field->type == WF_FIELD_NAME || field->type == WF_FIELD_TEXT || field->type == WF_FIELD_LIST;
}

/* These check a value and put it in the row. They fail with WF_BAD_REQUEST, and a message that does not name the
 * field, or with WF_NO_MEMORY. Whole numbers and flags are numbers too. */
wf_status wf_field_set_number(const wf_field *field, void *row, double value, wf_error *error);
wf_status wf_field_set_text(const wf_field *field, void *row, const char *text, size_t length, wf_arena *arena,
                            wf_error *error);

double wf_field_number(const wf_field *field, const void *row);

bool wf_field_is_default(const wf_field *field, const void *row);

/* Carries a digest on over the text, numbers and flags that lie in `size` bytes of the row from `offset`. */
wf_digest wf_row_digest(const wf_schema *schema, const void *row, size_t offset, size_t size, wf_digest digest);

/* Leaves out spaces at both ends, the no-break and full-width ones too. Returns the new start. */
const char *wf_trim(const char *text, size_t *length);

#endif
