/* Draws a quantity that has a value in every cell of a sweep, however many keys that has. */
#pragma once

#include "report/album.h"

typedef struct {
    const char *name, *label;   /* for files, and for people */
    const char *note;           /* or "" */
    const ohp_interval *points; /* per cell */
    size_t best;                /* or OHP_NO_CELL */
    const ohp_contrast *ratio;  /* for ratios: they centre on 1, and the reference itself is not drawn */
} ohp_surface;

/* Heat maps where two keys have enough values, otherwise lines, in panels that share one scale. */
void ohp_surface_draw(ohp_album *album, const ohp_surface *surface);
