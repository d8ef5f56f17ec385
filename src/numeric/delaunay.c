#include "numeric/delaunay.h"

#include "base/sort.h"

#include <libqhull_r/qhull_ra.h>

static int in_order(const void *first, const void *second) {
    const ohp_edge *a = first, *b = second;
    return a->from != b->from ? OHP_COMPARE(a->from, b->from) : OHP_COMPARE(a->to, b->to);
}

/* Each side of each triangle; an inner one comes twice. */
static size_t list_sides(qhT *qh, ohp_edge *sides) {
    size_t count = 0;
    for (facetT *facet = qh->facet_list; facet && facet->next; facet = facet->next) {
        for (int corner = 0; !facet->upperdelaunay && corner < 3; corner++) {
            int a = qh_pointid(qh, SETelemt_(facet->vertices, corner, vertexT)->point);
            int b = qh_pointid(qh, SETelemt_(facet->vertices, (corner + 1) % 3, vertexT)->point);
            sides[count++] = (ohp_edge){.from = (uint32_t)(a < b ? a : b), .to = (uint32_t)(a < b ? b : a)};
        }
    }
    return count;
}

ohp_status ohp_delaunay(ohp_arena *arena, const double *points, size_t count, ohp_edge **edges,
                        size_t *edge_count, ohp_error *error) {
    OHP_SCRATCH(scratch);
    char options[] = "qhull d Qbb Qc Qz Qt Q12", complaint[256] = "";
    qhT *qh = OHP_NEW(&scratch, qhT, 1);
    coordT *coordinates = ohp_copy(&scratch, points, 2 * count, sizeof *points);
    ohp_edge *sides = OHP_NEW(&scratch, ohp_edge, 6 * count); /* a triangulation has under 2 n triangles */
    OHP_TRY(ohp_arena_check(&scratch, error));
    FILE *log = fmemopen(complaint, sizeof complaint - 1, "w");
    if (!log) return ohp_out_of_memory(error);
    qh_zero(qh, log);
    int failure = qh_new_qhull(qh, 2, (int)count, coordinates, False, options, NULL, log), long_count,
        long_bytes;
    size_t side_count = failure ? 0 : list_sides(qh, sides), kept = 0;
    qh_freeqhull(qh, !qh_ALL);
    qh_memfreeshort(qh, &long_count, &long_bytes);
    fclose(log);
    if (failure)
        return ohp_fail(error, failure == qh_ERRmem ? OHP_TOO_LARGE : OHP_FAILED, "cannot triangulate: %s",
                        complaint);
    qsort(sides, side_count, sizeof *sides, in_order);
    for (size_t i = 0; i < side_count; i++)
        if (kept == 0 || in_order(&sides[kept - 1], &sides[i])) sides[kept++] = sides[i];
    *edges = ohp_copy(arena, sides, kept, sizeof *sides);
    *edge_count = kept;
    return ohp_arena_check(arena, error);
}
