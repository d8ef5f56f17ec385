/* What others need to know of a maze's text. */
#pragma once

#include <stdbool.h>

/* Writes * on the cell of each node that is `marked`. */
void ohp_maze_mark(char *layout, const bool *marked);
