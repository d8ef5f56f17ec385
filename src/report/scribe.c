#include "report/scribe.h"

void ohp_put_word(ohp_scribe *w, size_t row, const char *name, const char *text) {
    ohp_section_put(&w->table, row, name, false, text);
}

void ohp_put_numeral(ohp_scribe *w, size_t row, const char *name, const char *text) {
    ohp_section_put(&w->table, row, name, true, text);
}

void ohp_put_real(ohp_scribe *w, size_t row, const char *name, double value) {
    ohp_put_numeral(w, row, name, ohp_rounded(w->arena, value));
}

void ohp_put_count(ohp_scribe *w, size_t row, const char *name, size_t count) {
    ohp_put_numeral(w, row, name, ohp_format(w->arena, "%zu", count));
}

void ohp_put_interval(ohp_scribe *w, size_t row, double low, double high) {
    if (w->results->layout.repeats == 1) return;
    const char *ends =
        ohp_format(w->arena, "%s to %s", ohp_rounded(w->arena, low), ohp_rounded(w->arena, high));
    ohp_put_numeral(w, row, ohp_format(w->arena, "%g%% interval", 100 * w->results->config->confidence),
                    low < high ? ends : "-");
}

void ohp_put_factors(ohp_scribe *w, size_t row, const ohp_layout *layout, ohp_axes axes, size_t cell) {
    for (size_t a = 0; a < layout->axis_count; a++)
        for (size_t f = 0; (axes & ohp_axis_bit(a)) && f < layout->axes[a].factor_count; f++) {
            const ohp_factor *factor = &layout->axes[a].factors[f];
            ohp_put_word(w, row, ohp_grid_short_name(&w->results->layout, factor->name),
                         factor->texts[ohp_layout_level(layout, cell, a)]);
        }
}
