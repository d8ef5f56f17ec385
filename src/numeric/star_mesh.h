/* Solves a network of conductances by the star-mesh transform, which never subtracts.
 *
 * Eliminating node k replaces its star of conductances by a mesh between its neighbours,
 *     g(i, j) += g(k, i) g(k, j) / total(k),   total(k) = sum over j of g(k, j),
 * and afterwards its voltage is their weighted mean,
 *     V(k) = sum over j of g(k, j) V(j) / total(k).
 * Every term is positive, so conductances may span hundreds of decades. Terminals are never eliminated: what is
 * left between them is the network as seen from outside. A node with no path to a terminal reads 0.
 *
 * The order and the pattern of fill are worked out once. The kernels then replay that schedule. */
#pragma once

#include "base/arena.h"
#include "numeric/kernels.h"

typedef struct {
    uint32_t from, to;
} ohp_edge;

enum { OHP_LARGEST_STAR = 16 };

/* Consecutive nodes that are eliminated together. Its columns are those pivots, then their later neighbours,
 * which make up its tail. A star is one pivot with a short tail; a block is dense, and its rows are padded. */
typedef struct {
    uint32_t first, pivots, tail;
    uint32_t stride;  /* between the rows of a block; 0 for a star */
    uint32_t entry;   /* g(first + k, column c) is entries[entry + k stride + c] */
    uint32_t columns; /* where they start in the schedule's list */
    /* Which entry takes the new conductance between tail nodes a < b. A star lists an entry for each pair, by
     * rows. A block has two numbers per tail node, (row, list), and then the lists: the entry is row +
     * targets[list + b]. */
    size_t targets;
} ohp_front;

typedef struct ohp_star_mesh {
    size_t nodes, edges, terminals;
    const uint32_t *position; /* of each node in the order of elimination; the terminals come last, as given */
    const ohp_edge *ends;     /* of each edge, as positions */
    const uint32_t *slots;    /* of each edge: the entry that it adds to */
    size_t front_count;
    const ohp_front *fronts; /* in the order of elimination */
    ohp_front reduced;       /* the terminals, as a block with no tail */
    const uint32_t *columns, *targets;
    size_t entries, widest, largest_block;
} ohp_star_mesh;

/* One batch's numbers. Every array holds `width` values per item. */
typedef struct ohp_star_mesh_state {
    double *entries;
    double *inverse;  /* 1 / total, per position */
    double *voltages; /* per position; the caller sets the terminals' */
    double *injected; /* per position: the current that sources push into it; zero unless the caller has some */
    double *differences; /* beside each entry: V(k) - V(j), or its flux; NULL unless asked for */
    double *scratch;
} ohp_star_mesh_state;

/* Parallel edges and self-loops are allowed. The terminals are distinct. */
ohp_status ohp_star_mesh_analyse(ohp_arena *arena, size_t nodes, const ohp_edge *edges, size_t edge_count,
                                 const uint32_t *terminals, size_t terminal_count, ohp_star_mesh *schedule,
                                 ohp_error *error);
ohp_status ohp_star_mesh_start(ohp_arena *arena, const ohp_star_mesh *schedule, size_t width, bool differences,
                               ohp_star_mesh_state *state, ohp_error *error);

/* The kernels, in ohp_batch_kernels:
 *   eliminate          takes a conductance per edge.
 *   find_voltages      fills in the voltages from the terminals'.
 *   subtract_voltages  gives each edge's drop, V(from) - V(to), to within rounding of the voltages.
 *   find_drops         gives the drops to their own precision, however small, at about twice the cost of
 *                      `eliminate`. It carries differences back, never forming a voltage:
 *                      d(k, j) = sum over i of g(k, i) d(i, j) / total(k). It ignores `injected`.
 *   carry_currents     passes each current that the caller has put in `injected` on to later nodes.
 *   carry_emfs         then adds edges with a voltage e in series, given as fluxes f = g e. Such an edge's
 *                      current is g (Va - Vb) - f.
 * Those that take a count work on that many of the first edges. */

/* The entry that holds the conductance left between terminals a < b. */
static inline size_t ohp_star_mesh_between(const ohp_star_mesh *schedule, size_t a, size_t b) {
    return schedule->reduced.entry + a * schedule->reduced.stride + b;
}
