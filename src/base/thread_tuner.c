/* Each round times some jobs with the present number of parts, then as many with a candidate number, and keeps
 * the quicker. Untimed jobs follow, more of them after each round that changes nothing. */
#include "base/thread_tuner.h"

#include "base/sort.h"

enum { TIMED = 2 * OHP_TIMED_JOBS, SHORTEST_REST = 64, LONGEST_REST = 4096 };
static const double CLEARLY = 0.95;

ohp_thread_tuner ohp_thread_tuner_start(size_t most) {
    return (ohp_thread_tuner){
        .most = most, .parts = ohp_max(1, most), .candidate = (most + 1) / 2, .rest = SHORTEST_REST};
}

size_t ohp_thread_tuner_begin(ohp_thread_tuner *tuner, double (*now)(void)) {
    if (tuner->most < 2 || tuner->done >= TIMED) return tuner->parts;
    tuner->began = now();
    return tuner->done < OHP_TIMED_JOBS ? tuner->parts : tuner->candidate;
}

/* After a win, the next candidate doubles or halves again. After a loss, it tries the other direction. */
static void compare_timings(ohp_thread_tuner *tuner) {
    bool won =
        ohp_median(tuner->seconds[1], OHP_TIMED_JOBS) < CLEARLY * ohp_median(tuner->seconds[0], OHP_TIMED_JOBS);
    bool upwards = (tuner->candidate > tuner->parts) == won;
    if (won) tuner->parts = tuner->candidate;
    tuner->rest = won ? SHORTEST_REST : ohp_min(4 * tuner->rest, LONGEST_REST);
    tuner->candidate = tuner->parts == 1 || (upwards && tuner->parts < tuner->most)
                           ? ohp_min(2 * tuner->parts, tuner->most)
                           : (tuner->parts + 1) / 2;
}

void ohp_thread_tuner_end(ohp_thread_tuner *tuner, double (*now)(void)) {
    if (tuner->most < 2) return;
    if (tuner->done < TIMED)
        tuner->seconds[tuner->done / OHP_TIMED_JOBS][tuner->done % OHP_TIMED_JOBS] = now() - tuner->began;
    if (++tuner->done == TIMED) compare_timings(tuner);
    if (tuner->done == TIMED + tuner->rest) tuner->done = 0;
}
