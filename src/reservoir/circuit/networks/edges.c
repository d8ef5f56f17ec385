/* A network from a file: a list of edges, or a square matrix with a row and a column per node. */
#include <math.h>
#include <string.h>

#include "base/bounds.h"
#include "io/text.h"
#include "io/time/detect.h"
#include "reservoir/circuit/network.h"

typedef struct {
    ohp_file file;
} config;

/* ---- A list ---- */

static ohp_status read_column(ohp_arena *arena, const ohp_table *table, size_t column, const ohp_param *rule,
                              const double **values, ohp_error *error) {
    OHP_TRY(ohp_table_numbers(arena, table, &(ohp_columns){.count = 1, .index = &column}, table->rows, values,
                              error));
    for (size_t row = 0; row < table->rows; row++)
        if (ohp_param_check(rule, (*values)[row], error)) return ohp_table_locate(table, row, column, error);
    return OHP_OK;
}

static ohp_status read_ends(ohp_arena *arena, const config *c, ohp_network *network, bool *taken,
                            ohp_error *error) {
    const ohp_table *table = c->file.table;
    long from = table->names ? ohp_table_find(table, "from") : 0,
         to = table->names ? ohp_table_find(table, "to") : 1;
    if (from == OHP_UNSET || to == OHP_UNSET || (!table->names && table->columns != 2))
        return ohp_blame(error, &c->file,
                         "%s needs a header with the columns from and to, or else must be a square matrix",
                         table->path);
    ohp_param node = {.type = OHP_INTEGER, .max = (double)ohp_most_nodes(table->rows) - 1};
    const double *ends[2];
    OHP_TRY(read_column(arena, table, (size_t)from, &node, &ends[0], error));
    OHP_TRY(read_column(arena, table, (size_t)to, &node, &ends[1], error));
    taken[from] = taken[to] = true;
    for (size_t e = 0; e < table->rows; e++) {
        network->edges[e] = (ohp_edge){.from = (uint32_t)ends[0][e], .to = (uint32_t)ends[1][e]};
        network->nodes = ohp_max(network->nodes, (size_t)fmax(ends[0][e], ends[1][e]) + 1);
    }
    return OHP_OK;
}

static ohp_status read_points(ohp_arena *arena, const ohp_table *table, ohp_network *network, bool *taken,
                              ohp_error *error) {
    if (ohp_table_find(table, OHP_PLACE_COLUMNS[0]) == OHP_UNSET) return OHP_OK;
    ohp_columns columns;
    const double *places = NULL;
    network->points = OHP_NEW(arena, ohp_point, network->nodes);
    OHP_TRY(
        ohp_table_select(arena, table, &(ohp_list){.count = 4, .texts = OHP_PLACE_COLUMNS}, &columns, error));
    OHP_TRY(ohp_table_numbers(arena, table, &columns, table->rows, &places, error));
    for (size_t c = 0; c < columns.count; c++) taken[columns.index[c]] = true;
    for (size_t node = 0; node < network->nodes; node++)
        network->points[node] = (ohp_point){.x = NAN, .y = NAN};
    for (size_t end = 0; end < 2 * table->rows; end++)
        network->points[end % 2 ? network->edges[end / 2].to : network->edges[end / 2].from] =
            (ohp_point){.x = places[2 * end], .y = places[2 * end + 1]};
    ohp_bounds x = ohp_bounds_of(places, 2 * table->rows, 2), y = ohp_bounds_of(places + 1, 2 * table->rows, 2);
    network->corner = (ohp_point){.x = x.low, .y = y.low};
    network->size = (ohp_point){.x = x.high - x.low, .y = y.high - y.low};
    return OHP_OK;
}

/* A file may serve several kinds of device, but a column that this one would ignore is a mistake unless the
 * file also has one that it reads, or the column is the gap, which belongs to the network. */
