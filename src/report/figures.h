/* Chooses the figures that suit a study. */
#pragma once

#include "report/album.h"

/* Their number and size are bounded, whatever the study's. A gallery's note says what it leaves out. */
ohp_status ohp_figures_draw(ohp_arena *arena, const ohp_results *results, ohp_gallery **galleries,
                            ohp_error *error);
