#include "api/call.h"
#include "api/reservoir.h"
#include "io/input.h"
#include "io/table.h"
#include "report/figures/simulation.h"
#include "report/report.h"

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
    return ohp_describe_maze(&m.reservoir->batch, m.text, &m.route, style, text, error);
}
