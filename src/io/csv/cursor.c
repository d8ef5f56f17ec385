#include "io/csv/cursor.h"

#include <string.h>

#include "io/decimal.h"

const char *ohp_cell_copy(ohp_arena *arena, ohp_csv_cell cell) {
    char *copy = OHP_NEW(arena, char, cell.length + 1);
    return copy ? memcpy(copy, cell.text, cell.length) : "";
}

static bool is_padding(char c, char separator) { return c == ' ' || (c == '\t' && separator != '\t'); }

static const char *skip_padding(const char *at, char separator) {
    while (is_padding(*at, separator)) at++;
    return at;
}

static const char *skip_line_end(const char *at) {
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : *at != 0);
}

static const char *find_stop(const char *at, char separator) {
    return at + strcspn(at, (char[]){'\n', '\r', separator, separator == ' ' ? '\t' : '\0', '\0'});
}

/* `stop` is the separator or line end after a cell. */
static inline void leave_cell(ohp_cursor *cursor, const char *stop) {
    bool spaces = cursor->separator == ' ';
    if (spaces) stop = skip_padding(stop, ' ');
    cursor->row_ended = ohp_ends_line(*stop);
    cursor->at = cursor->row_ended ? skip_line_end(stop) : stop + !spaces;
}

static const char *read_plain(ohp_cursor *cursor, const char *start) {
    const char *stop = find_stop(start, cursor->separator);
    /* Between spaces, a unit stays with its name: "Time (s)". */
    if (cursor->separator == ' ' && *stop == ' ' && (stop[1] == '(' || stop[1] == '['))
        stop = find_stop(stop + 1, ' ');
    const char *end = stop;
    while (end > start && is_padding(end[-1], cursor->separator)) end--;
    cursor->cell = (ohp_csv_cell){.text = start, .length = (size_t)(end - start)};
    return stop;
}

static void keep_cell(void *text, size_t length, void *cell) {
    *(ohp_csv_cell *)cell = (ohp_csv_cell){.text = text, .length = length, .quoted = true};
}

/* libcsv is fed up to one possible stop at a time, so that it never runs into the next cell. */
static const char *read_quoted(ohp_cursor *cursor, const char *start) {
    struct csv_parser *parser = &cursor->parser;
    ohp_csv_cell *cell = &cursor->cell;
    if (!parser->options) csv_init(parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
    *cell = (ohp_csv_cell){.text = ""};
    for (const char *at = start;;) {
        const char *stop = find_stop(at, cursor->separator);
        size_t length = (size_t)(stop - at) + (*stop != '\0');
        csv_set_delim(parser, ohp_ends_line(*stop) ? '\n' : *stop);
        if (csv_parse(parser, at, length, keep_cell, NULL, cell) < length) break;
        if (!*stop && csv_fini(parser, keep_cell, NULL, cell)) break;
        if (cell->quoted) {
            while (cell->length && cell->text[cell->length - 1] == ' ') cell->length--;
            for (; cell->length && *cell->text == ' '; cell->length--) cell->text++;
            return stop;
        }
        at = stop + 1;
    }
    ohp_cursor_free(cursor);
    cursor->bad_quote = true;
    return find_stop(start, '\n');
}

void ohp_cursor_free(ohp_cursor *cursor) {
    csv_free(&cursor->parser);
    cursor->parser.options = 0;
}

bool ohp_cursor_next(ohp_cursor *cursor) {
    if (cursor->row_ended) return cursor->row_ended = false;
    const char *start = skip_padding(cursor->at, cursor->separator);
    cursor->bad_quote = false;
    leave_cell(cursor, *start == '"' ? read_quoted(cursor, start) : read_plain(cursor, start));
    return true;
}

bool ohp_cursor_number(ohp_cursor *cursor, char mark, double *value) {
    if (cursor->row_ended) return false;
    const char *start = skip_padding(cursor->at, cursor->separator),
               *end = ohp_decimal_read(start, mark, value);
    if (!end) return false;
    const char *stop = skip_padding(end, cursor->separator);
    bool spaced = cursor->separator == ' ' && stop > end && *stop != '(' && *stop != '[';
    if (*stop != cursor->separator && !ohp_ends_line(*stop) && !spaced) return false;
    cursor->cell = (ohp_csv_cell){.text = start, .length = (size_t)(end - start)};
    leave_cell(cursor, stop);
    return true;
}

const char *ohp_next_line(const char *at) { return skip_line_end(find_stop(at, '\n')); }

OHP_VECTORISED size_t ohp_line_number(const char *text, const char *at) {
    size_t line = 1;
    for (size_t i = 0; i < (size_t)(at - text); i++)
        line += (text[i] == '\n') | ((text[i] == '\r') & (text[i + 1] != '\n'));
    return line;
}

const char *ohp_comment(const char *line) {
    line = skip_padding(line, '\t');
    if (*line == '%') return line + 1;
    if (*line == '/' && line[1] == '/') return line + 2;
    if (*line != '#') return NULL;
    /* A spreadsheet's failed formula is a cell, not a comment. */
    static const char *const failures[] = {"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"};
    for (size_t i = 0; i < OHP_COUNT(failures); i++)
        if (strncmp(line, failures[i], strlen(failures[i])) == 0) return NULL;
    return line + 1;
}
