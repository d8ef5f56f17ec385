/* Named arrays of doubles, on their way into or out of a model file. One function both saves and loads an
 * object, so that the two cannot drift apart. */
#pragma once

#include "base/arena.h"
#include "base/random.h"

typedef struct ohp_array {
    const char *name;
    size_t rows, columns;
    const double *values;
    struct ohp_array *next;
    struct ohp_array *latest; /* in the first: the one that was last added or found */
} ohp_array;

typedef struct {
    ohp_arena *arena; /* owns what is saved; NULL in an archive that does nothing */
    ohp_array **arrays;
    bool loading;
    const char *prefix; /* of every name, such as "reservoir."; may be NULL */
} ohp_archive;

static inline ohp_status ohp_damaged_model(const char *how, ohp_error *error) {
    return ohp_fail(error, OHP_BAD_INPUT, "the model is damaged: %s", how);
}

/* The same archive, under a longer prefix. */
ohp_archive ohp_archive_within(const ohp_archive *archive, const char *name);

/* Adds an array, and returns its values for the caller to fill. NULL if the arena refuses, or nothing
 * is being saved. */
double *ohp_archive_add(const ohp_archive *archive, const char *name, size_t rows, size_t columns);
/* Finds an array with this many columns and any number of rows. */
ohp_status ohp_archive_find(const ohp_archive *archive, const char *name, size_t columns,
                            const ohp_array **array, ohp_error *error);

/* These save, or load in place. With `index`, they touch only values[index[i]]. */
ohp_status ohp_archive_values(const ohp_archive *archive, const char *name, double *values,
                              const uint32_t *index, size_t count, ohp_error *error);
/* A matrix whose rows are `stride` apart. */
ohp_status ohp_archive_matrix(const ohp_archive *archive, const char *name, double *values, size_t rows,
                              size_t columns, size_t stride, ohp_error *error);
/* Whole numbers below `limit`. */
ohp_status ohp_archive_indices(const ohp_archive *archive, const char *name, uint32_t *indices, size_t count,
                               size_t limit, ohp_error *error);
ohp_status ohp_archive_count(const ohp_archive *archive, const char *name, size_t *count, ohp_error *error);
/* How far a stream has been read. */
ohp_status ohp_archive_random(const ohp_archive *archive, const char *name, ohp_random *random,
                              ohp_error *error);
