/* Reads the cells of a text table. */
#include <math.h>
#include <string.h>

#include "io/csv/layout.h"
#include "io/decimal.h"
#include "io/table_source.h"

enum { POINT = 1, COMMA = 2 };

typedef struct {
    size_t numbers, others;
    unsigned decimal;  /* marks seen where only a decimal mark can stand: 0,25 */
    unsigned doubtful; /* marks seen where they could also separate thousands: 1,250 */
} column_tally;

typedef struct {
    ohp_table *table;
    ohp_table_source *source;
    double *values;
    column_tally *tallies;
    size_t remarks; /* as in ohp_csv_layout */
    char mark;      /* the decimal mark to try first */
} reader;

static unsigned mark_flag(char mark) { return mark == '.' ? POINT : mark == ',' ? COMMA : 0; }

static char decimal_mark(ohp_csv_cell number) {
    for (size_t i = 0; i < number.length; i++)
        if (mark_flag(number.text[i])) return number.text[i];
    return 0;
}

static void tally_mark(reader *read, column_tally *tally, ohp_csv_cell number) {
    char mark = decimal_mark(number);
    if (!mark) return;
    *(ohp_cell_is_grouped(number, mark) ? &tally->doubtful : &tally->decimal) |= mark_flag(mark);
    if (read->source->separator != ',') read->mark = mark;
}

static bool read_cell(reader *read, ohp_cursor *cursor, column_tally *tally, double *value) {
    if (ohp_cursor_number(cursor, read->mark, value)) {
        tally->numbers++;
        if (!(tally->decimal & mark_flag(read->mark))) tally_mark(read, tally, cursor->cell);
        return true;
    }
    if (!ohp_cursor_next(cursor)) return false;
    ohp_cell_kind kind = ohp_cell_read(cursor->cell, value);
    if (kind == OHP_CELL_NUMBER) tally_mark(read, tally, cursor->cell);
    if (kind > OHP_CELL_NUMBER) *value = OHP_UNREADABLE;
    tally->numbers += kind == OHP_CELL_NUMBER || kind == OHP_CELL_GARBLED;
    tally->others += kind == OHP_CELL_WORD || kind == OHP_CELL_DATE;
    return true;
}

static ohp_status refuse_row(const reader *read, const char *start, bool bad_quote, ohp_error *error) {
    const char *path = read->table->path;
    size_t line = ohp_line_number(read->source->text, start), columns = read->table->columns;
    if (bad_quote)
        return ohp_fail(error, OHP_BAD_INPUT,
                        "%s:%zu: a quoted field is not closed, or text follows its closing quote", path, line);
    ohp_row row = ohp_row_survey(start, read->source->separator);
    size_t cells = row.cells < columns ? row.cells : row.width;
    return ohp_fail(
        error, OHP_BAD_INPUT,
        "%s:%zu: this row has %zu cell%s, but the table has %zu column%s: mend it, start it with #, or "
        "give the table's lines after the file's name, as :FIRST-LAST",
        path, line, cells, cells == 1 ? "" : "s", columns, columns == 1 ? "" : "s");
}

static ohp_status read_row(reader *read, ohp_cursor *cursor, ohp_error *error) {
    const char *start = cursor->at;
    size_t columns = read->table->columns, cells = 0;
    double *values = read->values + read->table->rows * columns;
    bool filled = false, spills = false;
    for (; cells < columns && read_cell(read, cursor, &read->tallies[cells], &values[cells]); cells++)
        filled |= cursor->cell.length > 0;
    /* A lone "" is how a table of one column marks a missing value. */
    filled |= columns == 1 && cursor->cell.quoted;
    for (size_t extra = 0; cells == columns && ohp_cursor_next(cursor); extra++)
        spills |= cursor->cell.length > 0 &&
                  (extra >= read->remarks || ohp_cell_read(cursor->cell, &(double){0}) == OHP_CELL_NUMBER);
    if (cursor->bad_quote || spills || (filled && cells < columns))
        return refuse_row(read, start, cursor->bad_quote, error);
    if (filled) read->source->rows[read->table->rows++] = start;
    return OHP_OK;
}

/* Is 1,250 a fraction or a thousand? A clear decimal mark in its own column settles that, or else one in
 * the other columns, or else the mark that is usual with this separator. Each tally keeps the marks that
 * stay in doubt. */
static bool doubts_remain(const reader *read) {
    unsigned trusted = 0, remaining = 0;
    for (size_t column = 0; column < read->table->columns; column++) {
        const column_tally *tally = &read->tallies[column];
        if (read->source->numeric[column]) trusted |= tally->decimal;
    }
    if (!trusted) trusted = read->source->separator == ';' ? COMMA : POINT;
    if (trusted == (POINT | COMMA)) trusted = 0;
    for (size_t column = 0; column < read->table->columns; column++) {
        column_tally *tally = &read->tallies[column];
        tally->doubtful &= ~(tally->decimal ? tally->decimal : trusted);
        remaining |= tally->doubtful;
    }
    return remaining;
}

