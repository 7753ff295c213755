/* The index and its gates against Dijkstra's search, on seeded random graphs. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "index/ancestry.h"
#include "index/gates.h"
#include "index/potential.h"
#include "index/rows.h"
#include "tests/support/plain_grid.h"

enum { MOST_NODES = 300, PLENTY = 1000000 };

/* Mostly between near numbers, so that it has small cuts; with loops, twin arcs and many ties. */
static wf_graph random_graph(wf_dice *dice)
{
    const int nodes = wf_roll(dice, 1, MOST_NODES), reach = wf_roll(dice, 1, 30),
              dearest = wf_chance(dice, 50) ? 2 : 1000;
    wf_graph graph = {.node_count = (uint32_t)nodes, .symmetric = wf_chance(dice, 50)};
    for (int count = wf_roll(dice, 0, 4 * nodes); count > 0; count--) {
        const int tail = wf_roll(dice, 0, nodes - 1), head = (tail + 30 * nodes + wf_roll(dice, -reach, reach)) % nodes;
        assert_true(
            wf_array_push(&graph.arcs, (wf_arc){(uint32_t)tail, (uint32_t)head, (wf_cost)wf_roll(dice, 1, dearest)}));
    }
    return graph;
}

static wf_plain_search flood(const wf_graph *graph, uint32_t start)
{
    wf_plain_search search = wf_plain_search_begin(graph->node_count);
    wf_plain_search_offer(&search, (int)start, 0);
    for (int node; (node = wf_plain_search_pop(&search)) >= 0;)
        for (size_t i = 0; i < graph->arcs.count; i++) {
            const wf_arc arc = graph->arcs.items[i];
            if ((int)arc.tail == node)
                wf_plain_search_offer(&search, (int)arc.head, search.costs[node] + (double)arc.cost);
            if ((int)arc.head == node && graph->symmetric)
                wf_plain_search_offer(&search, (int)arc.tail, search.costs[node] + (double)arc.cost);
        }
    return search;
}

static wf_cost cost_along(const wf_graph *graph, const wf_index *index, const uint32_t *ranks, size_t count)
{
    wf_cost total = 0;
    for (size_t i = 1; i < count; i++) {
        wf_cost least = WF_NO_COST;
        for (size_t j = 0; j < graph->arcs.count; j++) {
            const wf_arc arc = graph->arcs.items[j];
            const uint32_t tail = index->rank[arc.tail], head = index->rank[arc.head];
            const bool fits = (tail == ranks[i - 1] && head == ranks[i]) ||
                              (graph->symmetric && head == ranks[i - 1] && tail == ranks[i]);
            least = fits && arc.cost < least ? arc.cost : least;
        }
        assert_true(least < WF_NO_COST);
        total += least;
    }
    return total;
}

/* Returns the cost, and the way in `ranks` unless the index is damaged. */
static wf_cost ask(const wf_index *index, uint32_t from, uint32_t to, wf_ids *ranks)
{
    wf_climb climbs[2];
    wf_ids crossings = {0}, spare = {0};
    for (int side = 0; side < 2; side++) {
        wf_seed seed = {index->rank[side ? to : from], 0};
        assert_true(wf_climb_create(&climbs[side], index->node_count));
        wf_climb_run(&climbs[side], index, (wf_side)side, &(wf_seeds){&seed, 1, 1}, NULL);
    }
    const wf_seed meeting = wf_climbs_meet(&climbs[0], &climbs[1]);
    uint32_t first, last;
    ranks->count = 0;
    if (meeting.cost < WF_NO_COST && wf_climb_trace(&climbs[0], index, meeting.node, &crossings, &first) == WF_OK &&
        wf_climb_trace(&climbs[1], index, meeting.node, &crossings, &last) == WF_OK && wf_array_push(ranks, first) &&
        wf_index_unpack(index, &crossings, &spare, ranks) != WF_OK)
        ranks->count = 0;
    wf_climb_free(&climbs[0]);
    wf_climb_free(&climbs[1]);
    wf_array_free(&crossings);
    wf_array_free(&spare);
    return meeting.cost;
}

static wf_bytes index_bytes(const wf_graph *graph, uint32_t threads)
{
    wf_index *index = NULL;
    wf_bytes bytes = {0};
    assert_int_equal(wf_index_make(graph, PLENTY, threads, &index), WF_OK);
    assert_true(wf_index_write(index, &bytes));
    wf_index_destroy(index);
    return bytes;
}

