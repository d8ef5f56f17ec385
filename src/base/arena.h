/* An arena owns many allocations and frees them together, so a half-built object needs no clean-up of its own.
 * An arena that runs out of memory "refuses": it returns NULL from then on, and remembers it. So allocate
 * several arrays, then check once before touching any. */
#pragma once

#include "base/error.h"
#include "base/resources.h"

typedef struct {
    struct ohp_allocation *last;
    size_t bytes;
    double refused; /* the total that the first refused request would have reached */
} ohp_arena;        /* {0} is empty */

/* Zeroed memory on a cache line, or NULL if it would take the arena past this machine's memory. */
void *ohp_alloc(ohp_arena *arena, size_t count, size_t size);
#define OHP_NEW(arena, type, count) ((type *)ohp_alloc(arena, count, sizeof(type)))
void *ohp_copy(ohp_arena *arena, const void *source, size_t count, size_t size);
/* A copy of one variable or compound literal. */
#define OHP_KEEP(arena, ...) ohp_copy(arena, &(__VA_ARGS__), 1, sizeof(__VA_ARGS__))
/* A formatted string. If it is refused it is "", so that a chain of them needs one check. */
const char *ohp_format(ohp_arena *arena, const char *format, ...) OHP_PRINTF(2);

/* Copies all that `of` holds, so that ohp_arena_restore can put it back. `of` must not allocate in between. */
const void *ohp_arena_snapshot(ohp_arena *arena, const ohp_arena *of);
void ohp_arena_restore(const ohp_arena *arena, const void *snapshot);

typedef struct {
    const ohp_arena *arena;
    const void *snapshot;
} ohp_rewind_point;

static inline void ohp_rewind(const ohp_rewind_point *point) {
    if (point->snapshot) ohp_arena_restore(point->arena, point->snapshot);
}

/* Rewinds `of` to its present contents when the scope ends. Check `scratch`, which holds the snapshot. */
#define OHP_REWIND(scratch, of)                                                                                \
    __attribute__((cleanup(ohp_rewind), unused))                                                               \
    const ohp_rewind_point rewind_point = {.arena = (of), .snapshot = ohp_arena_snapshot(scratch, of)}

void ohp_arena_explain(const ohp_arena *arena, ohp_error *error);
static inline ohp_status ohp_arena_check(const ohp_arena *arena, ohp_error *error) {
    if (arena->refused == 0) return OHP_OK;
    ohp_arena_explain(arena, error);
    return OHP_TOO_LARGE;
}

/* Leaves the arena empty and usable. */
void ohp_arena_free(ohp_arena *arena);
/* Declares an arena that is freed when its scope ends. */
#define OHP_SCRATCH(name) __attribute__((cleanup(ohp_arena_free))) ohp_arena name = {0}

/* Refuses a job at once, before any of the work that would fill this many bytes. */
ohp_status ohp_memory_check(double bytes, ohp_error *error);
