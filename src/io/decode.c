/* Turns a file's bytes into text. */
#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "io/csv/cursor.h"
#include "io/input.h"

static bool is_ascii(const char *bytes, size_t size) {
    char all = 0;
    for (size_t i = 0; i < size; i++) all = (char)(all | bytes[i]);
    return !(all & 0x80);
}

ohp_status ohp_decode(ohp_arena *arena, const char *path, const char *bytes, size_t size, const char *encoding,
                      char **text, ohp_error *error) {
    size_t room = encoding ? 4 * size : size;
    char *start = ohp_alloc(arena, room + 1, 1), *end = start, *input = (char *)bytes;
    OHP_TRY(ohp_arena_check(arena, error));
    if (!encoding && is_ascii(bytes, size)) { /* iconv would take as long to copy it as it takes to parse */
        end = mempcpy(start, bytes, size);
        size = 0;
    }
    if (!encoding) encoding = "UTF-8";
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1 && errno == ENOMEM) return ohp_out_of_memory(error);
    if ((intptr_t)converter == -1)
        return ohp_fail(error, OHP_BAD_INPUT, "%s: unknown --encoding \"%s\"; `iconv -l` lists the names", path,
                        encoding);
    iconv(converter, &input, &size, &end, &room);
    iconv(converter, NULL, NULL, &end, &room); /* some encodings hold a letter back until they see the next */
    iconv_close(converter);
    const char *stop = start + strlen(start);
    if (size || stop < end)
        return ohp_fail(
            error, OHP_BAD_INPUT,
            "%s:%zu: this is not %s text: name its encoding with --encoding, such as windows-1252 or "
            "utf-16, or save it as CSV in UTF-8",
            path, ohp_line_number(start, stop), encoding);
    *text = strncmp(start, "\xEF\xBB\xBF", 3) == 0 ? start + 3 : start;
    return OHP_OK;
}
