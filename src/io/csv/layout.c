/* Tells titles, the header and the data apart. In doubt a row is data, where damage is reported. */
#include "io/csv/layout.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *path, *text;
    char separator;
    ohp_row typical;
    ohp_row header; /* these two have no width if absent */
    ohp_row above;  /* the last row before the data */
    ohp_row first;  /* of the data */
} survey;

static ohp_status refuse(const survey *file, const char *line, const char *cause, ohp_error *error) {
    size_t length = strcspn(line, "\r\n"), shown = ohp_min(length, 60);
    while ((line[shown] & 0xC0) == 0x80) shown--;
    return ohp_fail(error, OHP_BAD_INPUT, "%s:%zu: \"%.*s%s\" %s", file->path,
                    ohp_line_number(file->text, line), (int)shown, line, shown < length ? "..." : "", cause);
}

static bool spans_the_data(const survey *file, const ohp_row *row) {
    return row->width >= file->typical.width && row->width <= file->typical.cells;
}

static size_t words(const ohp_row *row) { return row->count[OHP_CELL_WORD]; }

/* Numbers are names if they are quoted and the data are not, or if they count up above fractions: "t,1,2,3". */
static bool numbers_are_names(const survey *file, const ohp_row *row) {
    const ohp_row *typical = &file->typical;
    size_t numbers = row->count[OHP_CELL_NUMBER];
    if (row->quoted == numbers && !row->decimal_comma) {
        ohp_row below = ohp_row_find(row->next, file->separator);
        return below.count[OHP_CELL_NUMBER] && !below.quoted;
    }
    if (row->integers < numbers) return false;
    if (words(row) > words(typical) + 2 * numbers) return true;
    bool labelled = words(row) > words(typical) || (row->count[OHP_CELL_EMPTY] && numbers + 1 == row->width);
    return labelled && numbers > 1 && row->rising &&
           typical->count[OHP_CELL_NUMBER] - typical->integers >= numbers;
}

/* Names have words where the data have none. */
static bool is_names(const survey *file, const ohp_row *row) {
    if (row->count[OHP_CELL_NUMBER])
        return !file->header.width && spans_the_data(file, row) && numbers_are_names(file, row);
    if (row->first == OHP_CELL_DATE) return false;
    size_t damaged = row->count[OHP_CELL_GARBLED] + row->count[OHP_CELL_MISSING];
    return words(row) == row->width || words(row) > words(&file->typical) + damaged;
}

/* Settings such as "Rate,1000" start with a word where the data do not, or differ from them in width. */
static bool is_title(const survey *file, const ohp_row *row) {
    bool spans = row->cells >= file->typical.width && row->width <= file->typical.cells;
    if (row->first == OHP_CELL_WORD) return file->typical.first != OHP_CELL_WORD || !spans;
    return !spans && !row->count[OHP_CELL_NUMBER] && !row->count[OHP_CELL_MISSING] &&
           (words(row) || row->first == OHP_CELL_DATE);
}

/* Of two rows of names in succession the second is damaged data, unless the first reads as a title. */
static bool keeps_header(const survey *file, const ohp_row *row) {
    const ohp_row *header = &file->header;
    if (!header->width || header->next != row->start) return false;
    OHP_CURSOR(cursor, header->start, file->separator);
    ohp_cursor_next(&cursor);
    bool phrase = header->width == 1 && ohp_cell_has(cursor.cell, " ") && !ohp_cell_has(cursor.cell, "([");
    return row->units || !(phrase || ohp_cell_has(cursor.cell, ":="));
}

static void find_rows(survey *file) {
    ohp_row row = ohp_row_find(file->text, file->separator);
    for (; row.width; row = ohp_row_find(row.next, file->separator)) {
        bool names = is_names(file, &row);
        if (!names && !is_title(file, &row)) break;
        if (names && spans_the_data(file, &row)) {
            if (keeps_header(file, &row)) break;
            file->header = row;
        }
        file->above = row;
    }
    file->first = row;
}

/* numpy.savetxt writes its header as a comment. */
static const char *commented_header(const survey *file) {
    const char *comment = NULL;
    for (const char *line = file->text; line < file->first.start; line = ohp_next_line(line))
        comment = ohp_comment(line);
    if (!comment) return NULL;
    ohp_row row = ohp_row_survey(comment, file->separator);
    return row.width == file->typical.width && words(&row) && !row.count[OHP_CELL_NUMBER] ? comment : NULL;
}

