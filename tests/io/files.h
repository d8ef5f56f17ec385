/* A private working folder for each test program, and small files in it. */
#pragma once

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "check.h"
#include "io/table.h"

static char folder[] = "/tmp/ohmpond-test-XXXXXX";
static ohp_arena arena;
static ohp_error error;

static inline int enter_folder(void **state __attribute__((unused))) {
    return !mkdtemp(folder) || chdir(folder);
}

static inline int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk) {
    (void)info, (void)type, (void)walk;
    return remove(path);
}

static inline int leave_folder(void **state __attribute__((unused))) {
    ohp_arena_free(&arena);
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static inline const char *put_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "w");
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
    return path;
}

static inline const char *put(const char *text) { return put_bytes("t.csv", text, strlen(text)); }

/* The first 4 kB. */
static inline const char *contents(const char *path) {
    char *text = ohp_alloc(&arena, 4097, 1);
    FILE *file = fopen(path, "r");
    assert_in_range(fread(text, 1, 4096, file), 0, 4096);
    fclose(file);
    return text;
}

static inline const ohp_table *load(const char *path) {
    const ohp_table *table = NULL;
    assert_ok(ohp_table_read(&arena, path, NULL, &table, &error));
    return table;
}