static void a_stored_index_matches_dijkstra(void **state)
{
    (void)state;
    wf_ids ranks = {0};
    for (uint64_t seed = 0; seed < 200; seed++) {
        wf_dice dice = {seed, 0};
        wf_graph graph = random_graph(&dice);
        wf_bytes bytes = index_bytes(&graph, 1);
        wf_index *index = NULL;
        assert_int_equal(wf_index_read(bytes.items, bytes.count, graph.node_count, &index), WF_OK);
        const uint32_t from = (uint32_t)wf_roll(&dice, 0, (int)graph.node_count - 1);
        wf_plain_search best = flood(&graph, from);
        for (uint32_t to = 0; to < graph.node_count; to += 5) {
            const wf_cost cost = ask(index, from, to, &ranks);
            assert_int_equal(cost, isfinite(best.costs[to]) ? (wf_cost)best.costs[to] : WF_NO_COST);
            if (cost == WF_NO_COST)
                continue;
            assert_true(ranks.count > 0 && ranks.items[0] == index->rank[from] &&
                        ranks.items[ranks.count - 1] == index->rank[to]);
            assert_int_equal(cost_along(&graph, index, ranks.items, ranks.count), cost);
        }
        wf_plain_search_free(&best);
        wf_index_destroy(index);
        wf_array_free(&bytes);
        wf_graph_free(&graph);
    }
    wf_array_free(&ranks);
}

/* A few nodes are taken for new, and a few arcs are. */
static void an_inherited_order_matches_dijkstra(void **state)
{
    (void)state;
    wf_ids way = {0};
    int inherited = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        wf_dice dice = {seed, 0};
        wf_graph graph = random_graph(&dice);
        const int last = (int)graph.node_count - 1;
        wf_index *elder = NULL, *heir = NULL;
        uint32_t ranks[MOST_NODES];
        assert_int_equal(wf_index_make(&graph, PLENTY, 1, &elder), WF_OK);
        for (int node = 0; node <= last; node++)
            ranks[node] = wf_chance(&dice, seed % 10 ? 10 : 60) ? WF_NONE : elder->rank[node];
        for (int i = 0; i < 3; i++) {
            const uint32_t tail = (uint32_t)wf_roll(&dice, 0, last), head = (uint32_t)wf_roll(&dice, 0, last);
            assert_true(wf_array_push(&graph.arcs, (wf_arc){tail, head, 5}));
        }
        assert_int_equal(wf_index_make_after(&graph, &(wf_heritage){elder, ranks}, PLENTY, 1, &heir), WF_OK);
        wf_plain_search best = flood(&graph, 0);
        int swaps = 0;
        for (uint32_t to = 0; to < graph.node_count; to++) {
            assert_int_equal(ask(heir, 0, to, &way), isfinite(best.costs[to]) ? (wf_cost)best.costs[to] : WF_NO_COST);
            swaps += to > 0 && ranks[to] != WF_NONE && ranks[to - 1] != WF_NONE &&
                     (ranks[to] < ranks[to - 1]) != (heir->rank[to] < heir->rank[to - 1]);
        }
        inherited += swaps <= 6; /* two for each new arc */
        wf_plain_search_free(&best);
        wf_index_destroy(elder);
        wf_index_destroy(heir);
        wf_graph_free(&graph);
    }
    wf_array_free(&way);
    assert_true(inherited > 80);
}

/* An elder that is one long chain of parents, and arcs between near neighbours in it. */
static void a_very_deep_index_matches_dijkstra(void **state)
{
    (void)state;
    enum { DEPTH = 2200 };
    wf_dice dice = {7, 0};
    wf_ids way = {0};
    wf_graph graph = {.node_count = DEPTH};
    wf_index *chain = wf_index_allocate(DEPTH, 8 * DEPTH, true), *heir = NULL;
    for (uint32_t node = 0; node < DEPTH; node++) {
        chain->rank[node] = node;
        chain->parent[node] = node + 1 < DEPTH ? node + 1 : WF_NONE;
        for (uint32_t other = node > 4 ? node - 4 : 0; other <= node + 4 && other < DEPTH; other++)
            assert_true(wf_array_push(&graph.arcs, (wf_arc){node, other, (wf_cost)wf_roll(&dice, 1, 50)}));
    }
    assert_int_equal(wf_index_make_after(&graph, &(wf_heritage){chain, chain->rank}, PLENTY, 1, &heir), WF_OK);
    assert_memory_equal(heir->parent, chain->parent, DEPTH * sizeof *chain->parent);
    wf_plain_search best = flood(&graph, 80);
    for (uint32_t to = 0; to < 300; to++)
        assert_int_equal(ask(heir, 80, to, &way), (wf_cost)best.costs[to]);
    wf_plain_search_free(&best);
    wf_index_destroy(chain);
    wf_index_destroy(heir);
    wf_graph_free(&graph);
    wf_array_free(&way);
}

