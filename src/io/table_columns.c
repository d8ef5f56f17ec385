/* Finds a table's columns by name, wildcard or number. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "io/table_source.h"
#include "io/text.h"
#include "io/units.h"

typedef enum { UNLIKE, WITHOUT_UNIT, ANY_CASE, EXACT } likeness;

/* fnmatch will not do, because brackets in a name are units. */
static bool matches(const char *pattern, const char *name, size_t length) {
    const char *after_star = NULL;
    for (size_t i = 0, resume = 0; i < length;) {
        if (*pattern == '*') {
            after_star = ++pattern;
            resume = i;
        } else if (tolower((unsigned char)*pattern) == tolower((unsigned char)name[i])) {
            pattern++;
            i++;
        } else if (after_star) {
            pattern = after_star;
            i = ++resume;
        } else
            return false;
    }
    return !pattern[strspn(pattern, "*")];
}

static likeness compare(const ohp_table *table, size_t column, const char *pattern) {
    const char *name = table->names ? table->names[column] : "";
    if (strcmp(pattern, name) == 0) return EXACT;
    if (matches(pattern, name, strlen(name))) return ANY_CASE;
    return matches(pattern, name, ohp_length_without_unit(name)) ? WITHOUT_UNIT : UNLIKE;
}

static int by_name(const void *first, const void *second) {
    return strcmp(**(const char **const *)first, **(const char **const *)second);
}

const char ***ohp_sort_names(ohp_arena *arena, const char **names, size_t count) {
    const char ***sorted = OHP_NEW(arena, const char **, count);
    for (size_t i = 0; sorted && i < count; i++) sorted[i] = names + i;
    if (sorted) qsort(sorted, count, sizeof *sorted, by_name);
    return sorted;
}

static int to_name(const void *name, const void *entry) { return strcmp(name, **(const char **const *)entry); }

/* The only column with exactly this name, or OHP_UNSET. It is a binary search because a model looks up each of
 * its inputs, and may have thousands. */
static long find_unique(const ohp_table *table, const char *name) {
    const char ***sorted = table->source ? table->source->by_name : NULL;
    const char ***found = sorted ? bsearch(name, sorted, table->columns, sizeof *sorted, to_name) : NULL;
    if (!found || (found > sorted && to_name(name, found - 1) == 0) ||
        (found + 1 < sorted + table->columns && to_name(name, found + 1) == 0))
        return OHP_UNSET;
    return *found - table->names;
}

/* The first column that is most like `name`. `rival` is another as good, or OHP_UNSET. */
static long find_best(const ohp_table *table, const char *name, likeness least, long *rival) {
    *rival = OHP_UNSET;
    long best = find_unique(table, name);
    if (best != OHP_UNSET) return best;
    for (size_t column = 0; table->names && column < table->columns; column++) {
        likeness like = compare(table, column, name);
        if (like < least) continue;
        *rival = best != OHP_UNSET && like == least ? (long)column : OHP_UNSET;
        if (*rival == OHP_UNSET) best = (long)column;
        least = like;
    }
    return best;
}

const char *ohp_column_name(ohp_arena *arena, const ohp_table *table, size_t column) {
    return table->names ? table->names[column] : ohp_format(arena, "column %zu", column + 1);
}

const char **ohp_column_names(ohp_arena *arena, const ohp_table *table, const ohp_columns *columns) {
    const char **names = OHP_NEW(arena, const char *, columns->count);
    for (size_t k = 0; names && k < columns->count; k++)
        names[k] = ohp_column_name(arena, table, columns->index[k]);
    return names;
}

const char *ohp_column_pattern(ohp_arena *arena, const ohp_table *table, size_t column) {
    bool named = table->names && *table->names[column] && find_unique(table, table->names[column]) != OHP_UNSET;
    return named ? table->names[column] : ohp_format(arena, "%zu", column + 1);
}

long ohp_table_find(const ohp_table *table, const char *name) {
    long rival = OHP_UNSET;
    return find_best(table, name, WITHOUT_UNIT, &rival);
}

typedef struct {
    const ohp_table *table;
    ohp_columns *columns;
    bool *taken;
} selection;

static void take(const selection *chosen, size_t column) {
    if (!chosen->taken[column]) chosen->columns->index[chosen->columns->count++] = column;
    chosen->taken[column] = true;
}

