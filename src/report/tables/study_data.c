/* A study's tables for programs: the CSV files, and the JSON. */
#include "io/text.h"
#include "report/tables/study.h"
#include "report/wording.h"

void ohp_put_factors(ohp_result_table *t, const ohp_results *results, const ohp_layout *layout, ohp_axes axes,
                     size_t cell) {
    for (size_t a = 0; a < layout->axis_count; a++)
        for (size_t f = 0, level = ohp_layout_level(layout, cell, a); f < layout->axes[a].factor_count; f++) {
            const ohp_factor *factor = &layout->axes[a].factors[f];
            bool labelled = ohp_at_new_column(t) && (axes & ohp_axis_bit(a));
            ohp_put_literal(t, factor->name,
                            labelled ? ohp_grid_short_name(&results->layout, factor->name) : NULL,
                            factor->texts[level], factor->numbers ? factor->numbers[level] : NAN);
        }
}

void ohp_put_interval(ohp_result_table *t, const ohp_results *results, double low, double high) {
    ohp_arena *arena = t->arena;
    ohp_put_real(t, "low", NULL, low);
    ohp_put_real(t, "high", NULL, high);
    if (!t->heading || results->layout.repeats == 1) return;
    ohp_put_numeral(
        t, ohp_format(arena, "%g%% interval", 100 * results->config->confidence),
        low < high ? ohp_format(arena, "%s to %s", ohp_rounded(arena, low), ohp_rounded(arena, high)) : "-");
}

static void begin_cell_row(ohp_result_table *t, const ohp_results *results, size_t cell) {
    ohp_begin_row(t);
    ohp_put_factors(t, results, &results->layout, OHP_ALL_AXES, cell);
}

static void put_trial(ohp_result_table *t, const ohp_results *results, size_t trial) {
    begin_cell_row(t, results, trial / results->layout.repeats);
    ohp_put_whole(t, "repeat", NULL, (double)(trial % results->layout.repeats));
    ohp_put_text(t, "status", NULL, results->statuses[trial]);
    OHP_EACH_MEASURE(m, results) ohp_put_real(t, m->metric.name, NULL, m->raw[trial]);
}

void ohp_tabulate_trials(ohp_result_table *t, const ohp_results *results) {
    put_trial(t, results, 0); /* only to name the columns, in case no trial has finished */
    t->rows = t->value_count = 0;
    for (size_t trial = 0; trial < results->layout.cells * results->layout.repeats; trial++)
        if (results->statuses[trial]) put_trial(t, results, trial);
}

static void put_cell(ohp_result_table *t, const ohp_results *results, size_t cell) {
    begin_cell_row(t, results, cell);
    ohp_put_whole(t, "succeeded", NULL, (double)results->cells[cell].succeeded);
    ohp_put_whole(t, "failed", NULL, (double)results->cells[cell].failed);
    OHP_EACH_MEASURE(m, results) {
        const ohp_estimate *estimate = &m->estimates[cell];
        t->prefix = m->metric.name;
        ohp_put_real(t, "mean", NULL, estimate->mean);
        ohp_put_interval(t, results, estimate->low, estimate->high);
        ohp_put_real(t, "sd", NULL, estimate->sd);
        ohp_put_real(t, "median", NULL, m->medians[cell]);
        ohp_put_whole(t, "n", NULL, (double)estimate->n);
    }
}

void ohp_tabulate_cells(ohp_result_table *t, const ohp_results *results) {
    for (size_t cell = 0; cell < results->layout.cells; cell++) put_cell(t, results, cell);
}

void ohp_tabulate_ratios(ohp_result_table *t, const ohp_results *results) {
    const ohp_interval *ratios = results->findings.ratios;
    for (size_t cell = 0; ratios && cell < results->layout.cells; cell++) {
        begin_cell_row(t, results, cell);
        ohp_put_whole(t, "failed", NULL, (double)results->cells[cell].failed);
        t->prefix = "ratio";
        ohp_put_real(t, "", NULL, ratios[cell].value);
        ohp_put_interval(t, results, ratios[cell].low, ratios[cell].high);
    }
}

void ohp_tabulate_profiles(ohp_result_table *t, const ohp_results *results) {
    for (size_t cell = 0; cell < results->layout.cells; cell++)
        for (const ohp_curve *curve = results->cells[cell].profiles; curve; curve = curve->next)
            for (size_t i = 0; i < curve->points; i++) {
                begin_cell_row(t, results, cell);
                ohp_put_text(t, "profile", NULL, curve->name);
                ohp_put_real(t, "x", NULL, curve->first_x + (double)i);
                ohp_put_real(t, "mean", NULL, curve->values[i]);
            }
}

void ohp_put_profiles(ohp_result_table *record, const ohp_curve *curves) {
    for (const ohp_curve *curve = curves; curve; curve = curve->next) {
        ohp_result_table *profile = ohp_put_record(record, curve->name);
        ohp_put_real(profile, "first_x", NULL, curve->first_x);
        ohp_result_table *means = ohp_put_table(profile, "mean", (ohp_result_table){.shape = OHP_ARRAY});
        for (size_t i = 0; i < curve->points; i++) ohp_put_real(means, NULL, NULL, curve->values[i]);
    }
}

/* ---- Searches ---- */

