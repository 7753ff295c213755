/* Attributes and custom properties. */
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "data/import/tiled/document.h"
#include "tables/decimal.h"

bool wf_tiled_is(const wf_tiled_node *node, const char *tag)
{
    return strcmp(node->tag, tag) == 0;
}

wf_tiled_node *wf_tiled_child(const wf_tiled_node *node, const char *tag)
{
    for (; node; node = node->base)
        for (wf_tiled_node *child = node->first; child; child = child->next)
            if (wf_tiled_is(child, tag))
                return child;
    return NULL;
}

const char *wf_tiled_text(const wf_tiled_node *node, const char *name)
{
    for (; node; node = node->base)
        for (const wf_tiled_attribute *attribute = node->attributes; attribute; attribute = attribute->next)
            if (strcmp(attribute->name, name) == 0)
                return attribute->value;
    return "";
}

/* Tiled has called it both. */
const char *wf_tiled_class(const wf_tiled_node *node)
{
    const char *name = wf_tiled_text(node, "class");
    return *name ? name : wf_tiled_text(node, "type");
}

double wf_tiled_number(wf_tiled_reading *reading, const wf_tiled_node *node, const char *name, double otherwise)
{
    const char *text = wf_tiled_text(node, name);
    double value = otherwise;
    if (!*text || (wf_decimal_parse(text, strlen(text), '.', &value) && fabs(value) <= WF_TILED_MAX_NUMBER))
        return value;
    wf_tiled_fail(reading, node, "the %s's %s must be a number within %d of zero, not %s", node->tag, name,
                  WF_TILED_MAX_NUMBER, wf_quote(text).text);
    return otherwise;
}

int32_t wf_tiled_whole(wf_tiled_reading *reading, const wf_tiled_node *node, const char *name, int32_t least)
{
    const double value = wf_tiled_number(reading, node, name, NAN);
    if (value >= least && value == floor(value))
        return (int32_t)value;
    if (isnan(value))
        wf_tiled_fail(reading, node, "the %s has no %s", node->tag, name);
    else
        wf_tiled_fail(reading, node, "the %s's %s must be a whole number of at least %d, not %.15g", node->tag, name,
                      least, value);
    return least;
}

bool wf_tiled_is_one_of(const char *name, const char *words)
{
    char plain[24];
    size_t length = 0;
    for (size_t i = 0; name[i]; i++) {
        if (i == sizeof plain)
            return false;
        if (!strchr(" _-", name[i]))
            plain[length++] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i]);
    }
    while (*words) {
        const size_t size = strcspn(words, " ");
        if (size == length && memcmp(words, plain, size) == 0)
            return true;
        words += size + (words[size] == ' ');
    }
    return false;
}

static const wf_tiled_node *find_property(const wf_tiled_node *node, const char *words)
{
    for (; node; node = node->base) {
        const wf_tiled_node *list = wf_tiled_child(node, "properties");
        for (const wf_tiled_node *each = list ? list->first : NULL; each; each = each->next)
            if (wf_tiled_is_one_of(wf_tiled_text(each, "name"), words))
                return each;
    }
    return NULL;
}

/* One of several lines is the element's text. */
static const char *property_value(const wf_tiled_node *property)
{
    const char *value = wf_tiled_text(property, "value");
    return *value || property->first ? value : property->text;
}

const char *wf_tiled_property(const wf_tiled_node *node, const char *words)
{
    const wf_tiled_node *property = find_property(node, words);
    return property ? property_value(property) : NULL;
}

bool wf_tiled_flag(wf_tiled_reading *reading, const wf_tiled_node *node, const char *words, bool otherwise)
{
    const wf_tiled_node *property = find_property(node, words);
    if (!property)
        return otherwise;
    const char *value = property_value(property);
    if (wf_tiled_is_one_of(value, "false no off 0"))
        return false;
    if (*value && !wf_tiled_is_one_of(value, "true yes on 1"))
        wf_tiled_fail(reading, property, "the property %s must be true or false, not %s",
                      wf_quote(wf_tiled_text(property, "name")).text, wf_quote(value).text);
    return true;
}
