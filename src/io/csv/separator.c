/* The last lines of a file vote on its separator, since titles may fill the first ones. */
#include <string.h>

#include "io/csv/layout.h"

enum { MOST_LINES = 48, FEWEST_LINES = 5, ENOUGH_BYTES = 4096 };

static const char SEPARATORS[] = ";\t, \n";

static bool has_data(const ohp_row *row) {
    return ohp_row_numbers(row) || row->count[OHP_CELL_DATE] || row->count[OHP_CELL_MISSING];
}

static bool splits_cleanly(const char *line, char separator) {
    ohp_row row = ohp_row_survey(line, separator);
    if (separator == ' ' && row.count[OHP_CELL_GARBLED]) return false;
    return row.width > 1 && ohp_row_numbers(&row) && !row.count[OHP_CELL_WORD] && !row.missplit;
}

/* A line of nothing but data outweighs any number of titles. A space comes before a comma in "1,5 2,5", and
 * after it in "week 1,5". */
static void vote(const char *line, size_t votes[]) {
    for (const char *separator = ";\t ,"; *separator; separator++) {
        if (!splits_cleanly(line, *separator)) continue;
        votes[strchr(SEPARATORS, *separator) - SEPARATORS] += 2 * (size_t)MOST_LINES;
        return;
    }
    for (size_t i = 0; SEPARATORS[i]; i++) {
        bool whole = SEPARATORS[i] == '\n';
        ohp_row row = ohp_row_survey(line, SEPARATORS[i]);
        if (!has_data(&row) || (row.cells < 2 && !whole)) continue;
        votes[i] += whole && row.first == OHP_CELL_NUMBER ? 2 : 1;
        return;
    }
}

static size_t sample_lines(const char *text, size_t size, const char *lines[]) {
    size_t count = 0, bytes = 0;
    for (size_t i = size; i-- > 0 && count < MOST_LINES && (count < FEWEST_LINES || bytes < ENOUGH_BYTES);) {
        if (i > 0 && !ohp_ends_line(text[i - 1])) continue;
        if (ohp_ends_line(text[i + strspn(text + i, ",; \t\"")]) || ohp_comment(text + i)) continue;
        lines[count++] = text + i;
        bytes += strcspn(text + i, "\r\n");
    }
    return count;
}

/* Of the rows with the commonest number of cells, the one with the most numbers. */
static ohp_row typical_row(const char *const lines[], size_t count, char separator) {
    ohp_row rows[MOST_LINES], typical = {0};
    size_t most = 0;
    for (size_t i = 0, width = 0; i < count; i++) {
        rows[i] = ohp_row_survey(lines[i], separator);
        if (rows[i].count[OHP_CELL_NUMBER]) width = rows[i].width;
        bool is_header =
            width && rows[i].width >= width && rows[i].count[OHP_CELL_WORD] > 1 && !has_data(&rows[i]);
        if (is_header) count = i + 1; /* in a short file, the settings above it could outnumber the data */
    }
    for (size_t i = 0; i < count; i++) {
        size_t alike = 0;
        if (!has_data(&rows[i])) continue;
        for (size_t j = 0; j < count; j++)
            if (rows[j].cells == rows[i].cells) alike += has_data(&rows[j]) ? 2 : 1;
        if (alike < most) continue;
        if (alike == most && rows[i].count[OHP_CELL_NUMBER] < typical.count[OHP_CELL_NUMBER]) continue;
        most = alike;
        typical = rows[i];
    }
    return typical;
}

char ohp_find_separator(const char *text, size_t size, ohp_row *typical) {
    const char *lines[MOST_LINES];
    size_t count = sample_lines(text, size, lines), votes[sizeof SEPARATORS] = {0}, best = 0;
    for (size_t i = 0; i < count; i++) vote(lines[i], votes);
    for (size_t i = 0; SEPARATORS[i]; i++)
        if (votes[i] > votes[best]) best = i;
    *typical = typical_row(lines, count, SEPARATORS[best]);
    return SEPARATORS[best];
}
