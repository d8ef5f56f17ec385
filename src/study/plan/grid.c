#include "study/plan/grid.h"

const ohp_factor *ohp_grid_find(const ohp_layout *layout, const char *name, size_t *axis) {
    for (*axis = 0; *axis < layout->axis_count; ++*axis) {
        const ohp_axis *candidate = &layout->axes[*axis];
        for (size_t f = 0; f < candidate->factor_count; f++)
            if (strcmp(candidate->factors[f].name, name) == 0) return &candidate->factors[f];
    }
    return NULL;
}

size_t ohp_grid_size(const ohp_layout *layout, ohp_axes axes) {
    size_t size = 1;
    for (size_t a = 0; a < layout->axis_count; a++)
        if (axes & ohp_axis_bit(a)) size *= layout->axes[a].levels;
    return size;
}

size_t ohp_grid_cell(const ohp_layout *layout, ohp_axes axes, size_t point) {
    size_t cell = 0;
    for (size_t a = layout->axis_count; a-- > 0;) {
        if (!(axes & ohp_axis_bit(a))) continue;
        cell += point % layout->axes[a].levels * ohp_layout_stride(layout, a);
        point /= layout->axes[a].levels;
    }
    return cell;
}

size_t ohp_grid_move(const ohp_layout *layout, size_t cell, size_t axis, size_t level) {
    size_t stride = ohp_layout_stride(layout, axis);
    return cell - ohp_layout_level(layout, cell, axis) * stride + level * stride;
}

ohp_layout ohp_grid_part(ohp_arena *arena, const ohp_layout *layout, ohp_axes axes, const ohp_axis *last) {
    ohp_layout part = {.cells = ohp_grid_size(layout, axes) * (last ? last->levels : 1),
                       .repeats = layout->repeats,
                       .axes = OHP_NEW(arena, ohp_axis, layout->axis_count + 1)};
    if (!part.axes) return (ohp_layout){0};
    for (size_t a = 0; a < layout->axis_count; a++)
        if (axes & ohp_axis_bit(a)) part.axes[part.axis_count++] = layout->axes[a];
    if (last) part.axes[part.axis_count++] = *last;
    return part;
}

/* How many keys end with these whole parts of a path. */
static size_t count_endings(const ohp_layout *layout, const char *ending) {
    size_t count = 0, length = strlen(ending);
    for (size_t a = 0; a < layout->axis_count; a++)
        for (size_t f = 0; f < layout->axes[a].factor_count; f++) {
            const char *name = layout->axes[a].factors[f].name;
            size_t start = strlen(name) - ohp_min(length, strlen(name));
            count += strcmp(name + start, ending) == 0 && (start == 0 || name[start - 1] == '.');
        }
    return count;
}

const char *ohp_grid_short_name(const ohp_layout *layout, const char *name) {
    for (size_t start = strlen(name); start > 0; start--) {
        const char *ending = name + start;
        if (ending[-1] == '.' && strcmp(ending, "kind") != 0 && count_endings(layout, ending) <= 1)
            return ending;
    }
    return name;
}

const char *ohp_grid_label(ohp_arena *arena, const ohp_layout *layout, ohp_axes axes, size_t cell,
                           bool in_full) {
    const char *label = "";
    for (size_t a = 0; a < layout->axis_count; a++)
        for (size_t f = 0; (axes & ohp_axis_bit(a)) && f < layout->axes[a].factor_count; f++) {
            const ohp_factor *factor = &layout->axes[a].factors[f];
            const char *text = factor->texts[ohp_layout_level(layout, cell, a)], *comma = *label ? ", " : "";
            if (in_full)
                label = ohp_format(arena, "%s%s%s=%s", label, comma, factor->name, text);
            else if (strcmp(factor->name, "case") == 0)
                label = ohp_format(arena, "%s%s%s", label, comma, text);
            else
                label = ohp_format(arena, "%s%s%s = %s", label, comma,
                                   ohp_grid_short_name(layout, factor->name), text);
        }
    return label;
}
