/* A lone member spends its step fetching weights and gathering states, so it gets a second, quicker copy of a
 * matrix where one fits. Every form adds a row's links in the same order, and padding adds exact zeros. */
#include "numeric/sparse.h"

/* A windowed term costs under half as much as a gathered one. */
static const double MOST_WINDOWED_GROWTH = 1.9;

static size_t terms_of(const ohp_sliced *sliced) { return sliced->start[sliced->slices]; }

/* One term takes the next link of each row, if it is within the window that holds the earliest of them. */
static bool next_window(const ohp_sliced *sliced, size_t end, size_t *next, uint32_t *window, double *weights) {
    uint32_t earliest = UINT32_MAX, picks = 0;
    for (size_t r = 0; r < OHP_STRIP; r++) {
        while (next[r] < end && sliced->weights[next[r] * OHP_STRIP + r] == 0) next[r]++;
        if (next[r] < end) earliest = (uint32_t)ohp_min(earliest, sliced->sources[next[r] * OHP_STRIP + r]);
    }
    if (earliest == UINT32_MAX) return false;
    window[1] = (uint32_t)ohp_min(earliest / OHP_STRIP, sliced->slices - 2);
    for (size_t r = 0; r < OHP_STRIP; r++) {
        size_t slot = next[r] * OHP_STRIP + r,
               pick = next[r] < end ? sliced->sources[slot] - window[1] * OHP_STRIP : SIZE_MAX;
        bool taken = pick < 2 * OHP_STRIP;
        weights[r] = taken ? sliced->weights[slot] : 0;
        picks |= (uint32_t)(taken ? pick : 0) << 4 * r;
        next[r] += taken;
    }
    window[0] = picks;
    return true;
}

/* Returns false, early, if the windows would be too empty to gain. */
static bool fill_windows(const ohp_sliced *sliced, size_t *start, uint32_t *windows, double *weights) {
    for (size_t slice = 0, term = 0; slice < sliced->slices; start[++slice] = term) {
        size_t next[OHP_STRIP], end = sliced->start[slice + 1];
        for (size_t r = 0; r < OHP_STRIP; r++) next[r] = sliced->start[slice];
        while (next_window(sliced, end, next, windows + 2 * term, weights + term * OHP_STRIP))
            if ((double)++term > MOST_WINDOWED_GROWTH * (double)end) return false;
    }
    return true;
}

static void try_windows(ohp_arena *arena, ohp_sliced *sliced) {
    size_t room = (size_t)(MOST_WINDOWED_GROWTH * (double)terms_of(sliced)) + 2,
           *start = OHP_NEW(arena, size_t, sliced->slices + 1);
    uint32_t *windows = OHP_NEW(arena, uint32_t, 2 * room);
    double *weights = OHP_NEW(arena, double, room *OHP_STRIP);
    if (weights && fill_windows(sliced, start, windows, weights))
        sliced->windowed = (ohp_windowed){.start = start, .windows = windows, .weights = weights};
}

/* A row's links are in order of source, so a pass over one part of every row reads one part of the state. That
 * keeps a large state in the nearest cache. */
static size_t count_passes(const ohp_sliced *sliced) {
    enum { NODES_PER_PASS = 2500, TERMS_PER_PASS = 4, FITTING_NODES = 5000 };
    size_t nodes = sliced->slices * OHP_STRIP;
    if (!sliced->sources || nodes <= FITTING_NODES) return 1;
    return ohp_max(1, ohp_min(nodes / NODES_PER_PASS, terms_of(sliced) * OHP_STRIP / nodes / TERMS_PER_PASS));
}

static void try_narrow(ohp_arena *arena, ohp_sliced *sliced) {
    size_t count = terms_of(sliced) * OHP_STRIP;
    for (size_t i = 0; i < count; i++)
        if (sliced->weights[i] != (float)sliced->weights[i]) return;
    size_t passes = count_passes(sliced), *start = OHP_NEW(arena, size_t, passes * sliced->slices + 1);
    float *weights = OHP_NEW(arena, float, count);
    uint16_t *sources = OHP_NEW(arena, uint16_t, sliced->sources ? count : 0);
    if (!sources) return;
    for (size_t i = 0, term = 0; i < passes * sliced->slices; start[++i] = term) {
        size_t pass = i / sliced->slices, first = sliced->start[i % sliced->slices],
               length = sliced->start[i % sliced->slices + 1] - first;
        for (size_t from = first + length * pass / passes; from < first + length * (pass + 1) / passes;
             from++, term++) {
            for (size_t r = 0; r < OHP_STRIP; r++) {
                weights[term * OHP_STRIP + r] = (float)sliced->weights[from * OHP_STRIP + r];
                if (sliced->sources)
                    sources[term * OHP_STRIP + r] = (uint16_t)sliced->sources[from * OHP_STRIP + r];
            }
        }
    }
    sliced->narrow = (ohp_narrow){.weights = weights, .sources = sources, .passes = passes, .start = start};
}

ohp_status ohp_sliced_repack(ohp_arena *arena, const ohp_kernels *kernels, ohp_sliced *sliced,
                             ohp_error *error) {
    /* Beyond the second-level cache, the padding costs more than it saves. */
    enum { MOST_WINDOWED_TERMS = 8000 };
    if (kernels->lanes->width == OHP_STRIP && sliced->sources && sliced->slices >= 2 &&
        terms_of(sliced) <= MOST_WINDOWED_TERMS)
        try_windows(arena, sliced);
    if (!sliced->windowed.start && sliced->slices > 0 && sliced->slices * OHP_STRIP <= UINT16_MAX + 1)
        try_narrow(arena, sliced);
    return ohp_arena_check(arena, error);
}
