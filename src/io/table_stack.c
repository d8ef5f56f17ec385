/* One table from the files of a folder or a pattern. */
#include <string.h>

#include "io/table_source.h"

static ohp_status check_alike(const ohp_table *first, const ohp_table *part, ohp_error *error) {
    bool alike = part->columns == first->columns && !part->names == !first->names &&
                 ohp_table_is_text(part) == ohp_table_is_text(first);
    for (size_t k = 0; alike && first->names && k < first->columns; k++)
        alike = strcmp(part->names[k], first->names[k]) == 0;
    if (alike) return OHP_OK;
    return ohp_fail(
        error, OHP_BAD_INPUT,
        "%s: its columns differ from those of %s; pick files that are alike with a pattern, such as "
        "'run/*.csv'",
        part->path, first->path);
}

ohp_status ohp_table_stack(ohp_arena *arena, const ohp_table *parts, size_t count, ohp_table *table,
                           ohp_error *error) {
    size_t own = parts->columns, columns = own + 1, *starts = OHP_NEW(arena, size_t, count + 1);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < count; i++) {
        OHP_TRY(check_alike(parts, &parts[i], error));
        starts[i + 1] = starts[i] + parts[i].rows;
    }
    double *values = OHP_NEW(arena, double, starts[count] * columns);
    const char **names = parts->names ? OHP_NEW(arena, const char *, columns) : NULL;
    bool *numeric = OHP_NEW(arena, bool, columns);
    ohp_table_source *source = OHP_NEW(arena, ohp_table_source, 1);
    OHP_TRY(ohp_arena_check(arena, error));
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < own; k++) numeric[k] |= parts[i].source->numeric[k];
        for (size_t row = 0; row < parts[i].rows; row++) {
            double *stacked = values + (starts[i] + row) * columns;
            memcpy(stacked, parts[i].values + row * own, own * sizeof *values);
            stacked[own] = OHP_UNREADABLE;
        }
    }
    for (size_t k = 0; names && k < columns; k++) names[k] = k < own ? parts->names[k] : "file";
    *source = (ohp_table_source){.numeric = numeric,
                                 .by_name = names ? ohp_sort_names(arena, names, columns) : NULL,
                                 .files = count,
                                 .parts = parts,
                                 .starts = starts};
    *table = (ohp_table){.path = table->path,
                         .rows = starts[count],
                         .columns = columns,
                         .names = names,
                         .values = values,
                         .source = source};
    return ohp_arena_check(arena, error);
}

const ohp_table *ohp_table_part(const ohp_table *table, size_t *row) {
    const ohp_table_source *source = table->source;
    if (!source || !source->parts) return table;
    size_t low = 0;
    for (size_t high = source->files; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(source->starts[middle] <= *row ? &low : &high) = middle;
    }
    *row -= source->starts[low];
    return &source->parts[low];
}
