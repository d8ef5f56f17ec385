/* Drives a reservoir from a table. A circuit holds each row for as long as the table's times say. */
#pragma once

#include "io/dataset/dataset.h"

/* Replaces the reservoir by a copy in which each `dt` that was left open is the dataset's step. With
 * `must_agree`, a `dt` that was given must be that step too. It does nothing if the dataset's times
 * are no durations. */
ohp_status ohp_adopt_step(ohp_arena *arena, const ohp_dataset *data, bool must_agree, ohp_choice *reservoir,
                          ohp_error *error);

typedef struct {
    const double *values;
    size_t steps, channels;
} ohp_drive;

/* Reads the inputs in files->data, in order of time. If the times are seconds, and not dates, the reservoir
 * adopts their step. */
ohp_status ohp_read_drive(ohp_arena *arena, const ohp_simulation *files, const char *encoding, ohp_drive *drive,
                          ohp_choice *reservoir, ohp_error *error);
