/* A round times some jobs as they are, then as many with a rival number of parts, and then rests. */
#include "base/thread_tuner.h"

#include "base/sort.h"

enum { TIMED = 2 * OHP_TIMED_JOBS, SHORTEST_REST = 64, LONGEST_REST = 4096 };
static const double CLEARLY = 0.95;

ohp_thread_tuner ohp_thread_tuner_start(size_t most) {
    return (ohp_thread_tuner){most, ohp_max(1, most), (most + 1) / 2, .rest = SHORTEST_REST};
}

size_t ohp_thread_tuner_begin(ohp_thread_tuner *g, double (*now)(void)) {
    if (g->most < 2 || g->done >= TIMED) return g->parts;
    g->began = now();
    return g->done < OHP_TIMED_JOBS ? g->parts : g->rival;
}

/* The next rival lies further the same way after a win, and the other way after a loss. */
static void judge(ohp_thread_tuner *g) {
    bool won = ohp_median(g->seconds[1], OHP_TIMED_JOBS) < CLEARLY * ohp_median(g->seconds[0], OHP_TIMED_JOBS);
    bool upwards = (g->rival > g->parts) == won;
    if (won) g->parts = g->rival;
    g->rest = won ? SHORTEST_REST : ohp_min(4 * g->rest, LONGEST_REST);
    g->rival =
        g->parts == 1 || (upwards && g->parts < g->most) ? ohp_min(2 * g->parts, g->most) : (g->parts + 1) / 2;
}

void ohp_thread_tuner_end(ohp_thread_tuner *g, double (*now)(void)) {
    if (g->most < 2) return;
    if (g->done < TIMED) g->seconds[g->done / OHP_TIMED_JOBS][g->done % OHP_TIMED_JOBS] = now() - g->began;
    if (++g->done == TIMED) judge(g);
    if (g->done == TIMED + g->rest) g->done = 0;
}
