/* Values that are valid, but look as if they had slipped into the wrong column or gained a digit or two. */
#include <string.h>

#include "hierarchy/check/audit.h"

enum { FEWEST_PEERS = 8, ODD_FACTOR = 20 };
enum { COST, PRICE };

static const char *const amount_columns[] = {"cost", "price"};

typedef struct link_amount {
    double value;
    uint32_t kind, link;
} link_amount;

static double amount_in(const wf_link_def *link, int column)
{
    return column == COST ? link->cost : (double)link->price;
}

static int by_kind_and_amount(const void *left, const void *right)
{
    const link_amount *a = left, *b = right;
    int order = 0;
    wf_order_by(&order, a->kind, b->kind);
    wf_order_by(&order, a->value, b->value);
    return order;
}

/* `peers` are all links of one kind, by rising value. */
static void compare_with_peers(wf_audit *audit, const link_amount *peers, size_t count, int column)
{
    const wf_link_def *links = audit->world->blueprint.links.items;
    size_t empty = 0, with_other = 0;
    for (size_t i = 0; i < count; i++) {
        empty += peers[i].value == 0;
        with_other += amount_in(&links[peers[i].link], !column) != 0;
    }
    const size_t filled = count - empty;
    if (filled < FEWEST_PEERS)
        return;
    const double least = peers[empty].value, usual = peers[count - 2 - filled / 10].value;
    for (size_t i = 0; i < count; i++) {
        const wf_link_def *link = &links[peers[i].link];
        const wf_culprit culprit = wf_blame_link(audit->world, peers[i].link, 0);
        const double other = amount_in(link, !column);
        if (i < empty && empty * 8 <= filled && with_other * 8 <= filled && other >= least / 2 && other <= usual * 2)
            wf_flag(audit, WF_FLAW_wrong_column, culprit,
                    "%s has a %s of %.15g and no %s, where %zu of the %zu links of kind %s have a %s; move the value",
                    wf_quote(link->name).text, amount_columns[!column], other, amount_columns[column], filled, count,
                    wf_quote(link->kind).text, amount_columns[column]);
        else if (peers[i].value > usual * ODD_FACTOR)
            wf_flag(audit, WF_FLAW_odd_value, culprit,
                    "%s has a %s of %.15g, where links of kind %s seldom have more than %.15g; look for a slipped "
                    "digit or column",
                    wf_quote(link->name).text, amount_columns[column], peers[i].value, wf_quote(link->kind).text,
                    usual);
    }
}

static void check_amounts(wf_audit *audit, link_amount *amounts, int column)
{
    const wf_world *world = audit->world;
    size_t count = 0;
    for (uint32_t i = 0; i < world->blueprint.links.count; i++)
        if (wf_is_authored_link(world, i))
            amounts[count++] =
                (link_amount){amount_in(&world->blueprint.links.items[i], column), world->links[i].kind, i};
    qsort(amounts, count, sizeof *amounts, by_kind_and_amount);
    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count && amounts[next].kind == amounts[first].kind)
            next++;
        compare_with_peers(audit, amounts + first, next - first, column);
    }
}

static bool is_bare_number(const char *text)
{
    return text && *text && text[strspn(text, " +-.0123456789")] == '\0';
}

/* It compiles, and is about nothing but attributes that real conditions test. */
static bool reads_as_condition(const wf_world *world, const char *text)
{
    if (!text || !strpbrk(text, "<>="))
        return false;
    wf_conditions trial = {0};
    uint32_t id;
    bool reads = wf_condition_compile(&trial, text, &id, NULL) == WF_OK && trial.attributes.count > 0;
    for (size_t i = 0; reads && i < trial.attributes.count; i++)
        reads = wf_names_find(&world->conditions.attribute_names, trial.attributes.items[i]) != WF_NONE;
    wf_conditions_free(&trial);
    return reads;
}

static void check_link_texts(wf_audit *audit, uint32_t number)
{
    const wf_link_def *link = &audit->world->blueprint.links.items[number];
    const wf_culprit culprit = wf_blame_link(audit->world, number, 0);
    if (is_bare_number(link->condition))
        wf_flag(audit, WF_FLAW_wrong_column, culprit,
                "%s requires %s, which is only a number; move it to its column, or name the attribute",
                wf_quote(link->name).text, wf_quote(link->condition).text);
    else if (audit->world->links[number].condition == WF_NONE && reads_as_condition(audit->world, link->data))
        wf_flag(audit, WF_FLAW_wrong_column, culprit,
                "%s is open to all, but its data, %s, reads as a condition; move that to requires",
                wf_quote(link->name).text, wf_quote(link->data).text);
}

void wf_check_columns(wf_audit *audit)
{
    link_amount *amounts = wf_allocate(link_amount, audit->world->blueprint.links.count);
    if (!wf_audit_had(audit, amounts != NULL))
        return;
    check_amounts(audit, amounts, COST);
    check_amounts(audit, amounts, PRICE);
    free(amounts);
    for (uint32_t i = 0; i < audit->world->blueprint.links.count; i++)
        if (wf_is_authored_link(audit->world, i))
            check_link_texts(audit, i);
}
