/* A circuit beside its controls. */
#pragma once

#include "report/figures/gallery.h"

#define OHP_CONTROLS_NOTE                                                                                      \
    "The fits see the circuit's own delayed inputs. Credit its devices only with what it gains over all "      \
    "three."

typedef struct {
    const char *name;
    const ohp_measure *measure;
    size_t trials, beaten; /* all that finished, and those in which the circuit did better */
    size_t failed;
} ohp_entrant;

typedef struct {
    size_t count;            /* 0 if the cell has no controls */
    ohp_entrant entrants[4]; /* the circuit first */
} ohp_lineup;

/* In the analysed metric if the controls have it, and otherwise in the cell's headline. */
ohp_lineup ohp_lineup_of(const ohp_results *results, size_t cell);
/* Box plots, for each featured cell that has controls. */
void ohp_controls_draw(ohp_figures *figures);
