#include "base/memory_stream.h"

#include <stdlib.h>
#include <string.h>

static ssize_t append(void *cookie, const char *bytes, size_t count) {
    ohp_memory_stream *memory = cookie;
    if (memory->size + count >= memory->room) {
        size_t room = ohp_max(2 * memory->room, memory->size + count + 1);
        char *larger = realloc(memory->bytes, room);
        if (!larger) return 0;
        memory->bytes = larger;
        memory->room = room;
    }
    *(char *)mempcpy(memory->bytes + memory->size, bytes, count) = '\0';
    memory->size += count;
    return (ssize_t)count;
}

FILE *ohp_memory_stream_open(ohp_memory_stream *memory) {
    *memory = (ohp_memory_stream){0};
    return memory->stream = fopencookie(memory, "w", (cookie_io_functions_t){.write = append});
}

char *ohp_memory_stream_close(ohp_memory_stream *memory) {
    bool whole = memory->stream && !ferror(memory->stream);
    if (memory->stream && fclose(memory->stream)) whole = false;
    memory->stream = NULL;
    if (whole) return memory->bytes ? memory->bytes : (memory->bytes = calloc(1, 1));
    free(memory->bytes);
    return memory->bytes = NULL;
}

const char *ohp_memory_stream_keep(ohp_arena *arena, ohp_memory_stream *memory) {
    char *text = ohp_memory_stream_close(memory);
    const char *kept = text ? ohp_copy(arena, text, memory->size + 1, 1) : NULL;
    if (!text && arena->refused == 0) arena->refused = (double)(arena->bytes + memory->size + 1);
    free(text);
    return kept ? kept : "";
}
