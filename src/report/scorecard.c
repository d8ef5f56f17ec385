#include "report/scorecard.h"

#include <string.h>
#include <unistd.h>

#include "report/figures/gallery.h"
#include "report/html/page.h"
#include "report/wording.h"

enum { MOST_CHANNELS = 64 };
static const char DATA_FILE[] = "scores.json";

/* ---- Tables ---- */

static void tabulate_scores(ohp_tabulator *table, const ohp_scorecard *card, bool brief) {
    size_t rows = 0, row = 0;
    for (size_t v = 0; v < card->count; v++)
        for (const ohp_score *score = card->grades[v].measured.scores; score; score = score->next) rows++;
    const char *note = "Chance: each channel shuffled in time. Wire: the input in place of the readings.";
    if (!ohp_section_begin(table, "Scores", note, DATA_FILE, rows, rows)) return;
    for (const ohp_grade *v = card->grades; v < card->grades + card->count; v++)
        for (const ohp_score *own = v->measured.scores, *chance = v->chance.scores, *wire = v->wire.scores; own;
             own = own->next, chance = chance->next, wire = wire->next, row++) {
            ohp_section_put(table, row, "metric", false, brief ? own->metric.name : own->metric.label);
            ohp_section_put(table, row, "value", true, ohp_rounded(table->arena, own->value));
            ohp_section_put(table, row, "chance", true, ohp_rounded(table->arena, chance->value));
            ohp_section_put(table, row, "wire", true, ohp_rounded(table->arena, wire->value));
        }
}

static void tabulate_lags(ohp_tabulator *table, const ohp_scorecard *card) {
    ohp_arena *arena = table->arena;
    size_t rows =
        ohp_section_begin(table, "Lag of each channel",
                          "The lag is how many rows earlier the input is that the channel follows best.",
                          "the JSON", card->tape.channels, MOST_CHANNELS);
    for (size_t k = 0; k < rows; k++) {
        const ohp_lag *channel = &card->lags[k];
        double strongest = ohp_lag_correlation(channel, channel->lag),
               present = ohp_lag_correlation(channel, 0);
        ohp_section_put(table, k, "channel", false, card->tape.names[k]);
        ohp_section_put(table, k, "lag", true, ohp_format(arena, "%ld", channel->lag));
        ohp_section_put(table, k, "correlation", true, ohp_format(arena, "%.3f", strongest));
        ohp_section_put(table, k, "at lag 0", true, ohp_format(arena, "%.3f", present));
    }
}

/* One sentence per reason, with all the measures that it rules out. Returns how many. */
static size_t explain_withheld(ohp_arena *arena, const ohp_scorecard *card, const char **sentences,
                               size_t room) {
    size_t count = 0;
    for (const ohp_grade *v = card->grades; v < card->grades + card->count; v++) {
        if (!v->withheld) continue;
        const char *names = ohp_mid_sentence(arena, v->label);
        for (; v + 1 < card->grades + card->count && v[1].withheld && strcmp(v[1].withheld, v->withheld) == 0;
             v++)
            names = ohp_format(arena, "%s, %s", names, ohp_mid_sentence(arena, v[1].label));
        const char *sentence = ohp_format(arena, "Withheld (%s): %s.", names, v->withheld);
        if (count < room)
            sentences[count++] = sentence;
        else
            sentences[room - 1] = ohp_format(arena, "%s %s", sentences[room - 1], sentence);
    }
    return count;
}

static ohp_status build_digest(ohp_arena *arena, const ohp_scorecard *card, bool brief, ohp_digest *digest,
                               ohp_error *error) {
    const ohp_tape *tape = &card->tape;
    *digest = (ohp_digest){ohp_format(arena, "%zu rows of %zu channel%s, driven by %s", tape->rows,
                                      tape->channels, tape->channels > 1 ? "s" : "", tape->input_name)};
    digest->warnings[explain_withheld(arena, card, digest->warnings, OHP_COUNT(digest->warnings) - 1)] =
        card->warning;
    ohp_tabulator table = {arena, &digest->sections};
    tabulate_scores(&table, card, brief);
    tabulate_lags(&table, card);
    return ohp_arena_check(arena, error);
}

