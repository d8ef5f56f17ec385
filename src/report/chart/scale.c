#include "report/chart/scale.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MINUS "−"
#define SLACK 1e-9 /* keeps a tick that rounding has put just beyond an end */

bool ohp_axis_shows(const ohp_chart_axis *axis, double value) {
    return isfinite(value) && (!axis->log || value > 0);
}

void ohp_data_range_add(ohp_data_range *range, double value) {
    if (!ohp_axis_shows(&range->axis, value)) return;
    if (!range->count || value < range->least) range->least = value;
    if (!range->count || value > range->most) range->most = value;
    range->fractions |= value != floor(value);
    range->count++;
}

/* Halves first, because the whole span may overflow. */
static double half_span(const ohp_scale *scale) { return scale->high / 2 - scale->low / 2; }

static ohp_scale scale_between(bool log, double low, double high) {
    return log ? (ohp_scale){.log = true, .low = log10(low), .high = log10(high)}
               : (ohp_scale){.low = low, .high = high};
}

static ohp_scale widened(ohp_scale scale, double margin) {
    scale.low = fmax(scale.low - margin, scale.log ? log10(DBL_TRUE_MIN) : -DBL_MAX);
    scale.high = fmin(scale.high + margin, scale.log ? log10(DBL_MAX) : DBL_MAX);
    return scale;
}

/* Whether the ends differ by more than rounding error. */
static bool has_length(const ohp_scale *scale) {
    return half_span(scale) > fmax(1e-12 * (fabs(scale->high) + scale->log), DBL_MIN);
}

ohp_scale ohp_scale_fit(const ohp_data_range *range, double padding) {
    const ohp_chart_axis *axis = &range->axis;
    ohp_scale scale = scale_between(axis->log, axis->low, axis->high);
    if (ohp_axis_shows(axis, axis->low) && ohp_axis_shows(axis, axis->high) && has_length(&scale)) return scale;
    if (!range->count) return (ohp_scale){.log = axis->log, .low = 0, .high = 1};
    scale = scale_between(axis->log, range->least, range->most);
    if (!has_length(&scale))
        return widened(scale, axis->log ? 0.5 : fabs(scale.high) > 100 * DBL_MIN ? fabs(scale.high) / 10 : 1);
    scale.whole = !range->fractions;
    return widened(scale, 2 * padding * half_span(&scale));
}

static double place_of(const ohp_scale *scale, double coordinate) {
    return ohp_clamp((coordinate / 2 - scale->low / 2) / half_span(scale), -1e6, 1e6);
}

double ohp_scale_place(const ohp_scale *scale, double value) {
    if (!ohp_axis_shows(&(ohp_chart_axis){.log = scale->log}, value)) return NAN;
    return place_of(scale, scale->log ? log10(value) : value);
}

static bool reads_well_in_full(double magnitude) { return magnitude > 0.999e-3 && magnitude < 0.999e6; }

static ohp_numeral plain(double value, int decimals) {
    ohp_numeral numeral = {0};
    snprintf(numeral.text, sizeof numeral.text, "%s%.*f", value < 0 ? MINUS : "", decimals, fabs(value));
    return numeral;
}

static ohp_numeral scientific(double mantissa, int decimals, int exponent) {
    if (mantissa == 0) return plain(0, 0);
    ohp_numeral numeral = plain(mantissa, decimals);
    size_t length = strlen(numeral.text);
    snprintf(numeral.text + length, sizeof numeral.text - length, "%s",
             strcmp(numeral.text, "1") ? "×10" : "0");
    snprintf(numeral.exponent, sizeof numeral.exponent, "%s%d", exponent < 0 ? MINUS : "", abs(exponent));
    return numeral;
}

ohp_numeral ohp_numeral_of(double value, int digits) {
    char rounded[32];
    snprintf(rounded, sizeof rounded, "%.*e", digits - 1, value);
    char *mark = strchr(rounded, 'e');
    int exponent = (int)strtol(mark + 1, NULL, 10), decimals = digits - 1;
    *mark = '\0';
    while (decimals > 0 && *--mark == '0') decimals--;
    if (value == 0 || reads_well_in_full(fabs(value)))
        return plain(value, decimals > exponent ? decimals - exponent : 0);
    return scientific(strtod(rounded, NULL), decimals, exponent);
}

static void add_tick(ohp_ticks *ticks, double place, ohp_numeral numeral) {
    if (place >= -SLACK && place <= 1 + SLACK && ticks->count < OHP_COUNT(ticks->at))
        ticks->at[ticks->count++] = (ohp_tick){.place = place, .numeral = numeral};
}

double ohp_round_step(double least) {
    double power = pow(10, floor(log10(least))), lead = least / power - SLACK;
    return power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
}

static int decade_of(double magnitude) { return (int)floor(log10(magnitude) + 1e-13); }

/* Every label shares one power of ten and one count of decimals. */
static void add_even_ticks(ohp_ticks *ticks, const ohp_scale *scale, double low, double high,
                           double intervals) {
    double step = ohp_round_step(fmax(high / intervals - low / intervals, scale->whole ? 1 : DBL_TRUE_MIN));
    double first = ceil(low / step - SLACK), last = floor(high / step + SLACK);
    double largest = fmax(1, fmax(fabs(first), fabs(last))) * step;
    int exponent = reads_well_in_full(largest) ? 0 : decade_of(largest);
    int decimals = (int)fmax(0, exponent - decade_of(step));
    for (int i = 0; i <= fmin(last - first, 2 * intervals); i++) {
        double value = (first + i) * step;
        add_tick(ticks, ohp_scale_place(scale, value),
                 exponent ? scientific(value / pow(10, exponent), decimals, exponent) : plain(value, decimals));
    }
}

static void add_decade_ticks(ohp_ticks *ticks, const ohp_scale *scale, double intervals) {
    double decades = scale->high - scale->low;
    int stride = (int)ohp_round_step(fmax(1, decades / intervals));
    bool in_full = scale->low > -4 && scale->high < 5, subdivided = 3 * decades <= intervals + 1;
    for (int decade = stride * (int)floor(scale->low / stride); decade <= scale->high + SLACK; decade += stride)
        for (int lead = 1; lead <= (stride == 1 ? 9 : 1); lead++) {
            ohp_numeral numeral = {0};
            if (lead == 1 || (subdivided && (lead == 2 || lead == 5)))
                numeral = in_full ? plain(lead * pow(10, decade), decade < 0 ? -decade : 0)
                                  : scientific(lead, 0, decade);
            add_tick(ticks, place_of(scale, decade + log10(lead)), numeral);
        }
}

ohp_ticks ohp_scale_ticks(const ohp_scale *scale, double intervals) {
    ohp_ticks ticks = {0};
    if (!scale->log)
        add_even_ticks(&ticks, scale, scale->low, scale->high, intervals);
    else if (scale->high - scale->low < 0.8) /* too short to be sure of two of 1, 2 and 5 */
        add_even_ticks(&ticks, scale, pow(10, scale->low), fmin(pow(10, scale->high), DBL_MAX), intervals - 1);
    else
        add_decade_ticks(&ticks, scale, intervals);
    return ticks;
}
