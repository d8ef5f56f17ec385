#include "numeric/sparse.h"

#include <stdlib.h>

ohp_status ohp_sparse_from_places(ohp_arena *arena, size_t nodes, const uint64_t *places, size_t count,
                                  ohp_sparse *matrix, ohp_error *error) {
    *matrix = (ohp_sparse){.nodes = nodes,
                           .start = OHP_NEW(arena, size_t, nodes + 1),
                           .sources = OHP_NEW(arena, uint32_t, count),
                           .weights = OHP_NEW(arena, double, count)};
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t row = 0, k = 0; row < nodes; row++) {
        for (; k < count && places[k] < (row + 1) * nodes; k++)
            matrix->sources[k] = (uint32_t)(places[k] - row * nodes);
        matrix->start[row + 1] = k;
    }
    return OHP_OK;
}

typedef struct {
    uint32_t level, length, row;
} row_key;

static int by_level_then_longest(const void *first, const void *second) {
    const row_key *a = first, *b = second;
    if (a->level != b->level) return a->level < b->level ? -1 : 1;
    if (a->length != b->length) return a->length > b->length ? -1 : 1;
    return a->row < b->row ? -1 : 1;
}

/* Numbers the rows, fills in where each slice starts, and returns the number of slices. */
static size_t place_rows(row_key *keys, size_t rows, uint32_t *position, size_t *start) {
    size_t slices = 0;
    qsort(keys, rows, sizeof *keys, by_level_then_longest);
    for (size_t i = 0, next = 0; i < rows; i++) {
        if (i > 0 && keys[i].level != keys[i - 1].level) next = slices * OHP_STRIP;
        if (next % OHP_STRIP == 0) {
            start[slices + 1] = start[slices] + keys[i].length;
            slices++;
        }
        position[keys[i].row] = (uint32_t)next++;
    }
    return slices;
}

typedef struct {
    uint32_t source;
    double weight;
} link_key;

static int by_source(const void *a, const void *b) {
    return ((const link_key *)a)->source < ((const link_key *)b)->source ? -1 : 1;
}

static ohp_status fill_slices(const ohp_sparse *matrix, const uint32_t *position, const size_t *start,
                              double *weights, uint32_t *sources, ohp_error *error) {
    OHP_SCRATCH(scratch);
    link_key *links = OHP_NEW(&scratch, link_key, matrix->nodes);
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t row = 0; row < matrix->nodes; row++) {
        size_t count = 0, first = start[position[row] / OHP_STRIP] * OHP_STRIP + position[row] % OHP_STRIP;
        for (size_t k = matrix->start[row]; k < matrix->start[row + 1]; k++)
            links[count++] = (link_key){.source = position[matrix->sources[k]], .weight = matrix->weights[k]};
        if (sources) qsort(links, count, sizeof *links, by_source);
        for (size_t i = 0; i < count; i++) {
            weights[first + (sources ? i : links[i].source) * OHP_STRIP] = links[i].weight;
            if (sources) sources[first + i * OHP_STRIP] = links[i].source;
        }
    }
    return OHP_OK;
}

ohp_status ohp_sparse_slice(ohp_arena *arena, const ohp_sparse *matrix, const uint32_t *level,
                            uint32_t *position, ohp_sliced *sliced, ohp_error *error) {
    size_t n = matrix->nodes;
    bool dense =
        !level && ohp_sparse_links(matrix) > n * n / 2; /* then reading zeros costs less than sources */
    size_t *start = OHP_NEW(arena, size_t, n + 1);
    row_key *keys = OHP_NEW(arena, row_key, n);
    OHP_TRY(ohp_arena_check(arena, error));
    for (uint32_t row = 0; row < n; row++)
        keys[row] = (row_key){.level = level ? level[row] : 0,
                              .length = (uint32_t)(dense ? n : matrix->start[row + 1] - matrix->start[row]),
                              .row = row};
    size_t slices = place_rows(keys, n, position, start);

    double *weights = OHP_NEW(arena, double, start[slices] * OHP_STRIP);
    uint32_t *sources = dense ? NULL : OHP_NEW(arena, uint32_t, start[slices] * OHP_STRIP);
    OHP_TRY(ohp_arena_check(arena, error));
    *sliced = (ohp_sliced){.slices = slices, .start = start, .weights = weights, .sources = sources};
    return fill_slices(matrix, position, start, weights, sources, error);
}

size_t ohp_sliced_slot(const ohp_sliced *sliced, size_t from, size_t to, size_t links_into_it) {
    size_t first = sliced->start[to / OHP_STRIP] * OHP_STRIP + to % OHP_STRIP,
           term = sliced->sources ? 0 : from;
    for (size_t count = links_into_it; sliced->sources && count > 1; count -= count / 2)
        term += sliced->sources[first + (term + count / 2) * OHP_STRIP] <= from ? count / 2 : 0;
    return first + term * OHP_STRIP;
}