/* Every key that any cell searches. A cell's first candidate has all of its own. */
static ohp_choice_made *searched_keys(ohp_arena *arena, const ohp_history *history) {
    ohp_candidate all = {0};
    ohp_choice_made **end = &all.choices;
    for (const ohp_candidate *c = history->candidates; c < history->candidates + history->count; c++)
        for (const ohp_choice_made *choice = c->choices; c->number == 0 && choice; choice = choice->next) {
            if (ohp_candidate_choice(&all, choice->key)) continue;
            *end = OHP_KEEP(arena, (ohp_choice_made){.key = choice->key, .text = ""});
            if (*end) end = &(*end)->next;
        }
    return all.choices;
}

void ohp_tabulate_candidates(ohp_result_table *t, const ohp_results *results) {
    const ohp_history *history = &results->history;
    const ohp_choice_made *keys = searched_keys(t->arena, history);
    for (const ohp_candidate *c = history->candidates; c < history->candidates + history->count; c++) {
        begin_cell_row(t, results, c->cell);
        ohp_put_whole(t, "candidate", NULL, (double)c->number);
        ohp_put_whole(t, "generation", NULL, (double)c->generation);
        for (const ohp_choice_made *key = keys; key; key = key->next)
            ohp_put_text(t, key->key, NULL, ohp_candidate_choice(c, key->key));
        ohp_put_text(t, "status", NULL, c->status);
        ohp_put_text(t, "metric", NULL, c->metric);
        ohp_put_real(t, "score", NULL, c->score);
        ohp_put_real(t, "best_score", NULL, ohp_candidate_leader(c)->score);
    }
}

static void tabulate_winners(ohp_result_table *t, const ohp_results *results) {
    const ohp_history *history = &results->history;
    for (const ohp_candidate *c = history->candidates; c < history->candidates + history->count;) {
        c = ohp_history_cell_end(history, c);
        const ohp_candidate *last = c - 1, *best = ohp_candidate_leader(last);
        begin_cell_row(t, results, last->cell);
        ohp_put_whole(t, "trials", NULL, (double)last->trials);
        ohp_put_text(t, "metric", NULL, best->metric);
        ohp_put_real(t, "validation", NULL, best->score);
        ohp_result_table *chosen = ohp_put_record(t, "chosen");
        for (const ohp_choice_made *choice = best->choices; choice && !isnan(best->score);
             choice = choice->next) {
            double number = 0;
            bool numeric = ohp_parse_number(choice->text, &number);
            ohp_put_literal(chosen, choice->key, NULL, choice->text, numeric ? number : NAN);
        }
    }
}

/* ---- The JSON ---- */

static void put_rows(ohp_result_table *record, const char *key, ohp_study_table *fill,
                     const ohp_results *results) {
    fill(ohp_put_table(record, key, (ohp_result_table){.shape = OHP_ROWS}), results);
}

static void put_analysis(ohp_result_table *t, const ohp_results *results) {
    const ohp_measure *measure = results->findings.measure;
    ohp_put_text(t, "metric", NULL, measure ? measure->metric.name : NULL);
    ohp_put_real(t, "confidence", NULL, results->config->confidence);
    ohp_put_real(t, "cap", NULL, results->config->cap);
    ohp_put_text(t, "failures", NULL, results->config->failures ? "worst" : "omit");
    ohp_put_whole(t, "passed_over", NULL, (double)results->findings.passed_over);
    put_rows(t, "ratios", ohp_tabulate_ratios, results);
    put_rows(t, "sums", ohp_tabulate_sums, results);
    put_rows(t, "sum_comparisons", ohp_tabulate_sum_comparisons, results);
    put_rows(t, "comparisons", ohp_tabulate_comparisons, results);
    put_rows(t, "anova", ohp_tabulate_anovas, results);
}

ohp_document ohp_study_data(ohp_arena *arena, const ohp_results *results) {
    ohp_document document = ohp_document_start(arena);
    ohp_result_table *t = &document.root;
    size_t best = results->findings.best, shown = results->layout.cells == 1 ? 0 : best;
    if (shown != OHP_NO_CELL)
        OHP_EACH_MEASURE(m, results) ohp_put_real(t, m->metric.name, NULL, m->estimates[shown].mean);
    ohp_put_text(t, "title", NULL, results->title);
    ohp_put_text(t, "folder", NULL, results->folder);
    ohp_put_whole(t, "repeats", NULL, (double)results->layout.repeats);
    ohp_put_whole(t, "succeeded", NULL, (double)results->succeeded);
    ohp_put_whole(t, "failed", NULL, (double)results->failed);
    ohp_put_whole(t, "pending", NULL, (double)ohp_results_pending(results));
    ohp_put_text(t, "first_failure", NULL, results->failed ? results->first_failure.message : NULL);
    if (best == OHP_NO_CELL)
        ohp_put_text(t, "best", NULL, NULL);
    else
        put_cell(ohp_put_record(t, "best"), results, best);
    if (shown != OHP_NO_CELL) ohp_put_profiles(ohp_put_record(t, "profiles"), results->cells[shown].profiles);
    put_rows(t, "cells", ohp_tabulate_cells, results);
    put_analysis(ohp_put_record(t, "analysis"), results);
    put_rows(t, "search", tabulate_winners, results);
    return document;
}
