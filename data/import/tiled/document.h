/* Tiled's files as trees. JSON is given the shape of the XML, so that all the rest is written once. */
#ifndef WF_IMPORT_TILED_DOCUMENT_H
#define WF_IMPORT_TILED_DOCUMENT_H

#include "core/error.h"
#include "core/names.h"
#include "data/import/tiled/tiled.h"

enum {
    WF_TILED_MAX_FILE_BYTES = 64 << 20,
    WF_TILED_MAX_BYTES = 256 << 20, /* of a map and the files that it names */
    WF_TILED_MAX_FILES = 4096,
    WF_TILED_MAX_NODES = 2000000,
    WF_TILED_MAX_CELLS = 1 << 26,
    WF_TILED_MAX_WORK = 1 << 29, /* tiles decoded, cells painted and the like */
    WF_TILED_MAX_NUMBER = 100000000
};

typedef struct wf_tiled_attribute {
    const char *name, *value;
    const struct wf_tiled_attribute *next;
} wf_tiled_attribute;

typedef struct wf_tiled_node {
    const char *tag, *text; /* tiles that are elements or a JSON list are CSV here */
    const char *file;       /* NULL for the map */
    uint32_t line;
    const wf_tiled_attribute *attributes;
    struct wf_tiled_node *parent, *first, *last, *next;
    const struct wf_tiled_node *base; /* an object's template, which has whatever it lacks */
} wf_tiled_node;

/* The reading of one map. It keeps its first failure, so that values can be taken one after another and judged once. */
typedef struct wf_tiled_reading {
    const wf_tiled_shelf *shelf;
    wf_tiled_extras *extras;
    wf_map_problem *problem;
    wf_status status;
    wf_arena arena;
    size_t nodes, bytes, work;
    wf_names paths; /* of `files` */
    WF_ARRAY(struct wf_tiled_file *) files;
} wf_tiled_reading;

/* These give false, for the caller to pass on. */
bool wf_tiled_fail(wf_tiled_reading *reading, const wf_tiled_node *at, const char *format, ...) WF_PRINTF(3, 4);
bool wf_tiled_no_memory(wf_tiled_reading *reading);

/* False once the map has failed, or has asked for too much. */
bool wf_tiled_spend(wf_tiled_reading *reading, const wf_tiled_node *at, size_t work);

/* Zeroed memory that lasts for the reading; NULL after failing. */
void *wf_tiled_take(wf_tiled_reading *reading, size_t size);

/* The root of a file in either syntax; NULL after failing. */
wf_tiled_node *wf_tiled_parse(wf_tiled_reading *reading, const wf_bytes *bytes, const char *file);
wf_tiled_node *wf_tiled_parse_json(wf_tiled_reading *reading, const char *text, size_t length, const char *file);

/* For those two. */
wf_tiled_node *wf_tiled_add_node(wf_tiled_reading *reading, wf_tiled_node *parent, const char *tag, const char *file,
                                 uint32_t line);
bool wf_tiled_set(wf_tiled_reading *reading, wf_tiled_node *node, const char *name, const char *value);
bool wf_tiled_set_text(wf_tiled_reading *reading, wf_tiled_node *node, const wf_bytes *text);

bool wf_tiled_is(const wf_tiled_node *node, const char *tag);

/* NULL if there is none. */
wf_tiled_node *wf_tiled_child(const wf_tiled_node *node, const char *tag);

/* An attribute; "" if there is none. */
const char *wf_tiled_text(const wf_tiled_node *node, const char *name);
const char *wf_tiled_class(const wf_tiled_node *node);
double wf_tiled_number(wf_tiled_reading *reading, const wf_tiled_node *node, const char *name, double otherwise);
int32_t wf_tiled_whole(wf_tiled_reading *reading, const wf_tiled_node *node, const char *name, int32_t least);

/* Whether a name is one of some words, which are in lower case and split by spaces. Its case, spaces, hyphens and
 * underscores do not count. */
bool wf_tiled_is_one_of(const char *name, const char *words);

/* The value of a custom property that goes by one of those words; NULL if there is none. `node` may be NULL. */
const char *wf_tiled_property(const wf_tiled_node *node, const char *words);

/* Such a property as yes or no. */
bool wf_tiled_flag(wf_tiled_reading *reading, const wf_tiled_node *node, const char *words, bool otherwise);

#endif
