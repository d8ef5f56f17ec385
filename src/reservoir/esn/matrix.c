/* An ESN's matrix: given in a file, or wired by a topology, then restricted. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/sort.h"
#include "io/table.h"
#include "reservoir/esn/esn.h"
#include "reservoir/esn/topology.h"

enum { DEFAULT_UNITS = 100, MOST_UNITS = 100000000, BYTES_PER_LINK = 48 };

void ohp_draw_weights(ohp_random *random, ohp_distribution distribution, double *weights, size_t count) {
    /* Exactly half of the signs are negative. An odd count is rounded up or down at random. */
    size_t negatives = (count + ohp_random_below(random, 2)) / 2;
    for (size_t i = 0; i < count; i++) {
        bool negative = distribution == OHP_SIGN && ohp_random_below(random, count - i) < negatives;
        negatives -= negative;
        /* Weights are rounded to floats, so that a large matrix can be stored in half the
         * memory without loss. */
        weights[i] = distribution == OHP_UNIFORM  ? (float)ohp_random_between(random, -1, 1)
                     : distribution == OHP_NORMAL ? (float)ohp_random_normal(random)
                     : negative                   ? -1
                                                  : 1;
    }
}

/* The number of units, from `units` or else the rows of the input or bias file; `fallback` if none is given. */
static size_t stated_units(const ohp_esn_config *c, size_t fallback) {
    if (c->units != OHP_UNSET) return (size_t)c->units;
    const ohp_table *table = c->input_weights.table ? c->input_weights.table : c->bias_weights.table;
    return table ? table->rows : fallback;
}

static ohp_status read_dense(ohp_arena *arena, const ohp_esn_config *c, ohp_sparse *matrix, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_table *table = c->weights.table;
    size_t n = table->rows, count = 0;
    if (table->columns != n)
        return ohp_blame(error, &c->weights,
                         "%s is %zu x %zu; give a square array, or a list with the header from,to,weight",
                         table->path, n, table->columns);
    if (c->units != OHP_UNSET && (size_t)c->units != n)
        return ohp_blame(error, &c->units, "%ld does not match %s, which is %zu x %zu", c->units, table->path,
                         n, n);
    const double *dense = NULL;
    uint64_t *places = OHP_NEW(&scratch, uint64_t, n * n);
    OHP_TRY(ohp_arena_check(&scratch, error));
    OHP_TRY(ohp_table_numbers(&scratch, table, NULL, n, &dense, error));
    for (size_t place = 0; place < n * n; place++)
        if (dense[place] != 0) places[count++] = place;
    OHP_TRY(ohp_sparse_from_places(arena, n, places, count, matrix, error));
    for (size_t k = 0; k < count; k++) matrix->weights[k] = dense[places[k]];
    return OHP_OK;
}

typedef struct {
    uint64_t place;
    size_t row;
} listed_link;

/* Compares listed links, or plain places, since a link's place is its first field. */
static int by_place(const void *first, const void *second) {
    return OHP_COMPARE(*(const uint64_t *)first, *(const uint64_t *)second);
}

static ohp_status read_list(ohp_arena *arena, const ohp_esn_config *c, ohp_sparse *matrix, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_table *table = c->weights.table;
    const double *rows = NULL;
    ohp_columns columns;
    size_t named = 0, count = table->rows;
    OHP_TRY(ohp_table_select(
        &scratch, table, &(ohp_list){.count = 3, .texts = OHP_WORDS("from", "to", "weight")}, &columns, error));
    OHP_TRY(ohp_table_numbers(&scratch, table, &columns, count, &rows, error));
    ohp_param node = {.type = OHP_INTEGER, .max = (double)stated_units(c, MOST_UNITS) - 1 + 1e-9};
    for (size_t i = 0; i < 3 * count; i++) {
        if (i % 3 < 2 && ohp_param_check(&node, rows[i], error))
            return ohp_table_locate(table, i / 3, columns.index[i % 3], error);
        if (i % 3 < 2) named = ohp_max(named, (size_t)rows[i] + 1);
    }
    size_t n = stated_units(c, named);
    listed_link *links = OHP_NEW(&scratch, listed_link, count);
    uint64_t *places = OHP_NEW(&scratch, uint64_t, count);
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t i = 0; i < count; i++)
        links[i] = (listed_link){.place = (uint64_t)rows[3 * i + 1] * n + (uint64_t)rows[3 * i], .row = i};
    qsort(links, count, sizeof *links, by_place);
    for (size_t k = 0; k < count; k++) {
        places[k] = links[k].place;
        if (k == 0 || places[k] != places[k - 1]) continue;
        return ohp_fail_at(error, table, ohp_max(links[k].row, links[k - 1].row), columns.index[1],
                           "this link is listed twice");
    }
    OHP_TRY(ohp_sparse_from_places(arena, n, places, count, matrix, error));
    for (size_t k = 0; k < count; k++) matrix->weights[k] = rows[3 * links[k].row + 2];
    return OHP_OK;
}

