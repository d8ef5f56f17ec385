#include "study/analysis/analyse.h"

typedef struct {
    size_t first, second;
} pair;

static void list_pairs(size_t levels, size_t reference, pair *pairs) {
    for (size_t first = 0; first < levels; first++) {
        if (reference == OHP_EVERY_PAIR)
            for (size_t second = first + 1; second < levels; second++)
                *pairs++ = (pair){.first = first, .second = second};
        else if (first != reference)
            *pairs++ = (pair){.first = first, .second = reference};
    }
}

ohp_comparisons ohp_compare(ohp_arena *arena, const ohp_layout *layout, const double *values,
                            const ohp_contrast *contrast, ohp_test test, ohp_confidence *confidence) {
    size_t count = ohp_contrast_pairs(contrast, layout), repeats = layout->repeats;
    if (count == 0) return (ohp_comparisons){0};
    ohp_factor sides[] = {{.name = "first", .texts = OHP_NEW(arena, const char *, count)},
                          {.name = "second", .texts = OHP_NEW(arena, const char *, count)}};
    ohp_axis pair_axis = {
        .levels = count, .factor_count = 2, .factors = ohp_copy(arena, sides, 2, sizeof *sides)};
    ohp_axes others = ~ohp_axis_bit(contrast->axis);
    ohp_layout grid = ohp_grid_part(arena, layout, others, &pair_axis);
    pair *pairs = OHP_NEW(arena, pair, count);
    ohp_comparison *tests = OHP_NEW(arena, ohp_comparison, grid.cells);
    ohp_comparison **order = OHP_NEW(arena, ohp_comparison *, grid.cells);
    if (!order) return (ohp_comparisons){0};

    list_pairs(layout->axes[contrast->axis].levels, contrast->reference, pairs);
    for (size_t i = 0; i < count; i++) {
        sides[0].texts[i] = contrast->factor->texts[pairs[i].first];
        sides[1].texts[i] = contrast->factor->texts[pairs[i].second];
    }
    size_t stride = ohp_layout_stride(layout, contrast->axis) * repeats;
    for (size_t i = 0; i < grid.cells; i++) {
        const double *row = values + ohp_grid_cell(layout, others, i / count) * repeats;
        pair levels = pairs[i % count];
        tests[i] =
            ohp_t_test(test, row + levels.first * stride, row + levels.second * stride, repeats, confidence);
    }
    ohp_holm(tests, grid.cells, order);
    return (ohp_comparisons){.layout = grid, .tests = tests};
}
