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

/* `markup` has a % wherever the text goes. */
static void write_in(FILE *stream, const char *markup, const char *text) {
    for (; text && *text && *markup; markup++) {
        if (*markup == '%')
            ohp_write_escaped(stream, text);
        else
            fputc(*markup, stream);
    }
}

/* ---- Tables ---- */

static void write_entry(FILE *stream, const char *tag, const ohp_digest_column *column, const char *text) {
    fprintf(stream, "<%s%s>", tag,
            column->numeric ? " class=\"number\""
            : *column->name ? ""
                            : " class=\"stars\"");
    ohp_write_escaped(stream, text);
    fprintf(stream, "</%s>", tag);
}

static void write_head(FILE *stream, const ohp_section *section) {
    bool grouped = section->columns[section->count - 1].group;
    for (size_t c = 0; grouped && c < section->count; c += ohp_section_span(section, c))
        fprintf(stream, "<colgroup span=\"%zu\"></colgroup>", ohp_section_span(section, c));
    fputs("<thead>", stream);
    if (grouped) {
        fputs("<tr>", stream);
        for (size_t c = 0; c < section->count; c += ohp_section_span(section, c)) {
            fprintf(stream, "<th class=\"group\" colspan=\"%zu\">", ohp_section_span(section, c));
            write_in(stream, "%", section->columns[c].group);
            fputs("</th>", stream);
        }
        fputs("</tr>\n", stream);
    }
    fputs("<tr>", stream);
    for (size_t c = 0; c < section->count; c++)
        write_entry(stream, "th", &section->columns[c], section->columns[c].name);
    fputs("</tr></thead>\n", stream);
}

static void write_section(FILE *stream, const ohp_section *section) {
    write_in(stream, "<h2>%</h2>\n", section->heading);
    write_in(stream, "<p>%</p>\n", section->note);
    fputs("<div class=\"scroll\"><table>\n", stream);
    write_head(stream, section);
    for (size_t row = 0; row < section->rows; row++) {
        fputs(row == section->marked ? "<tr class=\"best\">" : "<tr>", stream);
        for (size_t c = 0; c < section->count; c++)
            write_entry(stream, "td", &section->columns[c], section->columns[c].texts[row]);
        fputs("</tr>\n", stream);
    }
    fputs("</table></div>\n", stream);
    if (section->rows_left_out)
        fprintf(stream, "<p>%zu more rows are in %s.</p>\n", section->rows_left_out, section->file);
}

static void write_sections(FILE *stream, const ohp_digest *digest, bool detail) {
    for (const ohp_section *section = digest->sections; section; section = section->next)
        if (section->count && section->detail == detail) write_section(stream, section);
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

void ohp_page_begin(FILE *stream, const char *title, const ohp_digest *digest, const ohp_gallery *galleries) {
    fputs(HEAD, stream);
    write_in(stream, "<title>%</title>\n<h1>%</h1>\n", title);
    write_in(stream, "<p>%</p>\n", digest->extent);
    for (size_t i = 0; i < OHP_COUNT(digest->warnings); i++)
        write_in(stream, "<p class=\"warning\">%</p>\n", digest->warnings[i]);
    write_sections(stream, digest, false);
    for (const ohp_gallery *gallery = galleries; gallery; gallery = gallery->next)
        if (gallery->figures) write_gallery(stream, gallery);
    write_sections(stream, digest, true);
}

void ohp_page_end(FILE *stream, const char *version, const char *const *files) {
    write_in(stream, "<p>Run by Ohmpond %. Every digit is in", version);
    for (const char *const *file = files; *file; file++)
        write_in(stream, file[1] ? " <a href=\"%\">%</a>," : " <a href=\"%\">%</a>.", *file);
    fputs("</p>\n</html>\n", stream);
}

ohp_status ohp_page_print(FILE *stream, const void *subject, ohp_error *error) {
    const ohp_page *page = subject;
    const ohp_results *results = page->results;
    OHP_SCRATCH(scratch);
    ohp_digest digest;
    OHP_TRY(ohp_digest_build(&scratch, results, false, &digest, error));
    ohp_page_begin(stream, results->title && *results->title ? results->title : "Ohmpond study", &digest,
                   page->galleries);
    fputs("<h2>The study</h2>\n", stream);
    write_spec(stream, &scratch, results->spec);
    ohp_page_end(stream, results->version, page->files);
    return ohp_arena_check(&scratch, error);
}