/* Sorts the links, and drops repeats and those that a restriction forbids. Without cycles,
 * links run upwards. */
static void restrict_wiring(ohp_wiring *wiring, bool cycles, bool loops) {
    bool sorted = true;
    for (size_t k = 1; k < wiring->count; k++) sorted &= wiring->places[k - 1] < wiring->places[k];
    if (!sorted) ohp_sort_integers(wiring->places, wiring->count);
    size_t kept = 0;
    for (size_t k = 0; k < wiring->count; k++) {
        uint64_t place = wiring->places[k], to = place / wiring->units, from = place % wiring->units;
        bool allowed = from == to ? loops : cycles || from < to;
        if (allowed && (kept == 0 || wiring->places[kept - 1] != place)) wiring->places[kept++] = place;
    }
    wiring->count = kept;
}

static ohp_status generate(ohp_arena *arena, const ohp_esn_config *c, ohp_seed seed, ohp_sparse *matrix,
                           ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_topology *topology = (const ohp_topology *)c->topology.kind;
    ohp_wiring wiring = {.units = stated_units(c, DEFAULT_UNITS),
                         .random = ohp_random_stream(seed, "topology")};
    double most = topology->most_links(c->topology.config, (double)wiring.units);
    OHP_TRY(ohp_blame_on(&c->units, ohp_memory_check(BYTES_PER_LINK * most, error), error));
    wiring.places = OHP_NEW(&scratch, uint64_t, (size_t)most);
    OHP_TRY(ohp_arena_check(&scratch, error));
    OHP_TRY(topology->wire(c->topology.config, &wiring, error));
    restrict_wiring(&wiring, c->cycles && !topology->feeds_forward,
                    c->loops == OHP_UNSET ? !topology->feeds_forward : c->loops);
    OHP_TRY(ohp_sparse_from_places(arena, wiring.units, wiring.places, wiring.count, matrix, error));
    ohp_random random = ohp_random_stream(seed, "weights");
    int usual = topology->regular ? OHP_CONSTANT : OHP_UNIFORM;
    ohp_draw_weights(&random, c->weights.word == OHP_UNSET ? usual : c->weights.word, matrix->weights,
                     wiring.count);
    return OHP_OK;
}

static ohp_status check_no_loops(const ohp_sparse *matrix, const void *field, ohp_error *error) {
    for (size_t node = 0; node < matrix->nodes; node++)
        for (size_t k = matrix->start[node]; k < matrix->start[node + 1]; k++)
            if (matrix->sources[k] == node)
                return ohp_blame(error, field, "the weights link node %zu to itself", node);
    return OHP_OK;
}

