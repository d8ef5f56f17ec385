#include "api/call.h"
#include "api/reservoir.h"
#include "io/input.h"
#include "io/output.h"
#include "io/table.h"
#include "report/figures/simulation.h"

enum { MOST_MEBIBYTES = 4 };
static const char SPEC[] =
    "reservoir: {kind: circuit, network: {kind: maze}, device: reinforced, substeps: 1, sense: terminals,"
    "            drive: {mode: current, compliance: 1e30}}";

typedef struct {
    ohp_arena arena;
    ohp_spec *spec;
    ohp_reservoir *reservoir;
    const char *text;
    ohp_route route;
} maze;

static void discard(maze *m) {
    ohp_reservoir_free(m->reservoir);
    ohp_spec_free(m->spec);
    ohp_arena_free(&m->arena);
}

static const ohp_circuit *circuit_of(const maze *m) { return m->reservoir->structure.own; }

static ohp_status print_json(FILE *stream, const void *subject, ohp_error *error) {
    (void)error;
    const maze *m = subject;
    fprintf(stream, "{\"length\": %zu, \"samples\": %zu, \"path\": [", m->route.length,
            m->reservoir->batch.step);
    for (size_t i = 0; i <= m->route.length; i++) {
        ohp_point cell = circuit_of(m)->network.points[m->route.nodes[i]];
        fprintf(stream, "%s[%.0f, %.0f]", i ? ", " : "", 1 - cell.y, 1 + cell.x);
    }
    fputs("]}\n", stream);
    return OHP_OK;
}

/* The nodes are the open cells, in the order of the text. */
static ohp_status print_text(FILE *stream, const void *subject, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const maze *m = subject;
    bool *passed = OHP_NEW(&scratch, bool, circuit_of(m)->network.nodes);
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t i = 1; i < m->route.length; i++) passed[m->route.nodes[i]] = true;
    for (const char *cell = m->text; *cell; cell++)
        fputc(ohp_maze_is_open(*cell) && *passed++ ? '*' : *cell, stream);
    fprintf(stream, "\nThe shortest path has %zu steps.\n", m->route.length);
    return OHP_OK;
}

static ohp_status build(const char *path, const ohp_options *options, maze *m, ohp_error *error) {
    char *bytes = NULL;
    size_t size = 0;
    if (ohp_read_at_most(&m->arena, path, MOST_MEBIBYTES, &bytes, &size, error))
        return ohp_error_prefix(error, "%s: ", path);
    char *text = NULL;
    OHP_TRY(ohp_decode(&m->arena, path, bytes, size, ohp_encoding(options), &text, error));
    m->text = text;
    OHP_TRY(ohp_spec_parse(SPEC, &m->spec, error));
    OHP_TRY(ohp_spec_override(m->spec, "reservoir.network.layout",
                              &(ohp_node){.text = m->text, .origin = m->spec->file->origin}, error));
    OHP_TRY(ohp_reservoir_bind(m->spec, options, &m->reservoir, error));
    m->reservoir->binding.kind = NULL; /* the keys are ours, so a message should not name them */
    if (ohp_reservoir_build(m->reservoir, 1, error) == OHP_OK) return OHP_OK;
    bool walled_off = error->status == OHP_BAD_INPUT && circuit_of(m) && circuit_of(m)->terminals;
    return walled_off ? ohp_fail(error, OHP_BAD_INPUT, "%s: no path leads from S to E", path)
                      : ohp_error_prefix(error, "%s: ", path);
}

ohp_status ohp_solve_maze(const char *path, const char *figure, const ohp_options *options, ohp_style style,
                          char **text, ohp_error *error) {
    OHP_PUBLIC_CALL;
    __attribute__((cleanup(discard))) maze m = {0};
    *text = NULL;
    OHP_TRY(build(path, options, &m, error));
    OHP_TRY(ohp_find_route(&m.arena, &m.reservoir->batch, &m.route, error));
    if (figure) OHP_TRY(ohp_draw_route(&m.reservoir->batch, &m.route, figure, error));
    return ohp_print_to_string(style == OHP_AS_JSON ? print_json : print_text, &m, text, error);
}
