/* Results, or a scorecard, as one JSON object. jansson takes NULL for a value that it could not allocate, so a
 * shortage of memory is noted where a value joins its parent. */
#include <jansson.h>
#include <math.h>

#include "io/text.h"
#include "report/scorecard.h"
#include "report/sheet.h"

typedef struct {
    const ohp_results *results;
    ohp_arena *arena;
    bool lost;
} encoder;

/* JSON must be UTF-8, which a file name need not be. */
static const char *readable(encoder *e, const char *text) {
    json_t *probe = json_string(text);
    json_decref(probe);
    if (probe) return text;
    char *copy = ohp_copy(e->arena, text, strlen(text) + 1, 1);
    for (char *c = copy; c && *c; c++)
        if (*c & 0x80) *c = '?';
    return copy ? copy : "";
}

static json_t *string(encoder *e, const char *text) {
    return text ? json_string(readable(e, text)) : json_null();
}
static json_t *real(double value) { return isfinite(value) ? json_real(value) : json_null(); }
static json_t *count(size_t value) { return json_integer((json_int_t)value); }

static void set(encoder *e, json_t *object, const char *key, json_t *value) {
    e->lost |= json_object_set_new(object, readable(e, key), value) != 0;
}

static void append(encoder *e, json_t *array, json_t *value) {
    e->lost |= json_array_append_new(array, value) != 0;
}

static ohp_status print(FILE *stream, const encoder *e, json_t *root, ohp_error *error) {
    /* The stream's owner reports a failed write, with its cause. */
    bool printed = !e->lost && (json_dumpf(root, stream, JSON_INDENT(2)) == 0 || ferror(stream));
    json_decref(root);
    if (!printed) return ohp_fail(error, OHP_TOO_LARGE, "the results do not fit in memory as JSON");
    fputc('\n', stream);
    return ohp_arena_check(e->arena, error);
}

static json_t *plain_number(double number) {
    return number == floor(number) && fabs(number) < 0x1p53 ? json_integer((json_int_t)number) : real(number);
}

static json_t *level_of(encoder *e, const ohp_factor *factor, size_t level) {
    if (!factor->numbers) return string(e, factor->texts[level]);
    return plain_number(factor->numbers[level]);
}

static json_t *place_of(encoder *e, const ohp_layout *layout, size_t row) {
    json_t *object = json_object();
    for (size_t a = 0; a < layout->axis_count; a++)
        for (size_t f = 0; f < layout->axes[a].factor_count; f++) {
            const ohp_factor *factor = &layout->axes[a].factors[f];
            set(e, object, factor->name, level_of(e, factor, ohp_layout_level(layout, row, a)));
        }
    return object;
}

static json_t *row_of(encoder *e, const ohp_sheet *sheet, size_t row) {
    json_t *object = place_of(e, sheet->layout, row);
    for (const ohp_sheet_column *column = sheet->columns; column < sheet->columns + sheet->count; column++) {
        double value = ohp_sheet_number(column, row);
        set(e, object, column->name,
            column->type == OHP_REALS    ? real(value)
            : column->type == OHP_COUNTS ? count((size_t)value)
                                         : string(e, ohp_stars(value)));
    }
    return object;
}

static json_t *rows_of(encoder *e, const ohp_sheet *sheet) {
    json_t *rows = json_array();
    for (size_t row = 0; row < sheet->layout->cells; row++) append(e, rows, row_of(e, sheet, row));
    return rows;
}

static json_t *analysis_of(encoder *e, const ohp_sheet *sheets) {
    const ohp_measure *measure = e->results->findings.measure;
    json_t *analysis = json_object();
    set(e, analysis, "metric", string(e, measure ? measure->metric.name : NULL));
    set(e, analysis, "confidence", real(e->results->config->confidence));
    set(e, analysis, "cap", real(e->results->config->cap));
    set(e, analysis, "failures", string(e, e->results->config->failures ? "worst" : "omit"));
    set(e, analysis, "passed_over", count(e->results->findings.passed_over));
    for (size_t i = 1; i < OHP_SHEETS; i++)
        if (sheets[i].layout) set(e, analysis, sheets[i].name, rows_of(e, &sheets[i]));
    return analysis;
}

static void add_profiles(encoder *e, json_t *profiles, const ohp_curve *curves) {
    for (const ohp_curve *curve = curves; curve; curve = curve->next) {
        if (curve->type != OHP_PROFILE) continue;
        json_t *values = json_array();
        for (size_t i = 0; i < curve->points; i++) append(e, values, real(curve->values[i]));
        set(e, profiles, curve->name, json_pack("{s:o,s:o}", "first_x", real(curve->first_x), "mean", values));
    }
}

