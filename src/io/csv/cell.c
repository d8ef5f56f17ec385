#include "io/csv/cell.h"

#include <math.h>
#include <string.h>

#include "io/decimal.h"

bool ohp_cell_has(ohp_csv_cell cell, const char *characters) {
    for (; *characters; characters++)
        if (memchr(cell.text, *characters, cell.length)) return true;
    return false;
}

static bool is_missing(ohp_csv_cell cell) {
    static const char words[][9] = {"nan",      "na",      "n/a", "null", "none", "inf",
                                    "infinity", "missing", "-",   "?",    "."};
    if (*cell.text == '#') return !ohp_comment(cell.text) && !ohp_cell_has(cell, ",; \t");
    size_t sign = cell.length > 1 && (*cell.text == '-' || *cell.text == '+'), length = cell.length - sign;
    for (size_t i = 0; i < OHP_COUNT(words) && length < sizeof *words; i++)
        if (!words[i][length] && strncasecmp(cell.text + sign, words[i], length) == 0) return true;
    return false;
}

/* Beyond ASCII, all but the lead bytes of UTF-8's punctuation and currency signs count as letters. */
static bool is_letter(char c) {
    unsigned char byte = (unsigned char)c;
    return ((byte | 32) >= 'a' && (byte | 32) <= 'z') || (byte > 0xC2 && byte != 0xE2 && byte != 0xEF);
}

bool ohp_read_quarter(ohp_csv_cell cell, int *year, int *quarter) {
    const char *end = cell.text + cell.length;
    bool leads = cell.length && (*cell.text | 32) == 'q';
    if (cell.length != 7 && (leads || cell.length != 6)) return false;
    const char *digits = leads ? end - 4 : cell.text, *q = leads ? cell.text : end - 2;
    if (cell.length == 7 && !strchr("- /", cell.text[leads ? 2 : 4])) return false;
    *year = 0, *quarter = q[1] - '0';
    for (size_t i = 0; i < 4; i++) {
        if (!ohp_is_digit(digits[i])) return false;
        *year = 10 * *year + digits[i] - '0';
    }
    return (*q | 32) == 'q' && *quarter >= 1 && *quarter <= 4;
}

/* Tells names such as x1, PM2.5 and 8_V[V] from dates and from numbers gone wrong. */
static ohp_cell_kind kind_of_text(ohp_csv_cell cell) {
    size_t digits = 0, letters = 0;
    bool fraction = false, date = false, phrase = false, leading = false;
    for (size_t i = 0; i < cell.length; i++) {
        const char *at = cell.text + i;
        bool inside = i > 0 && i + 1 < cell.length;
        letters += is_letter(*at);
        digits += ohp_is_digit(*at);
        leading |= digits && !letters;
        fraction |= inside && (*at == '.' || *at == ',') && ohp_is_digit(at[1]);
        phrase |= inside && *at == ' ' && is_letter(at[1]) && is_letter(at[2]);
        date |= inside && ohp_is_digit(at[-1]) && (*at == '-' || *at == '/' || *at == ':');
        date |= inside && i + 3 < cell.length && *at == '.' && (at[2] == '.' || at[3] == '.');
    }
    if (!digits || (letters && ohp_cell_has(cell, "_[("))) return OHP_CELL_WORD;
    if (!leading) return letters == 1 && fraction ? OHP_CELL_GARBLED : OHP_CELL_WORD;
    if (date || ohp_read_quarter(cell, &(int){0}, &(int){0})) return OHP_CELL_DATE;
    return phrase && !fraction ? OHP_CELL_WORD : OHP_CELL_GARBLED;
}

ohp_cell_kind ohp_cell_read(ohp_csv_cell cell, double *value) {
    const char *end = cell.text + cell.length;
    if (ohp_decimal_read(cell.text, '.', value) == end) return OHP_CELL_NUMBER;
    if (ohp_cell_has(cell, ",") && ohp_decimal_read(cell.text, ',', value) == end && end[-1] != ',')
        return OHP_CELL_NUMBER;
    *value = NAN;
    return !cell.length ? OHP_CELL_EMPTY : is_missing(cell) ? OHP_CELL_MISSING : kind_of_text(cell);
}

static size_t count_digits(const char *at, const char *end) {
    size_t count = 0;
    while (at + count < end && ohp_is_digit(at[count])) count++;
    return count;
}

bool ohp_cell_is_grouped(ohp_csv_cell cell, char mark) {
    const char *end = cell.text + cell.length, *at = cell.text + (*cell.text == '-' || *cell.text == '+');
    size_t digits = count_digits(at, end);
    if (digits < 1 || digits > 3 || *at == '0' || at + digits == end || at[digits] != mark) return false;
    for (at += digits; at < end && *at == mark; at += 4)
        if (count_digits(at + 1, end) != 3) return false;
    return at == end || ((*at == '.' || *at == ',') && at + 1 + count_digits(at + 1, end) == end);
}

ohp_row ohp_row_survey(const char *start, char separator) {
    OHP_CURSOR(cursor, start, separator);
    ohp_row row = {.start = start, .rising = true};
    for (double value, integer = -1; ohp_cursor_next(&cursor);) {
        ohp_csv_cell cell = cursor.cell;
        ohp_cell_kind kind = cursor.bad_quote ? OHP_CELL_GARBLED : ohp_cell_read(cell, &value);
        row.cells++;
        row.count[kind]++;

        if (kind == OHP_CELL_EMPTY) continue;
        if (!row.width) row.first = kind, row.indent = row.cells - 1;
        row.width = row.cells;
        row.missplit |= ohp_cell_has(cell, ";\t") || (cell.length && cell.text[cell.length - 1] == ',');
        if (kind != OHP_CELL_NUMBER) continue;
        row.quoted += cell.quoted;
        row.decimal_comma |= ohp_cell_has(cell, ",");
        if (count_digits(cell.text, cell.text + cell.length) < cell.length) continue;
        row.integers++;
        row.rising &= value > integer;
        integer = value;
    }
    row.next = cursor.at;
    return row;
}

ohp_row ohp_row_find(const char *start, char separator) {
    for (;;) {
        while (ohp_comment(start)) start = ohp_next_line(start);
        ohp_row row = ohp_row_survey(start, separator);
        if (row.width || !*start) return row;
        start = row.next;
    }
}
