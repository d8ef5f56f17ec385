/* Figures of one simulated run. */
#pragma once

#include "reservoir/circuit/shortest_path.h"

typedef struct ohp_run_plots ohp_run_plots;

/* `batch` has one member. `names` are its features'. */
ohp_status ohp_run_plots_start(ohp_arena *arena, const ohp_batch *batch, const double *inputs, size_t steps,
                               const char *const *names, ohp_run_plots **plots, ohp_error *error);
/* Call after each step, with its row of states. */
void ohp_run_plots_record(ohp_run_plots *plots, size_t step, const double *states);
/* Writes states.svg and response.svg, and for a circuit iv.svg, conductance.svg and network.svg. */
ohp_status ohp_run_plots_draw(const ohp_run_plots *plots, const char *folder, ohp_error *error);
/* Draws a lone circuit's conductances as they stand, with a route through it. */
ohp_status ohp_draw_route(const ohp_batch *batch, const ohp_route *route, const char *path, ohp_error *error);
