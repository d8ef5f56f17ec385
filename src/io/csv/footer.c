/* Notes below a table are a few lines that start with a word, set apart by an empty line from rows that start
 * with a number or a date. Anything less clear is left in the table, where it is reported as damage. */
#include <string.h>

#include "io/csv/layout.h"

enum { MOST_NOTES = 20 };

/* The start of the line before the one at `line`, or NULL. */
static const char *line_above(const char *text, const char *line) {
    if (!line || line == text) return NULL;
    line -= line - text > 1 && line[-1] == '\n' && line[-2] == '\r' ? 2 : 1;
    while (line > text && !ohp_ends_line(line[-1])) line--;
    return line;
}

/* What the line's first cell holds, whichever the separator is. */
static ohp_cell_kind opening(const char *line) {
    line += strspn(line, ",; \t\"");
    return ohp_cell_read((ohp_csv_cell){.text = line, .length = strcspn(line, ",; \t\"\r\n")}, &(double){0});
}

static bool opens_with_data(const char *line) {
    return line && (opening(line) == OHP_CELL_NUMBER || opening(line) == OHP_CELL_DATE);
}

/* Whether a line could be a row like `data` with only its first cell damaged. */
static bool resembles(const char *line, const char *data) {
    for (const char *separator = ";\t, "; *separator; separator++) {
        ohp_row usual = ohp_row_survey(data, *separator), row = ohp_row_survey(line, *separator);
        if (usual.width > 1) return row.width == usual.width && row.count[OHP_CELL_NUMBER];
    }
    return ohp_row_survey(line, ' ').width == 1;
}

const char *ohp_find_footer(const char *text, size_t size) {
    const char *end = text + size, *footer = end, *line = line_above(text, end);
    for (size_t count = 0; line && !opens_with_data(line); line = line_above(text, footer = line))
        if (count++ == MOST_NOTES) return end;
    if (footer == end || opening(footer) != OHP_CELL_EMPTY || !opens_with_data(line_above(text, line)))
        return end;
    for (const char *note = footer; *note; note = ohp_next_line(note)) {
        if (opening(note) == OHP_CELL_EMPTY || ohp_comment(note)) continue;
        if (opening(note) != OHP_CELL_WORD || resembles(note, line)) return end;
    }
    return footer;
}
