/* A stream that writes into memory. Unlike open_memstream's, it reports a failure to grow. */
#pragma once

#include <stdio.h>

#include "base/arena.h"

/* It must not move while it is open. */
typedef struct {
    FILE *stream;
    char *bytes; /* a zero follows them */
    size_t size, room;
} ohp_memory_stream;

/* NULL if memory is short. */
FILE *ohp_memory_stream_open(ohp_memory_stream *memory);
/* Returns the bytes for the caller to free, or NULL if any were lost or the stream never opened. */
char *ohp_memory_stream_close(ohp_memory_stream *memory);

/* Closes the stream and moves its text into the arena. If any is lost, gives "" and a refusal in the arena. */
const char *ohp_memory_stream_keep(ohp_arena *arena, ohp_memory_stream *memory);
