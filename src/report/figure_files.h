#pragma once

#include "report/album.h"

/* Writes the figures into figures/ under a folder, gives each its file name, and removes those of ours that are
 * stale. */
ohp_status ohp_figures_save(ohp_arena *arena, ohp_gallery *galleries, const char *parent, ohp_error *error);
