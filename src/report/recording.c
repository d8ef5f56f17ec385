/* What `score` reports: a recording's scorecard as tables, figures and a folder. */
#include <unistd.h>

#include "report/figures/study.h"
#include "report/html/page.h"
#include "report/report.h"
#include "report/tables/study.h"

enum { MOST_CHANNELS = 64 };
static const char *const COLUMNS[] = {[OHP_MEASURED] = "value", [OHP_CHANCE] = "chance", [OHP_WIRE] = "wire"};
static const char DATA_FILE[] = "scores.json";

/* ---- Tables ---- */

static void tabulate_lags(ohp_result_table *t, const ohp_scorecard *card) {
    for (size_t k = 0; k < card->recording.channels; k++) {
        if (!ohp_begin_row(t)) continue;
        long lag = card->lags.strongest[k];
        double strongest = ohp_lag_correlation(&card->lags, k, lag),
               present = ohp_lag_correlation(&card->lags, k, 0);
        ohp_put_text(t, "name", "channel", card->recording.names[k]);
        ohp_put_whole(t, "lag", "lag", (double)lag);
        ohp_put_real(t, "correlation", NULL, strongest);
        ohp_put_numeral(t, "correlation", ohp_format(t->arena, "%.3f", strongest));
        ohp_put_real(t, "correlation_at_0", NULL, present);
        ohp_put_numeral(t, "at lag 0", ohp_format(t->arena, "%.3f", present));
    }
}

/* A sentence per reason, which names all the measures that it rules out. Returns the end of the list. */
static const char **explain_withheld(ohp_arena *arena, const ohp_scorecard *card, const char **sentences) {
    for (const ohp_scored_task *v = card->tasks, *end = v + card->count; v < end; v++) {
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
    d.subtitle =
        ohp_format(arena, "%zu rows of %s, driven by %s", card->recording.rows,
                   ohp_counted(arena, card->recording.channels, "channel"), card->recording.input_name);
    *explain_withheld(arena, card, d.warnings) = card->lags.warning;
    const char *note = "Chance: each channel shuffled in time. Wire: the input in place of the readings.";
    ohp_result_table *scores = ohp_put_table(root, NULL, (ohp_result_table){.heading = "Scores", .note = note});
    ohp_result_table *withheld = ohp_put_record(root, "withheld"), *profiles = ohp_put_record(root, "profiles"),
                     *records[OHP_REPLAYS] = {root};
    for (size_t r = OHP_CHANCE; r < OHP_REPLAYS; r++) records[r] = ohp_put_record(root, COLUMNS[r]);
    for (size_t t = 0, first = 0; t < card->count; t++, first += OHP_REPLAYS) {
        OHP_EACH_MEASURE(m, card->results) {
            ohp_metric metric;
            if (!ohp_scorecard_shows(arena, card, t, m, &metric) || !ohp_begin_row(scores)) continue;
            ohp_put_text(scores, NULL, "metric", brief ? metric.name : metric.label);
            for (size_t r = 0; r < OHP_REPLAYS; r++) {
                ohp_put_real(scores, NULL, COLUMNS[r], m->estimates[first + r].mean);
                ohp_put_real(records[r], metric.name, NULL, m->estimates[first + r].mean);
            }
        }
        ohp_put_profiles(profiles, card->results->cells[first].profiles);
        if (!card->tasks[t].withheld) continue;
        ohp_put_real(root, card->tasks[t].headline, NULL, NAN);
        ohp_put_text(withheld, card->tasks[t].headline, NULL, card->tasks[t].withheld);
    }
    ohp_put_text(root, "warning", NULL, card->lags.warning);
    ohp_put_whole(root, "rows", NULL, (double)card->recording.rows);
    ohp_put_text(root, "input", NULL, card->recording.input_name);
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

static void draw_task(ohp_figures *figures, const char *label, const ohp_cell *cells) {
    const ohp_curve *own = cells[OHP_MEASURED].profiles, *chance = cells[OHP_CHANCE].profiles;
    for (; own && chance; own = own->next, chance = chance->next) {
        ohp_series series[] = {ohp_curve_line("measured", own), ohp_curve_line("chance", chance)};
        series[0].markers = series[1].dashed = series[1].reference = true;
        ohp_line_chart chart = {
            .title = label, .x.label = own->x_label, .y.label = own->y_label, .series = series, .count = 2};
        ohp_add_figure(figures, label, (ohp_chart){.lines = &chart});
    }
    for (own = cells[OHP_MEASURED].predictions; own; own = own->next)
        ohp_draw_prediction(figures, label, label, own);
}

static void draw_lags(ohp_figures *figures, const ohp_scorecard *card) {
    const char *lags[OHP_LAGS];
    for (long i = 0; i < OHP_LAGS; i++) lags[i] = ohp_format(figures->arena, "%ld", OHP_FIRST_LAG + i);
    ohp_heat_map map = {
        .title = "Correlation with the input",
        .x_label = "Lag",
        .y_label = "Channel",
        .columns = {.count = OHP_LAGS, .names = lags},
        .rows = {.count = ohp_min(card->recording.channels, MOST_CHANNELS), .names = card->recording.names},
        .values = *card->lags.correlations,
        .colours = {.axis = {.label = "Correlation", .low = -1, .high = 1}, .diverging = true}};
    ohp_add_figure(figures, "lags", (ohp_chart){.map = &map});
}

/* ---- The folder ---- */

static ohp_status write_folder(ohp_arena *arena, const ohp_scorecard *card, const char *folder,
                               ohp_error *error) {
    ohp_figures figures = {.arena = arena};
    ohp_start_gallery(&figures, "Figures", NULL);
    for (size_t t = 0; t < card->count; t++)
        draw_task(&figures, card->tasks[t].label, card->results->cells + t * OHP_REPLAYS);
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
