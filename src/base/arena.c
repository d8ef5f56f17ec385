#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, SURELY_FITS = 64 << 20, HUGE_PAGE = 2 << 20 };

struct ohp_allocation {
    struct ohp_allocation *previous;
    size_t bytes;
};

static char *contents(struct ohp_allocation *allocation) {
    char *after = (char *)(allocation + 1);
    return after + -(uintptr_t)after % CACHE_LINE;
}

/* Without huge pages, page faults take a quarter of the time of reading a large table. */
static void advise_huge_pages(char *start, size_t bytes) {
    size_t skipped = -(uintptr_t)start % HUGE_PAGE;
    if (bytes >= skipped + HUGE_PAGE)
        madvise(start + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

void *ohp_alloc(ohp_arena *arena, size_t count, size_t size) {
    if (arena->refused > 0) return NULL;
    double total = (double)arena->bytes + (double)count * (double)size;
    /* Finding the limit reads files, so it is done only each time the arena has grown by this much. */
    size_t next_check = ohp_round_up(arena->bytes + 1, SURELY_FITS);
    bool fits = total < (double)next_check || total < (double)ohp_memory_limit();
    struct ohp_allocation *allocation = fits ? calloc(1, count * size + sizeof *allocation + CACHE_LINE) : NULL;
    if (!allocation) {
        arena->refused = total + 1;
        return NULL;
    }
    *allocation = (struct ohp_allocation){.previous = arena->last, .bytes = count * size};
    arena->last = allocation;
    arena->bytes += count * size;
    advise_huge_pages(contents(allocation), count * size);
    return contents(allocation);
}

void *ohp_copy(ohp_arena *arena, const void *source, size_t count, size_t size) {
    void *copy = ohp_alloc(arena, count, size);
    return copy && count ? memcpy(copy, source, count * size) : copy;
}

const char *ohp_format(ohp_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = ohp_alloc(arena, size, 1);
    if (!text) return "";
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const void *ohp_arena_snapshot(ohp_arena *arena, const ohp_arena *of) {
    char *snapshot = ohp_alloc(arena, of->bytes, 1), *next = snapshot;
    for (struct ohp_allocation *a = of->last; snapshot && a; next += a->bytes, a = a->previous)
        memcpy(next, contents(a), a->bytes);
    return snapshot;
}

void ohp_arena_restore(const ohp_arena *arena, const void *snapshot) {
    const char *next = snapshot;
    for (struct ohp_allocation *a = arena->last; a; next += a->bytes, a = a->previous)
        memcpy(contents(a), next, a->bytes);
}

void ohp_arena_explain(const ohp_arena *arena, ohp_error *error) {
    ohp_error_set(error, OHP_TOO_LARGE, NULL,
                  "this does not fit in memory: it needs at least %.3g GB, of %.3g GB", arena->refused / 1e9,
                  (double)ohp_memory_limit() / 1e9);
}

void ohp_arena_free(ohp_arena *arena) {
    /* The arena may live in its own memory, so it is read and reset first. */
    struct ohp_allocation *allocation = arena->last;
    *arena = (ohp_arena){0};
    while (allocation) {
        struct ohp_allocation *previous = allocation->previous;
        free(allocation);
        allocation = previous;
    }
}

ohp_status ohp_memory_check(double bytes, ohp_error *error) {
    bool fits = bytes < SURELY_FITS || bytes < (double)ohp_memory_limit();
    return ohp_arena_check(&(ohp_arena){.refused = fits ? 0 : bytes}, error);
}