static void check_reunion(const wf_ancestry *ancestry, wf_reunion *reunion, wf_dice *dice, wf_climb *climbs)
{
    const wf_index *index = ancestry->index;
    wf_seed room[2][4];
    wf_seeds seeds[2];
    for (int side = 0; side < 2; side++) {
        seeds[side] = (wf_seeds){room[side], (size_t)wf_roll(dice, 0, 4), 4};
        for (int i = 0; i < 4; i++) {
            room[side][i].node = (uint32_t)wf_roll(dice, 0, (int)index->node_count - 1);
            room[side][i].cost = (wf_cost)wf_roll(dice, 0, 9);
        }
        wf_climb_run(&climbs[side], index, (wf_side)side, &seeds[side], NULL);
    }
    const wf_cost climbed = wf_climbs_meet(climbs, climbs + 1).cost;
    assert_int_equal(wf_ancestry_climb(ancestry, reunion, seeds, (wf_climb *[]){climbs, climbs + 1}), WF_OK);
    assert_int_equal(wf_climbs_meet(climbs, climbs + 1).cost, climbed);
}

static void an_ancestry_matches_the_climbs(void **state)
{
    (void)state;
    wf_reunion reunion = {0};
    wf_climb climbs[2];
    assert_true(wf_climb_create(climbs, MOST_NODES) && wf_climb_create(climbs + 1, MOST_NODES));
    for (uint64_t seed = 0; seed < 100; seed++) {
        wf_dice dice = {seed, 0};
        wf_graph graph = random_graph(&dice);
        wf_index *index = NULL;
        wf_ancestry *ancestry = NULL;
        assert_int_equal(wf_index_make(&graph, PLENTY, 1, &index), WF_OK);
        assert_int_equal(wf_ancestry_make(index, &ancestry), WF_OK);
        for (int i = 0; i < 50; i++)
            check_reunion(ancestry, &reunion, &dice, climbs);
        wf_ancestry_destroy(ancestry);
        wf_index_destroy(index);
        wf_graph_free(&graph);
    }
    wf_climb_free(climbs);
    wf_climb_free(climbs + 1);
    wf_reunion_free(&reunion);
}

/* Every node of a clique whose arcs are all needed has hundreds, more than one byte can tell apart. */
static void an_ancestry_follows_long_lists_of_arcs(void **state)
{
    (void)state;
    wf_dice dice = {0};
    wf_graph graph = {.node_count = MOST_NODES, .symmetric = true};
    for (uint32_t tail = 0; tail < MOST_NODES; tail++)
        for (uint32_t head = 0; head < tail; head++)
            assert_true(wf_array_push(&graph.arcs, (wf_arc){tail, head, (wf_cost)wf_roll(&dice, 100, 199)}));
    wf_index *index = NULL;
    wf_ancestry *ancestry = NULL;
    wf_reunion reunion = {0};
    wf_climb climbs[2];
    assert_true(wf_climb_create(climbs, MOST_NODES) && wf_climb_create(climbs + 1, MOST_NODES));
    assert_int_equal(wf_index_make(&graph, PLENTY, 1, &index), WF_OK);
    assert_int_equal(wf_ancestry_make(index, &ancestry), WF_OK);
    for (uint32_t arc = 0; arc < index->first[1]; arc++) {
        wf_seed ends[] = {{0, 0}, {wf_packed_node(index->arcs[arc]), 0}};
        const wf_seeds seeds[] = {{ends, 1, 1}, {ends + 1, 1, 1}};
        assert_int_equal(wf_ancestry_climb(ancestry, &reunion, seeds, (wf_climb *[]){climbs, climbs + 1}), WF_OK);
        assert_int_equal(wf_climbs_meet(climbs, climbs + 1).cost, wf_packed_cost(index->arcs[arc]));
    }
    assert_int_equal(index->first[1], MOST_NODES - 1);
    wf_climb_free(climbs);
    wf_climb_free(climbs + 1);
    wf_reunion_free(&reunion);
    wf_ancestry_destroy(ancestry);
    wf_index_destroy(index);
    wf_graph_free(&graph);
}