static ohp_status check_unread(const config *c, const ohp_kind *device, const bool *taken, bool any_read,
                               ohp_error *error) {
    const ohp_table *table = c->file.table;
    for (size_t column = 0; table->names && column < table->columns; column++) {
        bool known = taken[column] || (!column && ohp_is_unnamed(table, column)) ||
                     ohp_table_find(table, "gap") == (long)column;
        const ohp_kind *owner = NULL;
        for (const ohp_kind *const *kind = ohp_devices.kinds; !owner && *kind; kind++)
            OHP_EACH_PARAM(param, *kind) {
                owner = ohp_table_find(table, param->name) == (long)column ? *kind : owner;
            }
        if (known || (owner && any_read)) continue;
        if (owner)
            return ohp_blame(error, &c->file,
                             "%s: column '%s' needs a device such as `%s`, but the device is `%s`", table->path,
                             table->names[column], owner->name, device->name);
        ohp_suggestion suggestion = {.typed = table->names[column]};
        OHP_EACH_PARAM(param, device) {
            ohp_suggest(&suggestion, param->name);
        }
        return ohp_blame(error, &c->file, "%s: column '%s' is not a key of the device `%s`; the nearest is %s",
                         table->path, table->names[column], device->name, suggestion.nearest);
    }
    return OHP_OK;
}

/* Values are never converted, so a header such as "conductance (mS)" must not pass. */
static bool unit_fits(const char *header, const char *unit) {
    const char *open = strpbrk(header, "([");
    if (!open || !unit) return true;
    size_t length = strcspn(++open, ")]");
    const char *const *spellings = strcmp(unit, "ohm") == 0
                                       ? OHP_WORDS("ohm", "Ohm", "ohms", "Ohms", "\u03A9", "\u2126")
                                       : OHP_WORDS(unit);
    bool fits = strpbrk(unit, "(") && strncmp(open, unit, strlen(unit)) == 0;
    for (; *spellings; spellings++)
        fits |= strlen(*spellings) == length && strncmp(open, *spellings, length) == 0;
    return fits;
}

static ohp_status read_key(ohp_arena *arena, const ohp_table *table, const ohp_param *param,
                           ohp_network *network, bool *taken, ohp_error *error) {
    long column = ohp_table_find(table, param->name);
    if (column == OHP_UNSET) return OHP_OK;
    if (!unit_fits(table->names[column], param->unit))
        return ohp_fail(error, OHP_BAD_INPUT, "%s: column '%s' must be in %s", table->path,
                        table->names[column], param->unit);
    ohp_device_column *given = &network->columns[network->column_count++];
    given->name = param->name;
    taken[column] = true;
    return read_column(arena, table, (size_t)column, param, &given->values, error);
}

static ohp_status read_list(ohp_arena *arena, const config *c, const ohp_kind *device, ohp_network *network,
                            ohp_error *error) {
    const ohp_table *table = c->file.table;
    bool *taken = OHP_NEW(arena, bool, table->columns);
    *network = (ohp_network){.edge_count = table->rows,
                             .edges = OHP_NEW(arena, ohp_edge, table->rows),
                             .columns = OHP_NEW(arena, ohp_device_column, table->columns),
                             .path = table->path};
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(read_ends(arena, c, network, taken, error));
    OHP_TRY(read_points(arena, table, network, taken, error));
    OHP_EACH_PARAM(param, device) {
        OHP_TRY(read_key(arena, table, param, network, taken, error));
    }
    bool any_read = network->column_count > 0;
    OHP_TRY(read_key(arena, table,
                     &(ohp_param){.name = "capacitance", .type = OHP_REAL, .max = 1e100, .unit = "F"}, network,
                     taken, error));
    return check_unread(c, device, taken, any_read, error);
}

/* ---- A matrix ---- */

/* How far a matrix that was computed or printed may be from symmetric, as a share of each entry. */
static const double ROUNDING = 1e-9;

/* A first column with no name holds the nodes' labels. */
static size_t label_columns(const ohp_table *table) { return table->names && ohp_is_unnamed(table, 0); }

/* Two rows of two whole numbers could be either, and are a list of two edges. */
static bool is_matrix(const ohp_table *table) {
    if (table->names)
        return table->columns == table->rows + label_columns(table) &&
               ohp_table_find(table, "from") == OHP_UNSET;
    bool is_list = table->columns == 2;
    for (size_t i = 0; is_list && table->rows == 2 && i < 4; i++)
        is_list = table->values[i] == floor(table->values[i]);
    return table->columns == table->rows && !is_list;
}