static json_t *profiles_of(encoder *e, size_t cell) {
    json_t *profiles = json_object();
    add_profiles(e, profiles, e->results->cells[cell].profiles);
    return profiles;
}

static json_t *winner_of(encoder *e, const ohp_candidate *last) {
    const ohp_candidate *best = ohp_candidate_leader(last);
    json_t *object = place_of(e, &e->results->layout, last->cell), *chosen = json_object();
    for (const ohp_choice_made *choice = best->choices; choice && !isnan(best->score); choice = choice->next) {
        double number = 0;
        set(e, chosen, choice->key,
            ohp_parse_number(choice->text, &number) ? plain_number(number) : string(e, choice->text));
    }
    set(e, object, "trials", count(last->trials));
    set(e, object, "metric", string(e, best->metric));
    set(e, object, "validation", real(best->score));
    set(e, object, "chosen", chosen);
    return object;
}

static json_t *searches_of(encoder *e, const ohp_history *history) {
    json_t *searches = json_array();
    for (const ohp_candidate *c = history->candidates; c < history->candidates + history->count;) {
        c = ohp_history_cell_end(history, c);
        append(e, searches, winner_of(e, c - 1));
    }
    return searches;
}

static json_t *study_of(encoder *e, const ohp_sheet *sheets) {
    const ohp_results *results = e->results;
    size_t best = results->findings.best, shown = results->layout.cells == 1 ? 0 : best;
    json_t *root = json_object();
    for (size_t m = 0; shown != OHP_NO_CELL && m < results->measure_count; m++)
        set(e, root, results->measures[m].metric.name, real(results->measures[m].estimates[shown].mean));
    set(e, root, "title", string(e, results->title));
    set(e, root, "folder", string(e, results->folder));
    set(e, root, "repeats", count(results->layout.repeats));
    set(e, root, "succeeded", count(results->succeeded));
    set(e, root, "failed", count(results->failed));
    set(e, root, "pending", count(ohp_results_pending(results)));
    set(e, root, "first_failure", string(e, results->failed ? results->first_failure.message : NULL));
    set(e, root, "best", best == OHP_NO_CELL ? json_null() : row_of(e, sheets, best));
    if (shown != OHP_NO_CELL) set(e, root, "profiles", profiles_of(e, shown));
    set(e, root, "cells", rows_of(e, sheets));
    set(e, root, "analysis", analysis_of(e, sheets));
    if (results->history.count) set(e, root, "search", searches_of(e, &results->history));
    return root;
}

ohp_status ohp_json_print(FILE *stream, const void *subject, ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_sheet sheets[OHP_SHEETS];
    OHP_TRY(ohp_sheets_build(&scratch, subject, sheets, error));
    encoder e = {subject, &scratch};
    return print(stream, &e, study_of(&e, sheets), error);
}

/* ---- A recording's scorecard ---- */

static void add_scores(encoder *e, json_t *object, const ohp_outcome *outcome) {
    for (const ohp_score *score = outcome->scores; score; score = score->next)
        set(e, object, score->metric.name, real(score->value));
}

static json_t *channels_of(encoder *e, const ohp_scorecard *card) {
    json_t *channels = json_array();
    for (size_t k = 0; k < card->tape.channels; k++) {
        const ohp_lag *channel = &card->lags[k];
        append(e, channels,
               json_pack("{s:o,s:i,s:o,s:o}", "name", string(e, card->tape.names[k]), "lag", (int)channel->lag,
                         "correlation", real(ohp_lag_correlation(channel, channel->lag)), "correlation_at_0",
                         real(ohp_lag_correlation(channel, 0))));
    }
    return channels;
}

ohp_status ohp_scorecard_json(FILE *stream, const void *subject, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_scorecard *card = subject;
    encoder e = {.arena = &scratch};
    json_t *root = json_object(), *withheld = json_object(), *chance = json_object(), *wire = json_object(),
           *profiles = json_object();
    for (const ohp_grade *grade = card->grades; grade < card->grades + card->count; grade++) {
        add_scores(&e, root, &grade->measured);
        add_scores(&e, chance, &grade->chance);
        add_scores(&e, wire, &grade->wire);
        add_profiles(&e, profiles, grade->measured.curves);
        if (!grade->withheld) continue;
        set(&e, root, grade->headline, json_null());
        set(&e, withheld, grade->headline, string(&e, grade->withheld));
    }
    set(&e, root, "withheld", withheld);
    set(&e, root, "warning", string(&e, card->warning));
    set(&e, root, "chance", chance);
    set(&e, root, "wire", wire);
    set(&e, root, "rows", count(card->tape.rows));
    set(&e, root, "input", string(&e, card->tape.input_name));
    set(&e, root, "channels", channels_of(&e, card));
    set(&e, root, "profiles", profiles);
    return print(stream, &e, root, error);
}
