#include "base/archive.h"

#include <math.h>
#include <string.h>

static const char *full_name(const ohp_archive *archive, const char *name) {
    return ohp_format(archive->arena, "%s%s", archive->prefix ? archive->prefix : "", name);
}

static ohp_status damaged(const ohp_archive *archive, const char *name, const char *how, ohp_error *error) {
    return ohp_fail(error, OHP_BAD_INPUT, "the model is damaged: its array %s %s", full_name(archive, name),
                    how);
}

ohp_archive ohp_archive_within(const ohp_archive *archive, const char *name) {
    ohp_archive inner = *archive;
    if (archive->arena) inner.prefix = ohp_format(archive->arena, "%s.", full_name(archive, name));
    return inner;
}

double *ohp_archive_add(const ohp_archive *archive, const char *name, size_t rows, size_t columns) {
    if (!archive->arena || archive->loading) return NULL;
    double *values = OHP_NEW(archive->arena, double, rows *columns);
    ohp_array **end =
        *archive->arrays && (*archive->arrays)->latest ? &(*archive->arrays)->latest->next : archive->arrays;
    while (*end) end = &(*end)->next;
    *end = OHP_KEEP(
        archive->arena,
        (ohp_array){.name = full_name(archive, name), .rows = rows, .columns = columns, .values = values});
    if (!*end) return NULL;
    (*archive->arrays)->latest = *end;
    return values;
}

static ohp_array *search(ohp_array *array, const char *name) {
    while (array && strcmp(array->name, name) != 0) array = array->next;
    return array;
}

ohp_status ohp_archive_find(const ohp_archive *archive, const char *name, size_t columns,
                            const ohp_array **array, ohp_error *error) {
    const char *wanted = full_name(archive, name);
    OHP_TRY(ohp_arena_check(archive->arena, error));
    /* Arrays are asked for in the order in which they were saved. */
    ohp_array *first = *archive->arrays, *found = first ? search(first->latest, wanted) : NULL;
    if (!found) found = search(first, wanted);
    if (!first || !found) return damaged(archive, name, "is missing", error);
    *array = first->latest = found;
    return (*array)->columns == columns ? OHP_OK : damaged(archive, name, "has the wrong shape", error);
}

/* Saves or loads a matrix whose row i starts at values[index[i] * stride], or without `index` at i * stride. */
static ohp_status transfer(const ohp_archive *archive, const char *name, double *values, const uint32_t *index,
                           size_t rows, size_t columns, size_t stride, ohp_error *error) {
    if (!archive->arena || !rows) return OHP_OK;
    double *saved = ohp_archive_add(archive, name, rows, columns);
    for (size_t i = 0; saved && i < rows; i++)
        for (size_t j = 0; j < columns; j++) *saved++ = values[(index ? index[i] : i) * stride + j];
    if (!archive->loading) return ohp_arena_check(archive->arena, error);
    const ohp_array *array = NULL;
    OHP_TRY(ohp_archive_find(archive, name, columns, &array, error));
    if (array->rows != rows) return damaged(archive, name, "has the wrong length", error);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++) {
            double value = array->values[i * columns + j];
            if (!isfinite(value)) return damaged(archive, name, "holds a value that is not finite", error);
            values[(index ? index[i] : i) * stride + j] = value;
        }
    return OHP_OK;
}

ohp_status ohp_archive_values(const ohp_archive *archive, const char *name, double *values,
                              const uint32_t *index, size_t count, ohp_error *error) {
    return transfer(archive, name, values, index, count, 1, 1, error);
}

ohp_status ohp_archive_matrix(const ohp_archive *archive, const char *name, double *values, size_t rows,
                              size_t columns, size_t stride, ohp_error *error) {
    return transfer(archive, name, values, NULL, rows, columns, stride, error);
}

static bool is_whole(double value, double limit) {
    return value >= 0 && value < limit && value == floor(value);
}

ohp_status ohp_archive_indices(const ohp_archive *archive, const char *name, uint32_t *indices, size_t count,
                               size_t limit, ohp_error *error) {
    if (!archive->arena) return OHP_OK;
    OHP_SCRATCH(scratch);
    double *values = OHP_NEW(&scratch, double, count);
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t i = 0; i < count; i++) values[i] = indices[i];
    OHP_TRY(ohp_archive_values(archive, name, values, NULL, count, error));
    for (size_t i = 0; i < count; i++) {
        if (!is_whole(values[i], (double)limit))
            return damaged(archive, name, "holds a number out of range", error);
        indices[i] = (uint32_t)values[i];
    }
    return OHP_OK;
}

ohp_status ohp_archive_count(const ohp_archive *archive, const char *name, size_t *count, ohp_error *error) {
    double value = (double)*count;
    OHP_TRY(ohp_archive_values(archive, name, &value, NULL, 1, error));
    if (!is_whole(value, 0x1p53)) return damaged(archive, name, "holds a number out of range", error);
    *count = (size_t)value;
    return OHP_OK;
}

ohp_status ohp_archive_random(const ohp_archive *archive, const char *name, ohp_random *random,
                              ohp_error *error) {
    double state[] = {(double)ohp_random_position(random), random->has_spare, random->spare};
    OHP_TRY(ohp_archive_values(archive, name, state, NULL, OHP_COUNT(state), error));
    if (!archive->loading) return OHP_OK;
    if (!is_whole(state[0], 0x1p53)) return damaged(archive, name, "holds a number out of range", error);
    ohp_random_seek(random, (uint64_t)state[0]);
    random->has_spare = state[1] != 0;
    random->spare = state[2];
    return OHP_OK;
}
