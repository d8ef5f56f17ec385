/* The sources on a circuit's inputs. Each sets a voltage or a current, until the other reaches
 * its compliance limit. */
#pragma once

#include "reservoir/circuit/circuit.h"

/* One member's terminals, as the network joins them once all other nodes are eliminated. */
typedef struct {
    const ohp_star_mesh *schedule;
    /* The member's own, `width` apart; `injected` starts at the first terminal. */
    const double *entries, *injected;
    size_t width;
} ohp_reduced_network;

/* The current into the network at one terminal, given the voltage of each (at `stride`). */
double ohp_terminal_current(const ohp_reduced_network *reduced, const double *volts, size_t stride,
                            size_t terminal);

static inline double ohp_drive_asks(const ohp_drive_config *drive, size_t source, double input) {
    return drive->gain * input +
           drive->offset.numbers[drive->offset.count > 1 ? source % drive->offset.count : 0];
}

static inline bool ohp_drive_is_plain(const ohp_drive_config *drive) {
    return drive->mode == OHP_BY_VOLTAGE && !(drive->compliance > 0) && !drive->floats_at_zero;
}

static inline double ohp_drive_compliance(const ohp_drive_config *drive) {
    return drive->compliance > 0 ? drive->compliance : drive->mode == OHP_BY_CURRENT ? 100 : 1e300;
}

static inline size_t ohp_drive_scratch(size_t inputs) { return inputs * (inputs + 4); }

/* Finds the voltage of each terminal from what each input's source is asked for; NaN lets it float. The
 * grounds' must already be zero. Returns whether any source is at its limit. */
bool ohp_drive_settle(const ohp_drive_config *drive, const ohp_reduced_network *reduced, size_t inputs,
                      const double *asked, double *scratch, double *volts);
