#include "report/tables/table.h"

size_t ohp_section_begin(ohp_tabulator *table, const char *heading, const char *note, const char *file,
                         size_t rows, size_t room) {
    ohp_arena *arena = table->arena;
    size_t shown = ohp_min(rows, room);
    ohp_section section = {heading, note, file, shown, rows - shown, .marked = SIZE_MAX};
    section.columns = OHP_NEW(arena, ohp_digest_column, OHP_MOST_COLUMNS);
    ohp_section *kept = *table->end = ohp_copy(arena, &section, 1, sizeof section);
    if (!kept) return 0;
    *table = (ohp_tabulator){arena, &kept->next, kept};
    return shown;
}

void ohp_section_put(ohp_tabulator *table, size_t row, const char *name, bool numeric, const char *text) {
    ohp_section *section = table->section;
    size_t column = row == table->row ? table->column : 0;
    table->row = row;
    table->column = column + 1;
    if (row == 0 && section->count < OHP_MOST_COLUMNS)
        section->columns[section->count++] = (ohp_digest_column){
            table->group, name, numeric, OHP_NEW(table->arena, const char *, section->rows)};
    if (column < section->count && section->columns[column].texts) section->columns[column].texts[row] = text;
}
