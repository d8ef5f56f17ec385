/* Tells settings, the header, units and the data apart. The last rows of a file show what its data look like.
 * The table starts at the first row like them, and its header is the nearest row of names above that. A row
 * that could be data stays in the table, so that damage is reported and never skipped. */
#include "io/csv/layout.h"

#include <stdio.h>
#include <string.h>

#include "io/units.h"

enum { MOST_DOUBTFUL_ROWS = 1000, MOST_NAMES_COMPARED = 16 };

/* A row that is absent has a width of 0. */
typedef struct {
    const char *path, *text, *start;
    char separator;
    ohp_row typical; /* of the data */
    ohp_row header, units;
    ohp_row above;         /* the last row before the data */
    ohp_row first;         /* of the data */
    const char *names_end; /* of the last row of words that was as wide as the data */
    size_t settings;       /* rows of several cells so far */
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

/* Instruments often name columns at the end, such as Comment, that their rows leave out. Between spaces, extra
 * names are more likely the words of one name. */
static bool could_head_the_data(const survey *file, const ohp_row *row) {
    return spans_the_data(file, row) || (row->width > file->typical.cells && file->separator != ' ');
}

static bool header_reads_as_title(const survey *file) {
    OHP_CURSOR(cursor, file->header.start, file->separator);
    ohp_cursor_next(&cursor);
    bool stands_out = file->header.width == 1 || !spans_the_data(file, &file->header);
    bool phrase = stands_out && ohp_cell_has(cursor.cell, " ") && !ohp_cell_has(cursor.cell, "([");
    return phrase || ohp_cell_has(cursor.cell, ":=");
}

/* Over the data's columns, a row of units has no numbers, and most of its words are units. Dashes stand
 * for no unit. */
static bool is_units(const survey *file, const ohp_row *row) {
    const ohp_row *header = &file->header;
    if (!header->width || file->above.start != header->start) return false;
    OHP_CURSOR(cursor, row->start, file->separator);
    size_t units = 0, bracketed = 0, others = 0, dashes = 0, filled = 0;
    for (size_t i = 0; i < file->typical.width && ohp_cursor_next(&cursor); i++) {
        ohp_csv_cell cell = cursor.cell;
        ohp_cell_kind kind = ohp_cell_read(cell, &(double){0});
        if (kind == OHP_CELL_NUMBER || kind == OHP_CELL_GARBLED || kind == OHP_CELL_DATE) return false;
        filled += kind != OHP_CELL_EMPTY;
        if (cell.length && strspn(cell.text, "-") >= cell.length) dashes++, kind = OHP_CELL_MISSING;
        if (kind != OHP_CELL_WORD) continue;
        bracketed += *cell.text == '(' || *cell.text == '[';
        ++*(ohp_is_unit(cell.text, cell.length) ? &units : &others);
    }
    if (units <= others) return dashes > 1 && dashes == filled;
    return bracketed == units || (header->next == row->start && !header_reads_as_title(file));
}

/* Names differ from each other, while a failed reading puts one word in every cell. */
static bool has_distinct_names(const survey *file, const ohp_row *row) {
    OHP_SCRATCH(scratch);
    OHP_CURSOR(cursor, row->start, file->separator);
    const char *names[MOST_NAMES_COMPARED];
    for (size_t i = 0; i < MOST_NAMES_COMPARED && ohp_cursor_next(&cursor); i++) {
        names[i] = ohp_cell_copy(&scratch, cursor.cell);
        for (size_t k = 0; k < i && *names[i]; k++)
            if (strcmp(names[k], names[i]) == 0) return false;
    }
    return true;
}

/* Words right below other words are a damaged first row, unless those above are plainly a title or settings. */
static bool replaces_header(const survey *file, const ohp_row *row) {
    const ohp_row *header = &file->header;
    if (!header->width) return true;
    if (file->first.width) { /* doubtful rows lie between the two, so a repeat of the header would hide them */
        size_t length = strcspn(row->start, "\r\n");
        return has_distinct_names(file, row) && strncmp(header->start, row->start, length) != 0;
    }
    if (file->names_end != row->start || (header->next == row->start && header_reads_as_title(file)))
        return true;
    if (file->separator == ' ') return false; /* any message would pass for names */
    return (file->settings > 1 || !spans_the_data(file, header)) && words(row) > words(&file->typical) + 1 &&
           has_distinct_names(file, row);
}

/* Whether two rows start with the same word, as when an instrument tags each row of data. */
static bool share_a_tag(const survey *file, const ohp_row *row, const ohp_row *other) {
    OHP_CURSOR(own, row->start, file->separator);
    OHP_CURSOR(theirs, other->start, file->separator);
    ohp_cursor_next(&own), ohp_cursor_next(&theirs);
    return row->first == OHP_CELL_WORD && !row->indent && own.cell.length == theirs.cell.length &&
           memcmp(own.cell.text, theirs.cell.text, own.cell.length) == 0;
}

/* A row with numbers that is unlike the data in its width or its tag, or that has words where the data have
 * empty cells. It is a setting if a header follows, and otherwise data. Two alike in succession are data. */
static bool is_doubtful(const survey *file, const ohp_row *row) {
    const ohp_row *typical = &file->typical;
    if (is_title(file, row))
        return typical->indent && spans_the_data(file, row) &&
               row->count[OHP_CELL_NUMBER] >= ohp_row_numbers(typical);
    ohp_row below = ohp_row_find(row->next, file->separator);
    if (row->first != OHP_CELL_WORD) return !spans_the_data(file, row) && below.width != row->width;
    return words(row) > words(typical) || !share_a_tag(file, row, &below);
}

static void find_rows(survey *file) {
    ohp_row row = ohp_row_find(file->start, file->separator);
    for (size_t doubts = 0; row.width && doubts < MOST_DOUBTFUL_ROWS;
         row = ohp_row_find(row.next, file->separator)) {
        if (share_a_tag(file, &row, &file->typical) && spans_the_data(file, &row)) break;
        if (is_units(file, &row)) {
            file->units = row;
            file->names_end = row.next;
        } else if (is_names(file, &row)) {
            bool heads = could_head_the_data(file, &row);
            if (heads && replaces_header(file, &row))
                file->header = row, file->units = file->first = (ohp_row){0};
            if (heads) file->names_end = row.next;
        } else if (is_doubtful(file, &row)) {
            if (!file->first.width) file->first = row;
            doubts++;
        } else if (!is_title(file, &row)) {
            break;
        }
        if (!file->first.width) file->above = row;
        file->settings += row.width > 1;
    }
    if (!file->first.width) file->first = row;
}

/* numpy.savetxt writes its header as a comment. */
static const char *commented_header(const survey *file) {
    const char *comment = NULL;
    for (const char *line = file->start; line < file->first.start; line = ohp_next_line(line))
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
        ohp_csv_cell line = {.text = row.start, .length = strcspn(row.start, "\r\n")};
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

static ohp_status layout_without_header(const survey *file, ohp_csv_layout *layout, ohp_error *error) {
    const ohp_row *first = &file->first, *typical = &file->typical;
    const char *header = commented_header(file);
    const char *doubtful = file->separator == ',' && !header ? comma_in_one_number(first->start) : NULL;
    if (doubtful && file->above.cells == 1) {
        *layout = (ohp_csv_layout){
            .separator = '\n', .header = file->above.start, .body = first->start, .columns = 1};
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
    *layout = (ohp_csv_layout){
        .separator = file->separator, .header = header, .body = first->start, .columns = columns};
    return header ? OHP_OK : check_row_above(file, error);
}

static ohp_csv_layout layout_with_header(const survey *file) {
    const ohp_row *header = &file->header;
    bool rows_are_shorter = header->width > file->typical.cells &&
                            ohp_row_numbers(&file->first) <= file->typical.cells - words(&file->typical);
    size_t columns = rows_are_shorter ? file->typical.cells : header->width;
    return (ohp_csv_layout){.separator = header->cells == 1 && file->separator == ',' ? '\n' : file->separator,
                            .header = header->start,
                            .units = file->units.start,
                            .body = file->units.width ? file->units.next : header->next,
                            .columns = columns,
                            .remarks = header->width - columns};
}

ohp_status ohp_find_layout(const char *path, const char *text, const char *start, ohp_csv_layout *layout,
                           ohp_error *error) {
    survey file = {.path = path, .text = text, .start = start};
    file.separator = ohp_find_separator(start, strlen(start), &file.typical);
    if (file.typical.width) find_rows(&file);
    if (!file.first.width && !file.header.width)
        return ohp_fail(error, OHP_BAD_INPUT, "%s: has no rows of numbers", path);
    /* Above one name and rows such as 1,5, a longer line is a title that has commas. */
    bool is_one_column = file.header.width > file.typical.cells && file.separator == ',' &&
                         file.above.cells == 1 && file.first.width && comma_in_one_number(file.first.start);
    if (!file.header.width || is_one_column) return layout_without_header(&file, layout, error);
    *layout = layout_with_header(&file);
    return OHP_OK;
}
