/* Reservoirs joined by a digital network: in series, in parallel, or in a graph with cycles
 * (Buerger et al. 2015).
 *
 * Parts step in order. A part's inputs are the composite's own, if it is fed them, and then `channels` random
 * mixes of all that its sources sense. A link from an earlier part carries this sample; any other carries the
 * one before. */
#pragma once

#include "reservoir/reservoir.h"

enum { OHP_PARALLEL, OHP_SERIES, OHP_RECURRENT };
enum { OHP_ALL_PARTS, OHP_LAST_PART };
enum { OHP_MOST_PARTS = 10000 };

typedef struct {
    ohp_parts parts;
    long copies;
    int arrangement;
    ohp_list links;
    long sources, channels;
    double gain;
    int sense;
} ohp_composite_config;

typedef struct {
    uint32_t from, to; /* parts, by index. A `from` past the last part is the composite's input */
    bool delayed;
} ohp_part_link;

typedef struct {
    const char *name;
    ohp_structure structure;
    size_t first;                       /* where its features start among all the parts' */
    bool fed;                           /* whether it gets the composite's input */
    size_t link_count, source_features; /* its links from other parts, and their features in all */
    const ohp_part_link *links;
    double *mix; /* channels x source_features */
} ohp_part;

typedef struct {
    size_t count, features, skipped; /* parts; all their features; the features before the first sensed one */
    ohp_part *parts;
    bool delays; /* whether any link carries the sample before */
} ohp_graph;

ohp_status ohp_composite_build(ohp_arena *arena, const void *config, ohp_structure *structure,
                               ohp_error *error);
