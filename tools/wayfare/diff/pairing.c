/* Decides which new row each old one became. Names alone will not do: a link's may be made from its ends, or be a
 * number in a series that has shifted. */
#include <string.h>

#include "core/arena.h"
#include "core/names.h"
#include "tools/wayfare/diff/diff.h"

/* Rows are alike if they agree in these columns, of which they must have the first. Without any, they must agree in
 * all but `ignored`. */
typedef struct likeness {
    const char *table; /* NULL for any */
    const char *columns[10];
    const char *ignored;
} likeness;

#define FROM_END "from_zone", "from_x", "from_y", "from_z"
#define TO_END "to_zone", "to_x", "to_y", "to_z"

/* The surest first. */
static const likeness likenesses[] = {
    {.ignored = ""},
    {.table = "links", .ignored = "name"},
    {.table = "links", .columns = {"kind", FROM_END, TO_END, "hub"}},
    {.table = "regions", .columns = {"name", "zone"}},
    {.table = "roads", .columns = {"from", "to"}},
    {.columns = {"name"}},
    {.ignored = "name"},
    {.table = "links", .columns = {FROM_END, TO_END}},
    {.table = "links", .columns = {FROM_END, "to_zone", "hub", "kind"}},
    {.table = "links", .columns = {TO_END, "from_zone", "hub", "kind"}},
    {.table = "links", .columns = {FROM_END, "kind"}},
};

/* The rows still unpaired that share a key. */
typedef struct lookalikes {
    uint32_t first[WF_SIDES], count[WF_SIDES];
} lookalikes;

typedef struct matchmaker {
    json_t *const *rows;
    uint32_t *partners[WF_SIDES], *next[WF_SIDES]; /* from 1; 0 for none */
    wf_arena text;
    wf_bytes key;
    wf_names keys;
    WF_ARRAY(lookalikes) groups;
} matchmaker;

static bool add_to_key(wf_bytes *key, const char *column, const json_t *value)
{
    char head[96];
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    const double number = json_is_number(value) ? json_number_value(value) : json_is_true(value);
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    (void)snprintf(head, sizeof head, "%.40s %llx %zu ", column, (unsigned long long)bits, strlen(text));
    return !value || (wf_bytes_append(key, head, strlen(head)) && wf_bytes_append(key, text, strlen(text)));
}

static bool make_key(wf_bytes *key, const likeness *like, json_t *row)
{
    bool made = true;
    key->count = 0;
    for (size_t i = 0; made && i < WF_COUNT_OF(like->columns) && like->columns[i]; i++)
        made = add_to_key(key, like->columns[i], json_object_get(row, like->columns[i]));
    for (void *at = like->ignored ? json_object_iter(row) : NULL; made && at; at = json_object_iter_next(row, at)) {
        const char *column = json_object_iter_key(at);
        if (strcmp(column, like->ignored) != 0 && strcmp(column, "source") != 0)
            made = add_to_key(key, column, json_object_iter_value(at));
    }
    return made && wf_array_push(key, 0);
}

static bool join_group(matchmaker *self, const likeness *like, int side, uint32_t index)
{
    json_t *row = json_array_get(self->rows[side], index);
    if (self->partners[side][index] || (!like->ignored && !json_object_get(row, like->columns[0])))
        return true;
    if (!make_key(&self->key, like, row))
        return false;
    uint32_t number = wf_names_find(&self->keys, (const char *)self->key.items);
    if (number == WF_NONE) {
        number = (uint32_t)self->groups.count;
        const char *kept = wf_arena_text(&self->text, (const char *)self->key.items, self->key.count - 1);
        if (!kept || !wf_names_add(&self->keys, kept, number) || !wf_array_push(&self->groups, (lookalikes){0}))
            return false;
    }
    lookalikes *group = &self->groups.items[number];
    self->next[side][index] = group->first[side];
    group->first[side] = index + 1;
    group->count[side]++;
    return true;
}

/* Where rows differ in more than their names, a pairing that could go two ways would only be a guess. */
static void pair_group(const matchmaker *self, const likeness *like, const lookalikes *group)
{
    if (!like->ignored && (group->count[WF_OLD] != 1 || group->count[WF_NEW] != 1))
        return;
    for (uint32_t was = group->first[WF_OLD], is = group->first[WF_NEW]; was && is;) {
        self->partners[WF_OLD][was - 1] = is;
        self->partners[WF_NEW][is - 1] = was;
        was = self->next[WF_OLD][was - 1];
        is = self->next[WF_NEW][is - 1];
    }
}

static bool pair_alike(matchmaker *self, const likeness *like)
{
    bool fits = true;
    for (int side = 0; side < WF_SIDES; side++)
        for (size_t i = json_array_size(self->rows[side]); fits && i-- > 0;)
            fits = join_group(self, like, side, (uint32_t)i);
    for (size_t i = 0; fits && i < self->groups.count; i++)
        pair_group(self, like, &self->groups.items[i]);
    wf_array_free(&self->groups);
    wf_names_free(&self->keys);
    wf_arena_reset(&self->text);
    return fits;
}

static bool list_pairs(const matchmaker *self, wf_row_pairs *pairs)
{
    bool fits = true;
    for (size_t i = 0; fits && i < json_array_size(self->rows[WF_OLD]); i++)
        if (!self->partners[WF_OLD][i])
            fits = wf_array_push(pairs, (wf_row_pair){{json_array_get(self->rows[WF_OLD], i), NULL}});
    for (size_t i = 0; fits && i < json_array_size(self->rows[WF_NEW]); i++) {
        const uint32_t was = self->partners[WF_NEW][i];
        fits = wf_array_push(pairs, (wf_row_pair){{was ? json_array_get(self->rows[WF_OLD], was - 1) : NULL,
                                                   json_array_get(self->rows[WF_NEW], i)}});
    }
    return fits;
}

bool wf_pair_rows(const char *table, json_t *const rows[WF_SIDES], wf_row_pairs *pairs)
{
    matchmaker self = {.rows = rows};
    bool fits = true;
    for (int side = 0; side < WF_SIDES; side++) {
        self.partners[side] = wf_allocate(uint32_t, json_array_size(rows[side]));
        self.next[side] = wf_allocate(uint32_t, json_array_size(rows[side]));
        fits = fits && self.partners[side] && self.next[side];
    }
    for (size_t i = 0; fits && i < WF_COUNT_OF(likenesses); i++)
        if (!likenesses[i].table || strcmp(likenesses[i].table, table) == 0)
            fits = pair_alike(&self, &likenesses[i]);
    fits = fits && list_pairs(&self, pairs);
    for (int side = 0; side < WF_SIDES; side++) {
        free(self.partners[side]);
        free(self.next[side]);
    }
    wf_array_free(&self.key);
    wf_arena_free(&self.text);
    return fits;
}

json_t *wf_changed_columns(const wf_row_pair *pair)
{
    json_t *columns = json_array();
    for (int side = WF_NEW; columns && side >= WF_OLD; side--) {
        json_t *row = pair->rows[side];
        for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at)) {
            const char *column = json_object_iter_key(at);
            const json_t *other = json_object_get(pair->rows[!side], column);
            const bool differs = side == WF_NEW ? !json_equal(json_object_iter_value(at), other) : !other;
            if (differs && strcmp(column, "source") != 0 && json_array_append_new(columns, json_string(column)) != 0) {
                json_decref(columns);
                return NULL;
            }
        }
    }
    return columns;
}
