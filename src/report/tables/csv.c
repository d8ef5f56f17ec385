/* Tables as CSV, with every digit. A missing value is an empty field. */
#include "io/text.h"
#include "report/tables/table.h"

static void write_row(const ohp_result_table *t, bool header) {
    for (size_t c = 0, written = 0; c < t->column_count; c++) {
        if (!t->columns[c].key) continue;
        const char *text = header ? t->columns[c].key : t->values[c].text;
        if (written++) fputc(',', t->csv);
        if (text)
            ohp_write_field(t->csv, text);
        else if (!isnan(t->values[c].number))
            fputs(ohp_shortest(t->values[c].number).text, t->csv);
    }
    fputc('\n', t->csv);
}

void ohp_flush_csv(ohp_result_table *t) {
    if (t->arena->refused > 0) return;
    if (!t->header_written) write_row(t, true);
    if (t->rows) write_row(t, false);
    t->header_written = true;
    t->rows = t->value_count = 0;
}
