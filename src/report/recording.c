/* What `score` reports: a recording's scorecard as tables, figures and a folder. */
#include <unistd.h>

#include "report/html/page.h"
#include "report/report.h"
#include "report/tables/study.h"

enum { MOST_CHANNELS = 64 };
static const char DATA_FILE[] = "scores.json";

/* ---- Tables ---- */

static void tabulate_lags(ohp_result_table *t, const ohp_scorecard *card) {
    for (size_t k = 0; k < card->tape.channels; k++) {
        if (!ohp_begin_row(t)) continue;
        const ohp_lag *channel = &card->lags[k];
        double strongest = ohp_lag_correlation(channel, channel->lag),
               present = ohp_lag_correlation(channel, 0);
        ohp_put_text(t, "name", "channel", card->tape.names[k]);
        ohp_put_whole(t, "lag", "lag", (double)channel->lag);
        ohp_put_real(t, "correlation", NULL, strongest);
        ohp_put_numeral(t, "correlation", ohp_format(t->arena, "%.3f", strongest));
        ohp_put_real(t, "correlation_at_0", NULL, present);
        ohp_put_numeral(t, "at lag 0", ohp_format(t->arena, "%.3f", present));
    }
}

/* A sentence per reason, which names all the measures that it rules out. Returns the end of the list. */
static const char **explain_withheld(ohp_arena *arena, const ohp_scorecard *card, const char **sentences) {
    for (const ohp_grade *v = card->grades, *end = v + card->count; v < end; v++) {
        if (!v->withheld) continue;
        const char *names = ohp_mid_sentence(arena, v->label);
        for (; v + 1 < end && v[1].withheld && strcmp(v[1].withheld, v->withheld) == 0; v++)
            names = ohp_format(arena, "%s, %s", names, ohp_mid_sentence(arena, v[1].label));
        *sentences++ = ohp_format(arena, "Withheld (%s): %s.", names, v->withheld);
    }
    return sentences;
}

/* A `brief` document is for a terminal, and calls metrics by their keys. */
static ohp_document tabulate(ohp_arena *arena, const ohp_scorecard *card, bool brief) {
    ohp_document d = ohp_document_start(arena);
    ohp_result_table *root = &d.root;
    d.title = card->title;
    d.subtitle = ohp_format(arena, "%zu rows of %s, driven by %s", card->tape.rows,
                            ohp_counted(arena, card->tape.channels, "channel"), card->tape.input_name);
    *explain_withheld(arena, card, d.warnings) = card->warning;
    const char *note = "Chance: each channel shuffled in time. Wire: the input in place of the readings.";
    ohp_result_table *scores = ohp_put_table(root, NULL, (ohp_result_table){.heading = "Scores", .note = note});
    ohp_result_table *withheld = ohp_put_record(root, "withheld"), *chances = ohp_put_record(root, "chance"),
                     *wires = ohp_put_record(root, "wire"), *profiles = ohp_put_record(root, "profiles");
    for (const ohp_grade *v = card->grades; v < card->grades + card->count; v++) {
        for (const ohp_score *own = v->measured.scores, *chance = v->chance.scores, *wire = v->wire.scores;
             own && ohp_begin_row(scores); own = own->next, chance = chance->next, wire = wire->next) {
            const char *name = own->metric.name;
            ohp_put_text(scores, NULL, "metric", brief ? name : own->metric.label);
            ohp_put_real(scores, NULL, "value", own->value);
            ohp_put_real(scores, NULL, "chance", chance->value);
            ohp_put_real(scores, NULL, "wire", wire->value);
            ohp_put_real(root, name, NULL, own->value);
            ohp_put_real(chances, name, NULL, chance->value);
            ohp_put_real(wires, name, NULL, wire->value);
        }
        if (v->measured.curves && v->measured.curves->type == OHP_PROFILE)
            ohp_put_profiles(profiles, v->measured.curves);
        if (!v->withheld) continue;
        ohp_put_real(root, v->headline, NULL, NAN);
        ohp_put_text(withheld, v->headline, NULL, v->withheld);
    }
    ohp_put_text(root, "warning", NULL, card->warning);
    ohp_put_whole(root, "rows", NULL, (double)card->tape.rows);
    ohp_put_text(root, "input", NULL, card->tape.input_name);
    ohp_result_table lags = {.heading = "Lag of each channel",
                             .note =
                                 "The lag is how many rows earlier the input is that the channel follows best.",
                             .most_rows = MOST_CHANNELS,
                             .file = "the JSON"};
    tabulate_lags(ohp_put_table(root, NULL, lags), card);
    tabulate_lags(ohp_put_table(root, "channels", (ohp_result_table){.shape = OHP_ROWS}), card);
    return d;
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

static ohp_status write_folder(ohp_arena *arena, const ohp_scorecard *card, const char *folder,
                               ohp_error *error) {
    ohp_figures figures = {.arena = arena};
    ohp_start_gallery(&figures, "Figures", NULL);
    for (size_t v = 0; v < card->count; v++) draw_grade(&figures, &card->grades[v]);
    draw_lags(&figures, card);
    const char *data = ohp_format(arena, "%s/%s", folder, DATA_FILE),
               *html = ohp_format(arena, "%s/report.html", folder);
    ohp_document document = tabulate(arena, card, false);
    OHP_TRY(ohp_arena_check(arena, error));
    if (access(html, F_OK) == 0 && access(data, F_OK) != 0)
        return ohp_fail(error, OHP_BAD_INPUT,
                        "%s: this is not a recording's report, so it is not replaced; choose another folder",
                        html);
    OHP_TRY(ohp_figures_save(arena, figures.galleries, folder, error));
    OHP_TRY(ohp_print_to_file(ohp_print_document_json, &document, data, error));
    ohp_page page = {.document = &document,
                     .galleries = figures.galleries,
                     .version = OHP_VERSION,
                     .files = OHP_WORDS(DATA_FILE)};
    return ohp_print_to_file(ohp_print_page, &page, html, error);
}

ohp_status ohp_report_scorecard(const ohp_scorecard *card, const char *folder, ohp_style style, char **text,
                                ohp_error *error) {
    OHP_SCRATCH(arena);
    if (folder) OHP_TRY(write_folder(&arena, card, folder, error));
    ohp_document document = tabulate(&arena, card, true);
    if (folder) document.footer[0] = ohp_format(&arena, "Report: %s/report.html", folder);
    return ohp_render_document(&document, style, text, error);
}
