/* What a readout is trained on: sequences of inputs, and the outputs that should follow each row. */
#pragma once

#include "base/common.h"

typedef struct {
    size_t rows, input_count, target_count;
    size_t washout; /* rows at the start of each sequence that are not learnt from */
    const double *inputs;
    const double *targets; /* row t starts at t x target_stride. NaN is a missing value */
    ptrdiff_t target_stride;
    /* Stands in for `targets` where they are cheaper to make than to keep. None may be missing. */
    void (*make_targets)(const void *context, size_t row, double *targets);
    const void *context;
    /* Per row: how many rows of its sequence come before it. Each sequence starts from rest. If NULL, there is
     * one, which goes on from where the reservoir stands. */
    const size_t *ages;
} ohp_examples;

static inline size_t ohp_examples_age(const ohp_examples *e, size_t row) {
    return e->ages ? ohp_min(row, e->ages[row]) : row;
}
/* An example is a row past the washout whose targets are all known. */
bool ohp_is_example(const ohp_examples *examples, size_t row);
size_t ohp_examples_count(const ohp_examples *examples);
/* The first row that has this many examples before it. */
size_t ohp_examples_row_after(const ohp_examples *examples, size_t count);
/* The first row of the next sequence, or `end` if that is sooner. */
size_t ohp_examples_sequence_end(const ohp_examples *examples, size_t row, size_t end);
/* Copies some rows' targets, `stride` apart. */
void ohp_examples_fetch(const ohp_examples *examples, size_t first, size_t rows, double *targets,
                        size_t stride);