/* The first line with a comma, if every line from `at` on could be one number. Rows of bits are not. */
static const char *comma_in_one_number(const char *at) {
    const char *found = NULL;
    bool bits = true;
    for (ohp_row row = ohp_row_find(at, '\n'); row.width; row = ohp_row_find(row.next, '\n')) {
        ohp_cell line = {row.start, strcspn(row.start, "\r\n")};
        if (row.first == OHP_CELL_MISSING) continue;
        if (row.first != OHP_CELL_NUMBER && !ohp_cell_is_grouped(line, ',')) return NULL;
        if (!found && ohp_cell_has(line, ",")) found = row.start;
        bits &= line.length <= 3 && strspn(line.text, "01,") == line.length;
    }
    return bits ? NULL : found;
}

/* A row above data that have no header may be a header that does not fit, or the first row damaged. */
static ohp_status check_row_above(const survey *file, ohp_error *error) {
    const ohp_row *above = &file->above;
    if (!above->width) return OHP_OK;
    if (spans_the_data(file, above))
        return refuse(file, above->start,
                      "could be a header or a damaged row of data: put each name in quotes, or mend the row",
                      error);
    size_t spaced = ohp_row_survey(above->start, ' ').width;
    bool phrase = above->width == 1 && spaced > 1 && spaced != file->typical.width;
    bool apart = above->next != file->first.start && (above->width == 1 || file->separator == ' ');
    if (phrase || apart || strncmp(above->start, "sep=", 4) == 0) return OHP_OK;
    char cause[160];
    snprintf(cause, sizeof cause,
             "has %zu cell%s, but line %zu has %zu: name each column, or start a title with #", above->width,
             above->width == 1 ? "" : "s", ohp_line_number(file->text, file->typical.start),
             file->typical.width);
    return refuse(file, above->start, cause, error);
}

/* pandas calls unnamed columns 0, 1, 2 and so on. */
static bool could_number_columns(const survey *file, const ohp_row *row) {
    if (row->width < 3 || row->integers < row->width || !row->rising || *row->start != '0') return false;
    ohp_row below = ohp_row_find(row->next, file->separator);
    return below.width && !below.integers;
}

static ohp_status layout_without_header(const survey *file, ohp_layout *layout, ohp_error *error) {
    const ohp_row *first = &file->first, *typical = &file->typical;
    const char *header = commented_header(file);
    const char *doubtful = file->separator == ',' && !header ? comma_in_one_number(first->start) : NULL;
    if (doubtful && file->above.cells == 1) {
        *layout = (ohp_layout){'\n', file->above.start, first->start, 1};
        return OHP_OK;
    }
    if (doubtful)
        return refuse(file, doubtful, "could be one number or several: add a header row that names each column",
                      error);
    if (!header && could_number_columns(file, first))
        return refuse(
            file, first->start,
            "could be column numbers or data: put each name in quotes, or write the first value as 0.0", error);
    size_t columns = first->cells == typical->cells ? ohp_max(first->width, typical->width) : typical->width;
    *layout = (ohp_layout){file->separator, header, first->start, columns};
    return header ? OHP_OK : check_row_above(file, error);
}

ohp_status ohp_find_layout(const char *path, const char *text, size_t size, ohp_layout *layout,
                           ohp_error *error) {
    survey file = {path, text};
    file.separator = ohp_find_separator(text, size, &file.typical);
    if (file.typical.width) find_rows(&file);
    if (!file.first.width && !file.header.width)
        return ohp_fail(error, OHP_BAD_INPUT, "%s: has no rows of numbers", path);
    if (!file.header.width) return layout_without_header(&file, layout, error);
    if (file.header.cells == 1 && file.separator == ',') file.separator = '\n';
    ohp_row below = ohp_row_find(file.header.next, file.separator);
    bool units =
        below.units && below.units + below.count[OHP_CELL_EMPTY] == below.cells && !ohp_row_numbers(&below);
    *layout = (ohp_layout){file.separator, file.header.start, units ? below.next : file.header.next,
                           file.header.width};
    return OHP_OK;
}
