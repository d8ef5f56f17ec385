/* What `simulate` and `maze` print. */
#include "report/report.h"
#include "report/tables/table.h"
#include "reservoir/circuit/network.h"

#include <string.h>

ohp_status ohp_describe_simulation(const ohp_batch *batch, ohp_style style, char **text, ohp_error *error) {
    OHP_SCRATCH(arena);
    ohp_document d = ohp_document_start(&arena);
    ohp_outcome outcome = {.arena = &arena};
    ohp_put_whole(&d.root, "steps", "Steps", (double)batch->step);
    ohp_put_whole(&d.root, "inputs", "Inputs", (double)batch->structure->setup.inputs);
    ohp_put_whole(&d.root, "features", "Sensed states", (double)batch->structure->features);
    ohp_batch_report(batch, 0, &outcome);
    for (const ohp_score *score = outcome.scores; score; score = score->next)
        ohp_put_whole(&d.root, score->metric.name, score->metric.label, score->value);
    return ohp_render_document(&d, style, text, error);
}

ohp_status ohp_describe_maze(const ohp_batch *batch, const char *layout, const ohp_route *route,
                             ohp_style style, char **text, ohp_error *error) {
    OHP_SCRATCH(arena);
    const ohp_network *network = &((const ohp_circuit *)batch->structure->own)->network;
    bool *passed = OHP_NEW(&arena, bool, network->nodes);
    char *marked = ohp_copy(&arena, layout, strlen(layout) + 1, 1);
    OHP_TRY(ohp_arena_check(&arena, error));
    if (style != OHP_AS_JSON) { /* The answer is a picture. */
        for (size_t i = 1; i < route->length; i++) passed[route->nodes[i]] = true;
        ohp_maze_mark(marked, passed);
        if (asprintf(text, "%s\nThe shortest path has %zu steps.\n", marked, route->length) >= 0) return OHP_OK;
        *text = NULL;
        return ohp_out_of_memory(error);
    }
    ohp_document d = ohp_document_start(&arena);
    ohp_put_whole(&d.root, "length", NULL, (double)route->length);
    ohp_put_whole(&d.root, "samples", NULL, (double)batch->step);
    ohp_result_table *path = ohp_put_table(&d.root, "path", (ohp_result_table){.shape = OHP_ARRAY});
    for (size_t i = 0; i <= route->length; i++) {
        ohp_result_table *row_and_column = ohp_put_table(path, NULL, (ohp_result_table){.shape = OHP_ARRAY});
        ohp_put_whole(row_and_column, NULL, NULL, 1 - network->points[route->nodes[i]].y);
        ohp_put_whole(row_and_column, NULL, NULL, 1 + network->points[route->nodes[i]].x);
    }
    return ohp_render_document(&d, style, text, error);
}