ohp_status ohp_scorecard_text(FILE *stream, const void *subject, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const ohp_scorecard *card = subject;
    ohp_digest digest;
    OHP_TRY(build_digest(&scratch, card, true, &digest, error));
    ohp_digest_write(stream, card->title, &digest);
    if (card->folder) fprintf(stream, "\nReport: %s/report.html\n", card->folder);
    return ohp_arena_check(&scratch, error);
}

/* ---- Figures ---- */

static ohp_series series_of(const char *name, const ohp_curve *curve, size_t which, bool reference) {
    return (ohp_series){name,
                        curve->points,
                        .y = curve->values + which * curve->points,
                        .first_x = curve->first_x,
                        .markers = curve->type == OHP_PROFILE && !reference,
                        .dashed = curve->type == OHP_PROFILE && reference,
                        .reference = reference};
}

static void draw_grade(ohp_figures *figures, const ohp_grade *grade) {
    const ohp_curve *chance = grade->chance.curves;
    for (const ohp_curve *curve = grade->measured.curves; curve; curve = curve->next, chance = chance->next) {
        bool profile = curve->type == OHP_PROFILE;
        ohp_series series[] = {series_of(profile ? "measured" : "predicted", curve, 0, false),
                               profile ? series_of("chance", chance, 0, true)
                                       : series_of("true", curve, 1, true)};
        ohp_line_chart chart = {
            grade->label, {curve->x_label}, {curve->y_label}, .series = series, OHP_COUNT(series)};
        OHP_ADD_FIGURE(figures, grade->label, ohp_draw_lines, &chart);
    }
}

static void draw_lags(ohp_figures *figures, const ohp_scorecard *card) {
    size_t rows = ohp_min(card->tape.channels, MOST_CHANNELS);
    const char *lags[OHP_LAGS];
    double values[MOST_CHANNELS * OHP_LAGS];
    for (long i = 0; i < OHP_LAGS; i++) lags[i] = ohp_format(figures->arena, "%ld", OHP_FIRST_LAG + i);
    for (size_t k = 0; k < rows; k++)
        memcpy(values + k * OHP_LAGS, card->lags[k].correlations, sizeof card->lags->correlations);
    ohp_heat_map map = {"Correlation with the input",
                        "Lag",
                        "Channel",
                        {OHP_LAGS, lags},
                        {rows, card->tape.names},
                        values,
                        {{"Correlation", false, -1, 1}, true}};
    OHP_ADD_FIGURE(figures, "lags", ohp_draw_heat_map, &map);
}

/* ---- The folder ---- */

typedef struct {
    const ohp_scorecard *card;
    const ohp_gallery *galleries;
} page;

static ohp_status print_page(FILE *stream, const void *subject, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const page *p = subject;
    ohp_digest digest;
    OHP_TRY(build_digest(&scratch, p->card, false, &digest, error));
    ohp_page_begin(stream, p->card->title, &digest, p->galleries);
    ohp_page_end(stream, OHP_VERSION, OHP_WORDS(DATA_FILE));
    return OHP_OK;
}

ohp_status ohp_scorecard_report(const ohp_scorecard *card, ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_figures figures = {&scratch};
    ohp_start_gallery(&figures, "Figures", NULL);
    for (size_t v = 0; v < card->count; v++) draw_grade(&figures, &card->grades[v]);
    draw_lags(&figures, card);
    const char *data = ohp_format(&scratch, "%s/%s", card->folder, DATA_FILE),
               *report = ohp_format(&scratch, "%s/report.html", card->folder);
    OHP_TRY(ohp_arena_check(&scratch, error));
    if (access(report, F_OK) == 0 && access(data, F_OK) != 0)
        return ohp_fail(error, OHP_BAD_INPUT,
                        "%s: this is not a recording's report, so it is not replaced; choose another folder",
                        report);
    OHP_TRY(ohp_figures_save(&scratch, figures.galleries, card->folder, error));
    OHP_TRY(ohp_print_to_file(ohp_scorecard_json, card, data, error));
    return ohp_print_to_file(print_page, &(page){card, figures.galleries}, report, error);
}
