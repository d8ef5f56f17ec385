#include "base/spool.h"

#include <stdlib.h>
#include <string.h>

static ssize_t append(void *cookie, const char *bytes, size_t count) {
    ohp_spool *spool = cookie;
    if (spool->size + count >= spool->room) {
        size_t room = ohp_max(2 * spool->room, spool->size + count + 1);
        char *larger = realloc(spool->bytes, room);
        if (!larger) return 0;
        spool->bytes = larger;
        spool->room = room;
    }
    *(char *)mempcpy(spool->bytes + spool->size, bytes, count) = '\0';
    spool->size += count;
    return (ssize_t)count;
}

FILE *ohp_spool_open(ohp_spool *spool) {
    *spool = (ohp_spool){0};
    return spool->stream = fopencookie(spool, "w", (cookie_io_functions_t){.write = append});
}

char *ohp_spool_close(ohp_spool *spool) {
    bool whole = spool->stream && !ferror(spool->stream);
    if (spool->stream && fclose(spool->stream)) whole = false;
    spool->stream = NULL;
    if (whole) return spool->bytes ? spool->bytes : (spool->bytes = calloc(1, 1));
    free(spool->bytes);
    return spool->bytes = NULL;
}
