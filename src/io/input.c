#include "io/input.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_MEBIBYTES = 32 << 10, FIRST_ROOM = 1 << 16 };

static ohp_status cannot_read(ohp_error *error) {
    return ohp_fail(error, OHP_BAD_INPUT, "cannot read: %s", strerror(errno));
}

/* A pipe has no known size, so the buffer is doubled for as long as the stream fills it. */
static ohp_status read_stream(ohp_arena *arena, FILE *stream, size_t most, char **bytes, size_t *size,
                              ohp_error *error) {
    struct stat file = {0};
    size_t least = fstat(fileno(stream), &file) == 0 && S_ISREG(file.st_mode) ? (size_t)file.st_size : 0;
    for (size_t room = ohp_max(least + 1, FIRST_ROOM); least <= most;
         least = room, room = ohp_min(2 * room, most + 1)) {
        ohp_arena next = {0};
        char *larger = ohp_alloc(&next, room, 1);
        OHP_TRY(ohp_arena_check(&next, error));
        *bytes = *size ? memcpy(larger, *bytes, *size) : larger;
        ohp_arena_free(arena);
        *arena = next;
        *size += fread(larger + *size, 1, room - *size, stream);
        if (ferror(stream)) return cannot_read(error);
        if (*size < room) return OHP_OK;
    }
    return ohp_fail(error, OHP_BAD_INPUT, "this is over the limit of %zu MiB", most >> 20);
}

ohp_status ohp_read_at_most(ohp_arena *arena, const char *path, size_t mebibytes, char **bytes, size_t *size,
                            ohp_error *error) {
    bool standard = strcmp(path, "-") == 0;
    FILE *stream = standard ? stdin : fopen(path, "re");
    if (!stream) return cannot_read(error);
    *size = 0;
    ohp_status status = read_stream(arena, stream, mebibytes << 20, bytes, size, error);
    if (!standard) fclose(stream);
    return status;
}

ohp_status ohp_read_bytes(ohp_arena *arena, const char *path, char **bytes, size_t *size, ohp_error *error) {
    return ohp_read_at_most(arena, path, MOST_MEBIBYTES, bytes, size, error);
}
