/* Tables as aligned text, for a terminal. */
#include "report/tables/table.h"

enum { GAP = 2 };

/* In characters of UTF-8. */
static size_t width_of(const char *text) {
    size_t width = 0;
    for (; *text; text++) width += (*text & 0xc0) != 0x80;
    return width;
}

/* Spaces wait in `owed` until something follows them, so that no line ends with any. */
typedef struct {
    FILE *stream;
    size_t owed;
} text_line;

/* Control characters become spaces: a name must not move the cursor. */
static void write_text(text_line *out, const char *text) {
    for (; *text; text++) {
        if ((unsigned char)*text <= ' ' || *text == 0x7f) {
            out->owed++;
            continue;
        }
        for (; out->owed; out->owed--) fputc(' ', out->stream);
        fputc(*text, out->stream);
    }
}

static void write_aligned(text_line *out, const char *text, size_t width, bool right) {
    size_t padding = width - ohp_min(width, width_of(text));
    out->owed += right ? padding : 0;
    write_text(out, text);
    out->owed += GAP + (right ? 0 : padding);
}

static void write_line(FILE *stream, const char *text) {
    if (!text) return;
    write_text(&(text_line){.stream = stream}, text);
    fputc('\n', stream);
}

/* The headings over groups of columns. Widens the last column of a group whose heading needs it. */
static void write_groups(FILE *stream, const ohp_result_table *t, size_t *widths) {
    text_line out = {.stream = stream, .owed = GAP};
    for (size_t c = 0, span = 0; c < t->column_count; c += span) {
        span = ohp_group_span(t, c);
        const char *group = t->columns[c].group ? t->columns[c].group : "";
        size_t width = GAP * (span - 1);
        for (size_t i = c; i < c + span; i++) width += widths[i];
        widths[c + span - 1] += ohp_max(width, width_of(group)) - width;
        write_aligned(&out, group, width, false);
    }
    fputc('\n', stream);
}

static void write_table(FILE *stream, const ohp_result_table *table) {
    ohp_result_table t = ohp_table_for_people(table);
    size_t count = t.column_count, *widths = OHP_NEW(table->arena, size_t, count);
    if (!count || !widths) return;
    for (size_t i = 0; i < t.value_count; i++)
        widths[i % count] = ohp_max(widths[i % count], width_of(t.values[i].text));
    fputc('\n', stream);
    write_line(stream, table->heading);
    if (t.columns[count - 1].group) write_groups(stream, &t, widths);
    for (size_t row = 0; row < t.rows; row++) {
        text_line out = {.stream = stream, .owed = GAP};
        for (size_t c = 0; c < count; c++)
            write_aligned(&out, t.values[row * count + c].text, widths[c],
                          t.columns[c].format != OHP_WORDS_COLUMN);
        fputc('\n', stream);
    }
    if (table->rows_left_out) fprintf(stream, "  and %zu more in %s\n", table->rows_left_out, table->file);
    write_line(stream, table->note);
}

/* A line for each value, after its label. */
static void write_record(FILE *stream, const ohp_result_table *record) {
    ohp_result_table t = ohp_table_for_people(record);
    size_t width = 0;
    for (size_t c = 0; c < t.column_count; c++) width = ohp_max(width, width_of(t.columns[c].label));
    for (size_t c = 0; c < t.column_count; c++) {
        text_line out = {.stream = stream};
        write_aligned(&out, t.columns[c].label, width, false);
        write_text(&out, t.values[t.column_count + c].text);
        fputc('\n', stream);
    }
}

ohp_status ohp_print_document_text(FILE *stream, const void *document, ohp_error *error) {
    const ohp_document *d = document;
    OHP_TRY(ohp_arena_check(d->root.arena, error));
    write_line(stream, d->title);
    write_line(stream, d->subtitle);
    for (size_t i = 0; i < OHP_COUNT(d->warnings); i++) write_line(stream, d->warnings[i]);
    write_record(stream, &d->root);
    for (size_t i = 0; i < d->root.value_count; i++) {
        const ohp_result_table *t = d->root.values[i].table;
        if (t && t->heading) write_table(stream, t);
    }
    if (d->footer[0] || d->footer[1]) fputc('\n', stream);
    for (size_t i = 0; i < OHP_COUNT(d->footer); i++) write_line(stream, d->footer[i]);
    return ohp_arena_check(d->root.arena, error);
}
