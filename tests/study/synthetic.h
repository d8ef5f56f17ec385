/* A temporary folder, and a study of `reservoir.units` to store in it. */
#pragma once

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "study/analysis/results.h"
#include "study/store/store.h"

typedef struct {
    ohp_arena arena;
    char folder[32];
    ohp_store *store;
    ohp_results *results;
} bench;

#define BENCH_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static int set_up(void **state) {
    bench *b = *state = calloc(1, sizeof(bench));
    if (!b) return 1;
    *b = (bench){.folder = "/tmp/ohmpond-XXXXXX"};
    return !mkdtemp(b->folder);
}

static int remove_entry(const char *path, const struct stat *status __attribute__((unused)),
                        int type __attribute__((unused)), struct FTW *place __attribute__((unused))) {
    return remove(path);
}

static int tear_down(void **state) {
    bench *b = *state;
    ohp_store_close(b->store);
    ohp_results_free(b->results);
    int failed = nftw(b->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    ohp_arena_free(&b->arena);
    free(b);
    return failed;
}

static inline const char *in_folder(bench *b, const char *name) {
    return ohp_format(&b->arena, "%s/%s", b->folder, name);
}

/* A cell per digit of `units`. `rest` ends each cell's setting. */
static inline ohp_manifest study_of(bench *b, const char *units, size_t repeats, const char *rest) {
    size_t cells = strlen(units);
    ohp_factor factor = {"reservoir.units", OHP_NEW(&b->arena, const char *, cells),
                         OHP_NEW(&b->arena, double, cells)};
    const char **settings = OHP_NEW(&b->arena, const char *, cells),
               **defaults = OHP_NEW(&b->arena, const char *, cells);
    for (size_t i = 0; i < cells; i++) {
        factor.texts[i] = ohp_format(&b->arena, "%c", units[i]);
        factor.numbers[i] = units[i] - '0';
        settings[i] = ohp_format(&b->arena, "reservoir.units: %c\n%s", units[i], rest);
        defaults[i] = "reservoir.leak_rate: 1\n";
    }
    ohp_axis axis = {cells, 1, ohp_copy(&b->arena, &factor, 1, sizeof factor)};
    return (ohp_manifest){
        "seed: 1\n", {1, cells, repeats, ohp_copy(&b->arena, &axis, 1, sizeof axis)}, settings, defaults};
}

static inline ohp_status reopen(bench *b, ohp_manifest manifest, ohp_error *error) {
    ohp_store_close(b->store);
    return ohp_store_open(b->folder, &manifest, &b->store, error);
}

/* An NMSE, and a profile of 200 points that rises from it. */
static inline ohp_status add_trial(bench *b, size_t cell, size_t repeat, double nmse, ohp_error *error) {
    double values[200];
    for (size_t i = 0; i < OHP_COUNT(values); i++) values[i] = nmse + i;
    ohp_score score = {{"nmse", "NMSE", OHP_LOWER, .max = INFINITY}, nmse};
    ohp_curve curve = {OHP_PROFILE, "memory", "delay", "capacity", 1, OHP_COUNT(values), values};
    return ohp_store_add(b->store, cell, repeat, &(ohp_outcome){.scores = &score, .curves = &curve}, error);
}

static inline const ohp_results *load(bench *b) {
    ohp_error error;
    if (b->store) assert_ok(ohp_store_commit(b->store, &error));
    ohp_results_free(b->results);
    assert_ok(ohp_results_load(b->folder, &b->results, &error));
    return b->results;
}