static void costs_too_great_for_an_ancestry_are_refused(void **state)
{
    (void)state;
    wf_arc arcs[] = {{0, 1, 1 << 27}, {1, 2, 1 << 27}, {2, 3, 1 << 27}, {3, 4, 1 << 27}};
    wf_index *index = NULL;
    wf_ancestry *ancestry = NULL;
    assert_int_equal(wf_index_make(&(wf_graph){5, 0, true, {arcs, 4, 4}, NULL}, PLENTY, 1, &index), WF_OK);
    assert_int_equal(wf_ancestry_make(index, &ancestry), WF_TOO_LARGE);
    wf_index_destroy(index);
}

static void rows_are_lowered_alike_on_every_processor(void **state)
{
    (void)state;
    enum { LONGEST = 40 };
    wf_dice dice = {0};
    for (uint32_t count = 0; count <= LONGEST; count++) {
        uint32_t row[LONGEST + WF_ROW_LANES], plain[LONGEST + WF_ROW_LANES], quick[LONGEST + WF_ROW_LANES];
        for (size_t i = 0; i < WF_COUNT_OF(row); i++) {
            row[i] = (uint32_t)wf_roll(&dice, 0, 99);
            plain[i] = quick[i] = (uint32_t)wf_roll(&dice, 0, 150);
        }
        wf_plain_lower(plain, row, count, 7);
        wf_quickest_lower()(quick, row, count, 7);
        assert_memory_equal(plain, quick, sizeof plain);
    }
}

static void the_index_does_not_depend_on_the_threads(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        wf_graph graph = random_graph(&(wf_dice){seed, 0});
        wf_bytes one = index_bytes(&graph, 1), four = index_bytes(&graph, 4);
        assert_int_equal(one.count, four.count);
        assert_memory_equal(one.items, four.items, one.count);
        wf_array_free(&one);
        wf_array_free(&four);
        wf_graph_free(&graph);
    }
}

static void passages_keep_the_costs_between_gates(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        wf_dice dice = {seed, 0};
        wf_graph graph = random_graph(&dice);
        wf_index *index = NULL;
        wf_gates *gates = NULL;
        uint32_t ranks[MOST_NODES], count = (graph.node_count + 9) / 10;
        assert_int_equal(wf_index_make(&graph, PLENTY, 1, &index), WF_OK);
        for (size_t gate = 0; gate < count; gate++)
            ranks[gate] = index->rank[10 * gate];
        assert_int_equal(wf_gates_make(index, ranks, count, (uint32_t)wf_roll(&dice, 1, 12), &gates), WF_OK);
        wf_graph between = {.node_count = (uint32_t)gates->nodes.count, .symmetric = graph.symmetric};
        for (size_t i = 0; i < gates->passages.count; i++) {
            const wf_passage way = gates->passages.items[i];
            assert_true(wf_array_push(&between.arcs, (wf_arc){way.from, way.to, way.cost}));
            assert_int_equal(cost_along(&graph, index, gates->passage_nodes.items + way.first_node, way.node_count),
                             way.cost);
        }
        wf_plain_search whole = flood(&graph, 0), by_passages = flood(&between, 0);
        for (size_t gate = 0; gate < count; gate++)
            assert_true(by_passages.costs[gate] == whole.costs[10 * gate]);
        wf_plain_search_free(&whole);
        wf_plain_search_free(&by_passages);
        wf_gates_destroy(gates);
        wf_index_destroy(index);
        wf_graph_free(&between);
        wf_graph_free(&graph);
    }
}

typedef struct gate_truth {
    const wf_gates *gates;
    wf_cost by_rank[MOST_NODES];
} gate_truth;

static wf_cost true_gate_cost(void *context, uint32_t gate)
{
    const gate_truth *truth = context;
    return truth->by_rank[truth->gates->nodes.items[gate]];
}

