/* Finds how many threads should share a short job that repeats, by timing it now and then with more and with
 * fewer. No fixed rule can: the same two cores may or may not share a cache from one second to the next. */
#pragma once

#include "base/common.h"

enum { OHP_TIMED_JOBS = 15 };

typedef struct {
    size_t most, parts, candidate;
    size_t done, rest; /* jobs so far in this round, and how many go untimed at its end */
    double began, seconds[2][OHP_TIMED_JOBS];
} ohp_thread_tuner;

ohp_thread_tuner ohp_thread_tuner_start(size_t most);
/* Call these around each job. The first gives the number of parts to split it into. */
size_t ohp_thread_tuner_begin(ohp_thread_tuner *tuner, double (*now)(void));
void ohp_thread_tuner_end(ohp_thread_tuner *tuner, double (*now)(void));
