#include "report/html/page.h"

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n<style>\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:#1c2430;background:#fff;max-width:1120px;margin:0 auto;"
    "padding:32px 20px 64px;overflow-wrap:anywhere}\n"
    "h1{font-size:27px;line-height:1.25;margin:0 0 4px}\n"
    "h2{font-size:18px;margin:40px 0 4px;padding-top:14px;border-top:1px solid #dde2e8}\n"
    "h2::first-letter{text-transform:uppercase}\n"
    "p{margin:4px 0;color:#556070}\n"
    "a{color:#0b62a4}\n"
    ".warning{color:#1c2430;background:#fdf4e3;border-left:3px solid #e69f00;padding:8px 12px;margin:12px 0}\n"
    ".scroll{overflow-x:auto;margin:12px 0}\n"
    "table{border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums;overflow-wrap:normal;"
    "border-top:1.5px solid;border-bottom:1.5px solid}\n"
    "th,td{padding:3px 10px;text-align:left}\n"
    "th{font-weight:600}\n"
    "thead{border-bottom:1px solid}\n"
    ".number{text-align:right;white-space:nowrap}\n"
    "colgroup+colgroup{border-left:1px solid #c5ccd6}\n"
    ".group{text-align:center}\n"
    ".stars{padding:3px 0;min-width:1.6em}\n"
    "tbody tr:nth-child(even){background:#f5f7f9}\n"
    "tbody tr.best{background:#e3f1fb;font-weight:600}\n"
    ".gallery{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(100%,440px),1fr));gap:16px 24px;"
    "margin-top:12px}\n"
    "figure{margin:0;break-inside:avoid}\n"
    "svg{display:block;max-width:100%;height:auto}\n"
    "figcaption{font-size:12px}\n"
    "figcaption a{color:#66707e}\n"
    "pre{background:#f5f7f9;padding:12px 16px;font-size:13px;white-space:pre-wrap}\n"
    "</style>\n";

/* Writes `markup` with the escaped text in place of each %. Without any text it writes nothing. */
static void write_in(FILE *stream, const char *markup, const char *text) {
    for (; text && *text && *markup; markup++) {
        if (*markup == '%')
            ohp_write_escaped(stream, text);
        else
            fputc(*markup, stream);
    }
}

/* ---- Tables ---- */

static void write_groups(FILE *stream, const ohp_result_table *t) {
    fputs("<tr>", stream);
    for (size_t c = 0; c < t->column_count; c += ohp_group_span(t, c)) {
        fprintf(stream, "<th class=\"group\" colspan=\"%zu\">", ohp_group_span(t, c));
        write_in(stream, "%", t->columns[c].group);
        fputs("</th>", stream);
    }
    fputs("</tr>\n", stream);
}

/* A column whose label is empty holds the stars of the one before it. */
static void write_row(FILE *stream, const ohp_result_table *t, size_t row, bool best) {
    const char *tag = row ? "td" : "th";
    fputs(best ? "<tr class=\"best\">" : "<tr>", stream);
    for (size_t c = 0; c < t->column_count; c++) {
        bool number = t->columns[c].format != OHP_WORDS_COLUMN, stars = !*t->columns[c].label;
        fprintf(stream, "<%s%s>", tag, number ? " class=\"number\"" : stars ? " class=\"stars\"" : "");
        ohp_write_escaped(stream, t->values[row * t->column_count + c].text);
        fprintf(stream, "</%s>", tag);
    }
    fputs(row ? "</tr>\n" : "</tr></thead>\n", stream);
}

static void write_table(FILE *stream, const ohp_result_table *table) {
    ohp_result_table t = ohp_table_for_people(table);
    if (!t.column_count) return;
    bool grouped = t.columns[t.column_count - 1].group;
    write_in(stream, "<h2>%</h2>\n", table->heading);
    write_in(stream, "<p>%</p>\n", table->note);
    fputs("<div class=\"scroll\"><table>\n", stream);
    for (size_t c = 0; grouped && c < t.column_count; c += ohp_group_span(&t, c))
        fprintf(stream, "<colgroup span=\"%zu\"></colgroup>", ohp_group_span(&t, c));
    fputs("<thead>", stream);
    if (grouped) write_groups(stream, &t);
    for (size_t row = 0; row < t.rows; row++) write_row(stream, &t, row, row && row == table->best_row);
    fputs("</table></div>\n", stream);
    if (table->rows_left_out)
        fprintf(stream, "<p>%zu more rows are in %s.</p>\n", table->rows_left_out, table->file);
}

static void write_tables(FILE *stream, const ohp_result_table *root, bool after_figures) {
    for (size_t i = 0; i < root->value_count; i++) {
        const ohp_result_table *t = root->values[i].table;
        if (t && t->heading && t->after_figures == after_figures) write_table(stream, t);
    }
}

/* ---- The page ---- */

static void write_gallery(FILE *stream, const ohp_gallery *gallery) {
    write_in(stream, "<h2>%</h2>\n", gallery->heading);
    write_in(stream, "<p>%</p>\n", gallery->note);
    fputs("<div class=\"gallery\">\n", stream);
    for (const ohp_figure *figure = gallery->figures; figure; figure = figure->next) {
        fprintf(stream, "<figure>%s", figure->svg);
        write_in(stream, "<figcaption><a href=\"figures/%\">%</a></figcaption></figure>\n", figure->file);
    }
    fputs("</div>\n", stream);
}

/* Escaping would turn the line ends into spaces. */
static void write_spec(FILE *stream, ohp_arena *arena, const char *spec) {
    enum { MOST_BYTES = 20000 };
    char *rest = ohp_copy(arena, spec, strlen(spec) + 1, 1);
    fputs("<h2>The study</h2>\n", stream);
    if (!rest || strlen(spec) > MOST_BYTES) {
        fputs("<p>The spec is too long to show; it is in results.sqlite.</p>\n", stream);
        return;
    }
    fputs("<pre>", stream);
    while (rest) {
        ohp_write_escaped(stream, strsep(&rest, "\n"));
        fputc('\n', stream);
    }
    fputs("</pre>\n", stream);
}

ohp_status ohp_print_page(FILE *stream, const void *subject, ohp_error *error) {
    const ohp_page *page = subject;
    const ohp_document *d = page->document;
    OHP_TRY(ohp_arena_check(d->root.arena, error));
    fputs(HEAD, stream);
    write_in(stream, "<title>%</title>\n<h1>%</h1>\n", d->title);
    write_in(stream, "<p>%</p>\n", d->subtitle);
    for (size_t i = 0; i < OHP_COUNT(d->warnings); i++)
        write_in(stream, "<p class=\"warning\">%</p>\n", d->warnings[i]);
    write_tables(stream, &d->root, false);
    for (const ohp_gallery *gallery = page->galleries; gallery; gallery = gallery->next)
        if (gallery->figures) write_gallery(stream, gallery);
    write_tables(stream, &d->root, true);
    if (page->spec) write_spec(stream, d->root.arena, page->spec);
    write_in(stream, "<p>Run by Ohmpond %. Every digit is in", page->version);
    for (const char *const *file = page->files; *file; file++)
        write_in(stream, file[1] ? " <a href=\"%\">%</a>," : " <a href=\"%\">%</a>.", *file);
    fputs("</p>\n</html>\n", stream);
    return ohp_arena_check(d->root.arena, error);
}