static void potentials_match_dijkstra_with_gates_and_without(void **state)
{
    (void)state;
    wf_potential potential = {0};
    wf_climb climb;
    assert_true(wf_climb_create(&climb, MOST_NODES));
    for (uint64_t seed = 0; seed < 150; seed++) {
        wf_dice dice = {seed, 0};
        wf_graph graph = random_graph(&dice);
        wf_index *index = NULL;
        wf_gates *gates = NULL;
        uint32_t ranks[MOST_NODES], count = (graph.node_count + 9) / 10;
        assert_int_equal(wf_index_make(&graph, PLENTY, 1, &index), WF_OK);
        for (size_t gate = 0; gate < count; gate++)
            ranks[gate] = index->rank[10 * gate];
        if (seed % 2)
            assert_int_equal(wf_gates_make(index, ranks, count, (uint32_t)wf_roll(&dice, 1, 12), &gates), WF_OK);
        for (wf_arc *arc = graph.arcs.items; arc && arc < graph.arcs.items + graph.arcs.count; arc++)
            *arc = (wf_arc){arc->head, arc->tail, arc->cost};
        const uint32_t goal = (uint32_t)wf_roll(&dice, 0, (int)graph.node_count - 1);
        wf_plain_search back = flood(&graph, goal);
        gate_truth truth = {.gates = gates};
        for (uint32_t node = 0; node < graph.node_count; node++)
            truth.by_rank[index->rank[node]] = isfinite(back.costs[node]) ? (wf_cost)back.costs[node] : WF_NO_COST;
        wf_climb_run(&climb, index, WF_BACKWARD, &(wf_seeds){&(wf_seed){index->rank[goal], 0}, 1, 1},
                     gates ? gates->is_gate : NULL);
        assert_true(wf_potential_begin(&potential, (wf_potential_goal){index, &climb, gates, true_gate_cost, &truth}));
        for (uint32_t node = 0; node < graph.node_count; node++)
            assert_int_equal(wf_potential_at(&potential, index->rank[node]), truth.by_rank[index->rank[node]]);
        wf_plain_search_free(&back);
        wf_gates_destroy(gates);
        wf_index_destroy(index);
        wf_graph_free(&graph);
    }
    wf_climb_free(&climb);
    wf_potential_free(&potential);
}

/* Under the sanitizers this also shows that whatever is accepted is safe to search. */
static void damaged_bytes_are_refused_or_harmless(void **state)
{
    (void)state;
    wf_ids ranks = {0};
    int refused = 0, accepted = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        wf_dice dice = {seed, 0};
        wf_graph graph = random_graph(&dice);
        wf_bytes bytes = index_bytes(&graph, 1);
        wf_index *index = NULL;
        assert_int_equal(wf_index_read(bytes.items, bytes.count - 1, graph.node_count, &index), WF_BAD_WORLD);
        assert_int_equal(wf_index_read(bytes.items, bytes.count, graph.node_count + 1, &index), WF_BAD_WORLD);
        for (int i = 0; i < 300; i++) {
            uint8_t *byte = &bytes.items[wf_roll(&dice, 0, (int)bytes.count - 1)], before = *byte;
            *byte = (uint8_t)wf_roll(&dice, 0, 255);
            if (wf_index_read(bytes.items, bytes.count, graph.node_count, &index) != WF_OK) {
                refused++;
                *byte = before;
                continue;
            }
            accepted++;
            ask(index, (uint32_t)i % graph.node_count, (uint32_t)(7 * i) % graph.node_count, &ranks);
            wf_index_destroy(index);
        }
        wf_array_free(&bytes);
        wf_graph_free(&graph);
    }
    wf_array_free(&ranks);
    assert_true(refused > 1000 && accepted > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stored_index_matches_dijkstra),
        cmocka_unit_test(an_inherited_order_matches_dijkstra),
        cmocka_unit_test(a_very_deep_index_matches_dijkstra),
        cmocka_unit_test(an_ancestry_matches_the_climbs),
        cmocka_unit_test(an_ancestry_follows_long_lists_of_arcs),
        cmocka_unit_test(costs_too_great_for_an_ancestry_are_refused),
        cmocka_unit_test(rows_are_lowered_alike_on_every_processor),
        cmocka_unit_test(the_index_does_not_depend_on_the_threads),
        cmocka_unit_test(passages_keep_the_costs_between_gates),
        cmocka_unit_test(potentials_match_dijkstra_with_gates_and_without),
        cmocka_unit_test(damaged_bytes_are_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
