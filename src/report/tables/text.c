/* The digest as aligned text. */
#include "report/report.h"
#include "report/sheet.h"
#include "report/tables/study.h"

enum { GAP = 2 };

static bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

static size_t width_of(const char *text) {
    size_t width = 0;
    for (; *text; text++) width += !continues_character(*text);
    return width;
}

/* Spaces wait in `owed` until something follows them, so that no line ends with any. */
typedef struct {
    FILE *stream;
    size_t owed;
} line;

/* Control characters become spaces: a name must not move the cursor. */
static void write_text(line *out, const char *text) {
    for (; *text; text++) {
        if ((unsigned char)*text <= ' ' || *text == 0x7f) {
            out->owed++;
            continue;
        }
        for (; out->owed; out->owed--) fputc(' ', out->stream);
        fputc(*text, out->stream);
    }
}

static void write_aligned(line *out, const char *text, size_t width, bool right) {
    size_t padding = width - ohp_min(width, width_of(text));
    out->owed += right ? padding : 0;
    write_text(out, text);
    out->owed += GAP + (right ? 0 : padding);
}

static void write_line(FILE *stream, const char *text) {
    if (!text) return;
    write_text(&(line){stream}, text);
    fputc('\n', stream);
}

/* Also widens the last column of a group whose heading needs it. */
static void write_groups(FILE *stream, const ohp_section *section, size_t *widths) {
    line out = {stream, GAP};
    for (size_t c = 0, span = 0; c < section->count; c += span) {
        span = ohp_section_span(section, c);
        const char *group = section->columns[c].group ? section->columns[c].group : "";
        size_t width = GAP * (span - 1);
        for (size_t i = c; i < c + span; i++) width += widths[i];
        widths[c + span - 1] += ohp_max(width, width_of(group)) - width;
        write_aligned(&out, group, width, false);
    }
    fputc('\n', stream);
}

static void write_section(FILE *stream, const ohp_section *section) {
    size_t widths[OHP_MOST_COLUMNS] = {0};
    const ohp_digest_column *columns = section->columns;
    if (section->count == 0) return;
    for (size_t c = 0; c < section->count; c++) {
        widths[c] = width_of(columns[c].name);
        for (size_t row = 0; row < section->rows; row++)
            widths[c] = ohp_max(widths[c], width_of(columns[c].texts[row]));
    }
    fputc('\n', stream);
    write_line(stream, section->heading);
    if (columns[section->count - 1].group) write_groups(stream, section, widths);
    for (size_t row = 0; row <= section->rows; row++) {
        line out = {stream, GAP};
        for (size_t c = 0; c < section->count; c++)
            write_aligned(&out, row ? columns[c].texts[row - 1] : columns[c].name, widths[c],
                          columns[c].numeric);
        fputc('\n', stream);
    }
    if (section->rows_left_out)
        fprintf(stream, "  and %zu more in %s\n", section->rows_left_out, section->file);
    write_line(stream, section->note);
}

void ohp_digest_write(FILE *stream, const char *title, const ohp_digest *digest) {
    write_line(stream, title);
    write_line(stream, digest->extent);
    for (size_t i = 0; i < OHP_COUNT(digest->warnings); i++) write_line(stream, digest->warnings[i]);
    for (const ohp_section *section = digest->sections; section; section = section->next)
        write_section(stream, section);
}

ohp_status ohp_summary_print(FILE *stream, const ohp_results *results, ohp_style style, ohp_error *error) {
    if (style == OHP_AS_JSON) return ohp_json_print(stream, results, error);
    OHP_SCRATCH(scratch);
    ohp_digest digest;
    OHP_TRY(ohp_digest_build(&scratch, results, true, &digest, error));
    ohp_digest_write(stream, results->title, &digest);
    fputc('\n', stream);
    if (results->history.best)
        write_line(stream, ohp_format(&scratch, "Best spec: %s/best.yaml", results->folder));
    write_line(stream, ohp_format(&scratch, "Report: %s/report.html", results->folder));
    return ohp_arena_check(&scratch, error);
}
