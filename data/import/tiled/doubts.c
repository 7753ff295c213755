#include "data/import/tiled/doubts.h"

#include <string.h>

#include "core/text.h"
#include "data/import/unicode.h"

enum { MOST_DOUBTS = 100, WORK_A_PROPERTY = 512 };

/* The properties that a warp can do without, so that a slip in their names changes it with no error. */
static const struct {
    wf_tiled_key key;
    const char *name, *synonyms;
} optional_keys[] = {
    {WF_TILED_DEST_MAP, "dest_map",
     "map mapname mapid mapfile zone dest destination target to level room scene nextmap destzone destlevel destroom "
     "destscene targetzone targetlevel targetroom targetscene 地图 目标地图"},
    {WF_TILED_REQUIRES, "requires", "condition conditions requirement requirements needs 条件"},
    {WF_TILED_COST, "cost", ""},
    {WF_TILED_PRICE, "price", "fare fee toll"},
};

typedef struct suspect {
    wf_tiled_reading *reading;
    const wf_tiled_node *object, *tile;
} suspect;

static void add_doubt(wf_tiled_reading *reading, const wf_tiled_node *at, const wf_error *doubt)
{
    wf_tiled_extras *extras = reading->extras;
    if (extras->doubts.count >= MOST_DOUBTS)
        return;
    const wf_tiled_doubt kept = {wf_arena_text(&extras->text, doubt->message, strlen(doubt->message)), at->line};
    if (!kept.message || !wf_array_push(&extras->doubts, kept))
        wf_tiled_no_memory(reading);
}

/* `words` are as for wf_tiled_is_one_of. */
static bool matches_a_word(const char *name, const char *words, bool (*matches)(const char *name, const char *word))
{
    const wf_folded folded = wf_fold_title(name);
    while (*words) {
        char word[24] = "";
        const size_t size = strcspn(words, " ");
        memcpy(word, words, size < sizeof word ? size : sizeof word - 1);
        if (matches(folded.text, word))
            return true;
        words += size + (words[size] == ' ');
    }
    return false;
}

static bool holds_word(const char *name, const char *word)
{
    return strstr(name, word) != NULL;
}

static bool is_slip_for(const char *name, const char *word)
{
    wf_suggester suggester;
    wf_suggest_begin(&suggester, word);
    wf_suggest_offer(&suggester, name);
    return suggester.best != NULL;
}

static bool has_key(const suspect *self, wf_tiled_key key)
{
    return wf_tiled_property(self->object, wf_tiled_key_words[key]) ||
           wf_tiled_property(self->tile, wf_tiled_key_words[key]);
}

static bool is_called(const suspect *self, const char *words)
{
    const char *own = wf_tiled_class(self->object);
    return matches_a_word(wf_tiled_text(self->object, "name"), words, holds_word) ||
           matches_a_word(*own ? own : wf_tiled_class(self->tile), words, holds_word);
}

static bool is_read(const char *property)
{
    for (wf_tiled_key key = 0; key < WF_TILED_KEY_COUNT; key++)
        if (wf_tiled_is_one_of(property, wf_tiled_key_words[key]))
            return true;
    return false;
}

/* The name of a property of `owner` that may be meant for that optional key, or NULL. */
static const char *find_stand_in(const suspect *self, const wf_tiled_node *owner, size_t index)
{
    for (; owner; owner = owner->base) {
        const wf_tiled_node *list = wf_tiled_child(owner, "properties");
        for (const wf_tiled_node *each = list ? list->first : NULL; each; each = each->next) {
            const char *name = wf_tiled_text(each, "name");
            if (!wf_tiled_spend(self->reading, self->object, WORK_A_PROPERTY))
                return NULL;
            if (!is_read(name) && (wf_tiled_is_one_of(name, optional_keys[index].synonyms) ||
                                   matches_a_word(name, wf_tiled_key_words[optional_keys[index].key], is_slip_for)))
                return name;
        }
    }
    return NULL;
}

static bool doubt_key(const suspect *self, size_t index)
{
    if (has_key(self, optional_keys[index].key))
        return false;
    const char *name = find_stand_in(self, self->object, index);
    if (!name && !(name = find_stand_in(self, self->tile, index)))
        return false;
    wf_error doubt;
    wf_error_set(&doubt, "the property %s of the object %s is not read; did you mean \"%s\"?", wf_quote(name).text,
                 wf_quote(wf_tiled_text(self->object, "name")).text, optional_keys[index].name);
    add_doubt(self->reading, self->object, &doubt);
    return true;
}

static void doubt_whole(const suspect *self, const char *why)
{
    wf_error doubt;
    wf_error_set(&doubt, "the object %s %s", wf_quote(wf_tiled_text(self->object, "name")).text, why);
    add_doubt(self->reading, self->object, &doubt);
}

static void doubt_warp(const suspect *self)
{
    for (size_t i = 0; i < WF_COUNT_OF(optional_keys); i++)
        doubt_key(self, i);
    const char *back = wf_tiled_property(self->object, "bothways twoway bidirectional");
    if (back && !wf_tiled_is_one_of(back, "false no off 0"))
        doubt_whole(self, "is a warp, which leads only one way; draw another for the way back");
}

static void doubt_other_object(const suspect *self, const wf_tiled_layer *layer)
{
    static const char *const ways = "warp portal teleport door exit stairs entrance transition 传送";
    const bool has_destination = has_key(self, WF_TILED_DEST_X) || has_key(self, WF_TILED_DEST_POINT);
    const bool is_way = is_called(self, ways) || matches_a_word(wf_tiled_text(layer->node, "name"), ways, holds_word);
    if ((is_way || has_destination) && doubt_key(self, 0))
        return;
    if (is_way && has_destination)
        doubt_whole(self, "has a destination, but is no warp; give it the class \"warp\", or a dest_map");
    else if (has_key(self, WF_TILED_REQUIRES) && is_called(self, "door gate 门"))
        doubt_whole(self, "is no warp, so its \"requires\" is not read; to shut an area, list it in regions.csv");
}

bool wf_tiled_doubt_object(wf_tiled_reading *reading, const wf_tiled_layer *layer, const wf_tiled_node *object,
                           const wf_tiled_node *tile, bool is_warp)
{
    const suspect self = {reading, object, tile};
    if (is_warp)
        doubt_warp(&self);
    else if (wf_tiled_child(object, "properties") || wf_tiled_child(tile, "properties"))
        doubt_other_object(&self, layer);
    return reading->status == WF_OK;
}

bool wf_tiled_doubt_layer(wf_tiled_reading *reading, const wf_tiled_layer *layer)
{
    const char *name = wf_tiled_text(layer->node, "name");
    if (layer->footing != WF_TILED_UNSAID ||
        !(matches_a_word(name, "collis collid obstacle 碰撞 阻挡 障碍", holds_word) ||
          matches_a_word(name, "collision", is_slip_for)))
        return true;
    wf_error doubt;
    wf_error_set(&doubt,
                 "the layer %s is not read as a collision layer; set its property \"collides\" to true or false",
                 wf_quote(name).text);
    add_doubt(reading, layer->node, &doubt);
    return reading->status == WF_OK;
}