/* A matrix is symmetric, or else has only one of its triangles filled in. Its diagonal joins nothing. */
static ohp_status check_matrix(const ohp_table *table, const double *g, bool *symmetric, ohp_error *error) {
    size_t n = table->rows;
    bool above = false, below = false;
    for (size_t i = 0; i < n * n; i++) {
        above |= g[i] != 0 && i / n < i % n;
        below |= g[i] != 0 && i / n > i % n;
    }
    *symmetric = above && below;
    for (size_t i = 0; i < n * n; i++) {
        size_t row = i / n, column = i % n;
        double opposite = g[column * n + row];
        size_t in_file = column + label_columns(table);
        if (row != column && (g[i] < 0 || g[i] > 1e100))
            return ohp_fail_at(error, table, row, in_file,
                               "%g is not a conductance between two nodes (0 to 1e100)", g[i]);
        if (*symmetric && fabs(g[i] - opposite) > ROUNDING * fabs(g[i]))
            return ohp_fail_at(error, table, row, in_file,
                               "this is %g, but %g across the diagonal; give a symmetric or triangular matrix, "
                               "or a list with the header from,to",
                               g[i], opposite);
    }
    return OHP_OK;
}

/* Each entry that is not 0 is an edge from its row to its column; of a symmetric pair, the upper one. */
static ohp_status read_matrix(ohp_arena *arena, const config *c, const ohp_kind *device, ohp_network *network,
                              ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_table *table = c->file.table;
    size_t n = table->rows, most = 0;
    ohp_columns columns = {.count = n, .index = OHP_NEW(&scratch, size_t, n)};
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t i = 0; i < n; i++) columns.index[i] = i + label_columns(table);
    const double *g = NULL;
    bool symmetric = false, weighted = false;
    OHP_TRY(ohp_table_numbers(&scratch, table, &columns, n, &g, error));
    OHP_TRY(check_matrix(table, g, &symmetric, error));
    for (size_t i = 0; i < n * n; i++) most += g[i] != 0;
    double *conductances = OHP_NEW(arena, double, most);
    ohp_device_column column = {.name = "conductance", .values = conductances};
    *network = (ohp_network){.nodes = n,
                             .edges = OHP_NEW(arena, ohp_edge, most),
                             .columns = OHP_KEEP(arena, column),
                             .path = table->path};
    OHP_TRY(ohp_arena_check(arena, error));
    for (uint32_t from = 0; from < n; from++)
        for (uint32_t to = symmetric ? from : 0; to < n; to++) {
            if (from == to || g[from * n + to] == 0) continue;
            weighted |= g[from * n + to] != 1;
            conductances[network->edge_count] = g[from * n + to];
            network->edges[network->edge_count++] = (ohp_edge){.from = from, .to = to};
        }
    network->column_count = weighted;
    if (!network->edge_count) return ohp_blame(error, &c->file, "the matrix in %s joins no nodes", table->path);
    if (!weighted || ohp_param_find(device, column.name)) return OHP_OK;
    return ohp_blame(
        error, &c->file,
        "%s holds conductances, which need the device `resistor`; for `%s`, give a matrix of 0 and 1",
        table->path, device->name);
}

/* ---- Either ---- */

static ohp_status make(ohp_arena *arena, const void *values, const ohp_network_request *request,
                       ohp_network *network, ohp_error *error) {
    const config *c = values;
    OHP_TRY(is_matrix(c->file.table) ? read_matrix(arena, c, request->device, network, error)
                                     : read_list(arena, c, request->device, network, error));
    if (*request->units == OHP_UNSET || (size_t)*request->units == network->nodes) return OHP_OK;
    return ohp_blame(error, request->units, "%ld does not match %s, which has %zu nodes", *request->units,
                     network->path, network->nodes);
}

static const ohp_param PARAMS[] = {
    {OHP_KEY(config, file), .type = OHP_FILE,
     .help = "A table with the columns from and to (node numbers, from 0), then any device keys, and "
             "capacitance. The columns from_x, from_y, to_x and to_y place the nodes. Or a square matrix, "
             "symmetric or triangular: of 0 and 1 for any device, or of conductances for resistors.",
     .flags = OHP_REQUIRED},
    {0},
};

const ohp_network_kind ohp_edge_list = {.kind = {.name = "edges",
                                                 .help = "An edge list or a matrix from a file.",
                                                 .params = PARAMS,
                                                 .size = sizeof(config)},
                                        .make = make};
