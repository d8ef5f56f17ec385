/* The vector kernels. Each is written once in kernels/, compiled per instruction set, and chosen at run time.
 *
 * A batch holds `width` members side by side: value i of member m is at [i * width + m]. The width is 1 or the
 * instruction set's lanes. Both widths add the same numbers in the same order, so they give the same bits. */
#pragma once

#include "base/error.h"

/* Padded arrays hold a multiple of OHP_STRIP values, which is a whole number of vectors on every machine. */
enum { OHP_STRIP = 8, OHP_MOST_LANES = 8 };

typedef enum { OHP_TANH, OHP_SIGMOID, OHP_LINEAR } ohp_activation;

/* The same numbers in fewer bytes, where they fit exactly. */
typedef struct {
    const float *weights;
    const uint16_t *sources;
    size_t passes;       /* over all the slices, each taking some of their terms */
    const size_t *start; /* per pass and slice, and one more */
} ohp_narrow;

/* Terms whose links all come from two neighbouring strips, which one shuffle gathers. */
typedef struct {
    const size_t *start;
    const uint32_t *windows; /* per term: each row's place in the window, in 4 bits; then the first strip */
    const double *weights;
} ohp_windowed;

/* A sparse matrix in slices of OHP_STRIP rows. Term k of a slice is one link into each of its rows. */
typedef struct {
    size_t slices;
    const size_t *start;     /* per slice, and one more: its first term */
    const double *weights;   /* OHP_STRIP per term; 0 pads a short row */
    const uint32_t *sources; /* beside the weights; NULL if dense, where term k reads node k */
    ohp_narrow narrow;       /* quicker copies for a lone member, or zeros: see sparse_repack.c */
    ohp_windowed windowed;
} ohp_sliced;

/* A number per member, repeated to fill a strip: it lines up with any padded array of the batch. */
typedef struct {
    double lane[OHP_STRIP];
} ohp_lanes;

static inline void ohp_lanes_set(ohp_lanes *lanes, size_t width, size_t member, double value) {
    for (size_t i = member; i < OHP_STRIP; i += width) lanes->lane[i] = value;
}

/* next = (1 - leak) state + leak f(gain W state + input_gain Win input + bias_gain bias + extra_drive) */
typedef struct {
    ohp_sliced links;
    size_t inputs;
    const double *input_weights; /* inputs x padded nodes */
    const double *bias;
    ohp_activation activation;
    ohp_lanes gain, input_gain, bias_gain, leak;
    /* Per member, beside the weights: a further matrix, which has no gain; may be NULL. */
    const double *changes;
    const double *input, *extra_drive, *state; /* `extra_drive` may be NULL */
    double *next;
} ohp_layer;

struct ohp_star_mesh;
struct ohp_star_mesh_state;

/* The kernels of one batch width. */
typedef struct {
    size_t width;
    void (*propagate)(const ohp_layer *layer, size_t first_slice, size_t end_slice);
    /* picked[i] = values[at[i]] for each member, or values[i] if `at` is NULL. */
    void (*pick)(const double *values, const uint32_t *at, size_t count, double *picked);
    /* The same for i from `first` to `end`, into a row of its own for each of the first members. */
    void (*pick_rows)(const double *values, const uint32_t *at, size_t first, size_t end, size_t members,
                      double *const *rows);
    /* Adds the sum of weights[i] values[i] to each member's total. They share the weights. */
    void (*weigh)(const double *weights, const double *values, size_t count, double *totals);
    /* See star_mesh.h. */
    void (*eliminate)(const struct ohp_star_mesh *schedule, struct ohp_star_mesh_state *state,
                      const double *conductances);
    void (*find_voltages)(const struct ohp_star_mesh *schedule, struct ohp_star_mesh_state *state);
    void (*subtract_voltages)(const struct ohp_star_mesh *schedule, const struct ohp_star_mesh_state *state,
                              size_t count, double *drops);
    void (*find_drops)(const struct ohp_star_mesh *schedule, struct ohp_star_mesh_state *state, size_t count,
                       double *drops);
    void (*carry_currents)(const struct ohp_star_mesh *schedule, struct ohp_star_mesh_state *state);
    void (*carry_emfs)(const struct ohp_star_mesh *schedule, struct ohp_star_mesh_state *state,
                       const double *fluxes, size_t count);
} ohp_batch_kernels;

/* C += A B, where C is rows x columns and A(i, k) = a[i * a_row + k * a_column]. `columns` is padded. */
typedef struct {
    size_t rows, columns, depth;
    const double *a;
    size_t a_row, a_column;
    const double *b;
    size_t b_row;
    double *c;
    size_t c_row;
    bool overwrite; /* C = A B */
} ohp_product;

/* Sums over the rows of (prediction y, target t), each less its shift, per column. */
enum {
    OHP_SHIFT_Y,
    OHP_SHIFT_T,
    OHP_SUM_Y,
    OHP_SUM_T,
    OHP_SUM_YY,
    OHP_SUM_TT,
    OHP_SUM_YT,
    OHP_SUM_EE,
    OHP_SUM_ABS,
    OHP_MOMENTS
};

typedef struct {
    size_t panel; /* the columns that `reflect` takes at once */
    void (*multiply)(const ohp_product *product);
    /* Folds `rows` x panel numbers into the triangle r with `pivots` Householder reflections. It leaves their
     * vectors V in `block`, and the panel x panel matrix M that applies them: see qr.c. */
    void (*reflect)(double *block, size_t rows, double *r, size_t r_row, size_t pivots, double *m);
    /* Folds one row x into the triangle r with `pivots` Givens rotations. `columns` is padded. */
    void (*rotate)(double *x, double *r, size_t r_row, size_t pivots, size_t columns);
    /* `columns` is padded, and is the row length of all three arrays; `moments` has OHP_MOMENTS rows. */
    void (*add_moments)(const double *y, const double *t, size_t rows, size_t columns, double *moments);
    /* In place; `count` is padded. It saturates at exp(-700) and exp(700). */
    void (*exp)(double *values, size_t count);
} ohp_dense_kernels;

typedef struct {
    const char *name;
    const ohp_batch_kernels *lone, *lanes;
    const ohp_dense_kernels *dense;
} ohp_kernels;

/* The best that this machine runs, or the one that the environment variable OHMPOND_ISA names. */
ohp_status ohp_kernels_choose(const ohp_kernels **kernels, ohp_error *error);
/* Those that this machine runs, best first; NULL past the last. */
const ohp_kernels *ohp_kernels_available(size_t index);