/* A doubtful cell becomes unreadable, so that it is reported only if it is used. */
static void withdraw_doubtful(const reader *read) {
    size_t columns = read->table->columns;
    for (size_t row = 0; row < read->table->rows; row++) {
        OHP_CURSOR(cursor, read->source->rows[row], read->source->separator);
        for (size_t column = 0; column < columns && ohp_cursor_next(&cursor); column++) {
            char mark = decimal_mark(cursor.cell);
            if (read->tallies[column].doubtful & mark_flag(mark) && ohp_cell_is_grouped(cursor.cell, mark))
                read->values[row * columns + column] = OHP_UNREADABLE;
        }
    }
}

/* A spreadsheet's closing summary would pass for one more sample. */
static ohp_status refuse_summary(const ohp_table *table, ohp_error *error) {
    OHP_SCRATCH(scratch);
    const char *label = ohp_table_cell(&scratch, table, table->rows - 1, 0);
    for (const char *const *word = OHP_WORDS("total", "totals", "grand total", "sum", "mean", "average"); *word;
         word++) {
        if (strcasecmp(label, *word) != 0) continue;
        return ohp_fail_at(error, table, table->rows - 1, 0,
                           "\"%s\" marks a summary, not a sample: remove the row, or start it with #", label);
    }
    return OHP_OK;
}

static void find_first_cells(const reader *read) {
    OHP_CURSOR(cursor, read->source->rows[0], read->source->separator);
    for (size_t column = 0; column < read->table->columns; column++, ohp_cursor_next(&cursor))
        read->source->cells[column] = cursor.at;
}

static ohp_status read_body(reader *read, const char *body, ohp_error *error) {
    OHP_CURSOR(cursor, body, read->source->separator);
    while (*cursor.at) {
        if (!ohp_is_digit(*cursor.at) && ohp_comment(cursor.at))
            cursor.at = ohp_next_line(cursor.at);
        else
            OHP_TRY(read_row(read, &cursor, error));
    }
    if (!read->table->rows)
        return ohp_fail(error, OHP_BAD_INPUT, "%s: has no rows of numbers", read->table->path);
    for (size_t column = 0; column < read->table->columns; column++)
        read->source->numeric[column] =
            read->tallies[column].numbers >= ohp_max(read->tallies[column].others, 1);
    if (doubts_remain(read)) withdraw_doubtful(read);
    find_first_cells(read);
    return refuse_summary(read->table, error);
}

/* The cells of the header or of the row of units. NULL if there is no such row. */
static const char **read_words(ohp_arena *arena, const char *row, const ohp_csv_layout *layout) {
    const char **words = row ? OHP_NEW(arena, const char *, layout->columns) : NULL;
    OHP_CURSOR(cursor, row, layout->separator);
    for (size_t column = 0; words && column < layout->columns; column++)
        words[column] = !cursor.row_ended && ohp_cursor_next(&cursor) ? ohp_cell_copy(arena, cursor.cell) : "";
    return words;
}

/* Makes room for the rows, and reads the header. */
static ohp_status lay_out(ohp_arena *arena, const char *text, const ohp_csv_layout *layout, reader *read,
                          ohp_error *error) {
    /* A row takes a line, and at least a byte for each column. */
    size_t length = strlen(text), columns = layout->columns,
           most_rows = ohp_min(ohp_line_number(text, text + length), length / columns + 2);
    ohp_table *table = read->table;
    table->columns = columns;
    table->names = read_words(arena, layout->header, layout);
    table->values = read->values = OHP_NEW(arena, double, most_rows *columns);
    ohp_table_source source = {.numeric = OHP_NEW(arena, bool, columns),
                               .by_name = table->names ? ohp_sort_names(arena, table->names, columns) : NULL,
                               .units = read_words(arena, layout->units, layout),
                               .text = text,
                               .rows = OHP_NEW(arena, const char *, most_rows),
                               .cells = OHP_NEW(arena, const char *, columns),
                               .separator = layout->separator};
    table->source = read->source = OHP_KEEP(arena, source);
    return ohp_arena_check(arena, error);
}

static char *skip_lines(char *at, size_t count) {
    for (; count && *at; count--) at += ohp_next_line(at) - at;
    return at;
}

ohp_status ohp_table_from_text(ohp_arena *arena, char *text, ohp_lines lines, ohp_table *table,
                               ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_csv_layout layout;
    if (lines.last) *skip_lines(text, lines.last) = '\0';
    char *start = skip_lines(text, lines.first ? lines.first - 1 : 0);
    start[ohp_find_footer(start, strlen(start)) - start] = '\0';
    OHP_TRY(ohp_find_layout(table->path, text, start, &layout, error));
    reader read = {.table = table,
                   .tallies = OHP_NEW(&scratch, column_tally, layout.columns),
                   .remarks = layout.remarks,
                   .mark = '.'};
    OHP_TRY(ohp_arena_check(&scratch, error));
    OHP_TRY(lay_out(arena, text, &layout, &read, error));
    return read_body(&read, layout.body, error);
}

const char *ohp_table_cell(ohp_arena *arena, const ohp_table *table, size_t row, size_t column) {
    /* The first row's cells are indexed, since the search for dates looks at each of them. */
    const ohp_table_source *source = table->source;
    OHP_CURSOR(cursor, row ? source->rows[row] : source->cells[column], source->separator);
    for (size_t i = row ? 0 : column; i <= column; i++) ohp_cursor_next(&cursor);
    return ohp_cell_copy(arena, cursor.cell);
}
