#include "train/examples.h"

#include <math.h>
#include <string.h>

static const double *targets_of(const ohp_examples *e, size_t row) {
    return e->targets + (ptrdiff_t)row * e->target_stride;
}

bool ohp_is_example(const ohp_examples *e, size_t row) {
    if (ohp_examples_age(e, row) < e->washout) return false;
    bool missing = false;
    for (size_t k = 0; !e->make_targets && k < e->target_count; k++) missing |= isnan(targets_of(e, row)[k]);
    return !missing;
}

size_t ohp_examples_count(const ohp_examples *e) {
    size_t count = 0;
    for (size_t row = 0; row < e->rows; row++) count += ohp_is_example(e, row);
    return count;
}

size_t ohp_examples_row_after(const ohp_examples *e, size_t count) {
    size_t row = 0;
    for (; row < e->rows && count; row++) count -= ohp_is_example(e, row);
    return row;
}

size_t ohp_examples_sequence_end(const ohp_examples *e, size_t row, size_t end) {
    if (!e->ages) return end;
    for (row++; row < end && e->ages[row];) row++;
    return row;
}

void ohp_examples_fetch(const ohp_examples *e, size_t first, size_t rows, double *targets, size_t stride) {
    for (size_t row = first; row < first + rows; row++, targets += stride) {
        if (e->make_targets)
            e->make_targets(e->context, row, targets);
        else
            memcpy(targets, targets_of(e, row), e->target_count * sizeof *targets);
    }
}