ohp_status ohp_esn_levels(const ohp_sparse *matrix, bool loops_allowed, const void *field, uint32_t *level,
                          ohp_error *error) {
    OHP_SCRATCH(scratch);
    size_t n = matrix->nodes, components = 0;
    uint32_t *component = OHP_NEW(&scratch, uint32_t, n), *order = OHP_NEW(&scratch, uint32_t, n);
    OHP_TRY(ohp_arena_check(&scratch, error));
    if (!loops_allowed) OHP_TRY(check_no_loops(matrix, field, error));
    OHP_TRY(ohp_sparse_components(matrix, component, &components, error));
    if (components < n)
        return ohp_blame(error, field, "the weights have a cycle, so their nodes cannot be put in order");
    for (uint32_t node = 0; node < n; node++) order[component[node]] = node;
    for (size_t i = 0; level && i < n; i++)
        for (size_t node = order[i], k = matrix->start[node]; k < matrix->start[node + 1]; k++)
            level[node] = (uint32_t)ohp_max(level[node], level[matrix->sources[k]] + 1);
    return OHP_OK;
}

/* The absolute weights out of each node sum to 1. */
static ohp_status conserve(ohp_sparse *matrix, ohp_error *error) {
    OHP_SCRATCH(scratch);
    double *totals = OHP_NEW(&scratch, double, matrix->nodes);
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t k = 0; k < ohp_sparse_links(matrix); k++)
        totals[matrix->sources[k]] += fabs(matrix->weights[k]);
    for (size_t k = 0; k < ohp_sparse_links(matrix); k++)
        if (matrix->weights[k] != 0) matrix->weights[k] /= totals[matrix->sources[k]];
    return OHP_OK;
}

/* A restriction shapes a generated matrix, but only checks a given one: no link of the user's is dropped. */
ohp_status ohp_esn_matrix(ohp_arena *arena, const ohp_esn_config *c, ohp_seed seed, ohp_sparse *matrix,
                          ohp_error *error) {
    const ohp_table *table = c->weights.table;
    if (!table) {
        OHP_TRY(generate(arena, c, seed, matrix, error));
    } else {
        OHP_TRY((ohp_table_find(table, "from") == OHP_UNSET ? read_dense : read_list)(arena, c, matrix, error));
        if (!c->loops) OHP_TRY(check_no_loops(matrix, &c->loops, error));
        if (!c->cycles) OHP_TRY(ohp_esn_levels(matrix, true, &c->cycles, NULL, error));
    }
    return c->conservative ? conserve(matrix, error) : OHP_OK;
}

ohp_status ohp_esn_archive_matrix(ohp_arena *arena, const ohp_archive *archive, ohp_sparse *matrix,
                                  ohp_error *error) {
    OHP_TRY(ohp_archive_count(archive, "units", &matrix->nodes, error));
    size_t n = matrix->nodes;
    double *saved = archive->loading ? NULL : ohp_archive_add(archive, "links", ohp_sparse_links(matrix), 3);
    for (size_t row = 0; saved && row < n; row++)
        for (size_t k = matrix->start[row]; k < matrix->start[row + 1]; k++)
            memcpy(saved + 3 * k, (double[]){matrix->sources[k], (double)row, matrix->weights[k]},
                   3 * sizeof *saved);
    if (!archive->loading) return archive->arena ? ohp_arena_check(archive->arena, error) : OHP_OK;

    OHP_SCRATCH(scratch);
    const ohp_array *links = NULL, *bias = NULL;
    OHP_TRY(ohp_archive_find(archive, "links", 3, &links, error));
    OHP_TRY(ohp_archive_find(archive, "bias", 1, &bias, error));
    uint64_t *places = OHP_NEW(&scratch, uint64_t, links->rows);
    OHP_TRY(ohp_arena_check(&scratch, error));
    bool sound = n > 0 && n == bias->rows;
    for (size_t k = 0; sound && k < links->rows; k++) {
        const double *link = links->values + 3 * k;
        sound = link[0] >= 0 && link[0] < (double)n && link[1] >= 0 && link[1] < (double)n && isfinite(link[2]);
        if (sound) places[k] = (uint64_t)link[1] * n + (uint64_t)link[0];
        sound = sound && (k == 0 || places[k - 1] < places[k]);
    }
    if (!sound) return ohp_damaged_model("its links do not fit its units", error);
    OHP_TRY(ohp_sparse_from_places(arena, n, places, links->rows, matrix, error));
    for (size_t k = 0; k < links->rows; k++) matrix->weights[k] = links->values[3 * k + 2];
    return OHP_OK;
}
