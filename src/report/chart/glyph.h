/* Users' text as characters: how wide it will be, and where to break it. Widths are in ems. */
#pragma once

#include "report/chart/chart.h"

typedef struct {
    const char *start, *end;
} ohp_span;

ohp_span ohp_span_of(const char *text);
void ohp_span_write(FILE *stream, ohp_span span);
/* Errs on the wide side, since the viewer chooses the font. */
double ohp_span_width(ohp_span span);
/* The longest start, and the longest end, of a span that fit in `room`. */
ohp_span ohp_span_head(ohp_span span, double room);
ohp_span ohp_span_tail(ohp_span span, double room);
/* Takes one line off the front of `rest`, breaking between words where it can. */
ohp_span ohp_span_take_line(ohp_span *rest, double room);