static ohp_status refuse_name(const ohp_table *table, const char *pattern, ohp_error *error) {
    if (!table->names)
        return ohp_fail(error, OHP_BAD_INPUT,
                        "%s: has no header, so no column \"%s\"; give a number from 1 to %zu", table->path,
                        pattern, table->columns);
    ohp_suggestion suggestion = {.typed = pattern};
    for (size_t column = 0; column < table->columns; column++)
        if (*table->names[column]) ohp_suggest(&suggestion, table->names[column]);
    if (!suggestion.nearest)
        return ohp_fail(error, OHP_BAD_INPUT, "%s: has no column \"%s\"", table->path, pattern);
    return ohp_fail(error, OHP_BAD_INPUT, "%s: has no column \"%s\"; did you mean \"%s\"?", table->path,
                    pattern, suggestion.nearest);
}

static ohp_status take_matches(const selection *chosen, const char *pattern, ohp_error *error) {
    bool found = false;
    for (size_t column = 0; column < chosen->table->columns; column++) {
        if (compare(chosen->table, column, pattern) == UNLIKE) continue;
        take(chosen, column);
        found = true;
    }
    return found ? OHP_OK : refuse_name(chosen->table, pattern, error);
}

static ohp_status take_pattern(const selection *chosen, const char *pattern, ohp_error *error) {
    const ohp_table *table = chosen->table;
    bool wild = strchr(pattern, '*'), number = *pattern && !pattern[strspn(pattern, "0123456789")];
    long rival = OHP_UNSET, column = find_best(table, pattern, wild || number ? EXACT : WITHOUT_UNIT, &rival);
    if (wild && column == OHP_UNSET) return take_matches(chosen, pattern, error);
    if (rival != OHP_UNSET)
        return ohp_fail(error, OHP_BAD_INPUT,
                        "%s: \"%s\" could be column %ld (%.200s) or %ld (%.200s); give its number", table->path,
                        pattern, column + 1, table->names[column], rival + 1, table->names[rival]);
    if (column == OHP_UNSET && !number) return refuse_name(table, pattern, error);
    if (column == OHP_UNSET) column = strtol(pattern, NULL, 10) - 1;
    if (column < 0 || (size_t)column >= table->columns)
        return ohp_fail(error, OHP_BAD_INPUT, "%s: has no column %s; its columns are numbered from 1 to %zu",
                        table->path, pattern, table->columns);
    take(chosen, (size_t)column);
    return OHP_OK;
}

static ohp_status take_numeric(const selection *chosen, ohp_error *error) {
    const ohp_table *table = chosen->table;
    for (size_t column = 0; column < table->columns; column++)
        if (ohp_table_is_numeric(table, column)) take(chosen, column);
    if (chosen->columns->count) return OHP_OK;
    return ohp_fail(error, OHP_BAD_INPUT, "%s: has no numeric column", table->path);
}

ohp_status ohp_table_select(ohp_arena *arena, const ohp_table *table, const ohp_list *patterns,
                            ohp_columns *columns, ohp_error *error) {
    *columns = (ohp_columns){.index = OHP_NEW(arena, size_t, table->columns)};
    selection chosen = {.table = table, .columns = columns, .taken = OHP_NEW(arena, bool, table->columns)};
    OHP_TRY(ohp_arena_check(arena, error));
    if (!patterns || !patterns->count) return take_numeric(&chosen, error);
    for (size_t i = 0; i < patterns->count; i++)
        OHP_TRY(take_pattern(
            &chosen, patterns->texts ? patterns->texts[i] : ohp_shortest(patterns->numbers[i]).text, error));
    return OHP_OK;
}

ohp_list ohp_split_patterns(ohp_arena *arena, const char *text) {
    const char **texts = text ? OHP_NEW(arena, const char *, strlen(text) + 1) : NULL;
    size_t count = 0;
    for (size_t length = 0; texts; text += length + 1) {
        text += strspn(text, " ");
        length = strcspn(text, ",");
        size_t kept = length;
        while (kept && text[kept - 1] == ' ') kept--;
        texts[count++] = ohp_format(arena, "%.*s", (int)kept, text);
        if (!text[length]) break;
    }
    return (ohp_list){.count = count, .texts = texts};
}
