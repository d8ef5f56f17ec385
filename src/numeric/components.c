#include "numeric/sparse.h"

/* Tarjan's algorithm, following links backwards, with its own stack in place of recursion. */
typedef struct {
    uint32_t *found, *lowest; /* per node: when it was reached, from 1, and the earliest open node it reaches */
    uint32_t *open, *path;
    size_t *next_link;
    uint32_t clock, open_count, depth;
} search;

static const uint32_t CLOSED = UINT32_MAX;

static void enter(search *s, const ohp_sparse *matrix, uint32_t node) {
    s->found[node] = s->lowest[node] = ++s->clock;
    s->open[s->open_count++] = s->path[s->depth++] = node;
    s->next_link[node] = matrix->start[node];
}

static void explore(search *s, const ohp_sparse *matrix, uint32_t *component, size_t *count) {
    while (s->depth) {
        uint32_t node = s->path[s->depth - 1];
        if (s->next_link[node] < matrix->start[node + 1]) {
            uint32_t source = matrix->sources[s->next_link[node]];
            if (!s->found[source]) {
                enter(s, matrix, source);
                continue;
            }
            s->lowest[node] = (uint32_t)ohp_min(s->lowest[node], s->lowest[source]);
            s->next_link[node]++;
            continue;
        }
        s->depth--;
        if (s->lowest[node] != s->found[node]) continue;
        while (s->lowest[node] != CLOSED) {
            uint32_t member = s->open[--s->open_count];
            s->lowest[member] = CLOSED;
            component[member] = (uint32_t)*count;
        }
        ++*count;
    }
}

ohp_status ohp_sparse_components(const ohp_sparse *matrix, uint32_t *component, size_t *count,
                                 ohp_error *error) {
    OHP_SCRATCH(scratch);
    size_t n = matrix->nodes;
    search s = {.found = OHP_NEW(&scratch, uint32_t, n),
                .lowest = OHP_NEW(&scratch, uint32_t, n),
                .open = OHP_NEW(&scratch, uint32_t, n),
                .path = OHP_NEW(&scratch, uint32_t, n),
                .next_link = OHP_NEW(&scratch, size_t, n)};
    OHP_TRY(ohp_arena_check(&scratch, error));
    *count = 0;
    for (uint32_t node = 0; node < n; node++) {
        if (s.found[node]) continue;
        enter(&s, matrix, node);
        explore(&s, matrix, component, count);
    }
    return OHP_OK;
}
