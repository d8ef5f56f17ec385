#include "io/numpy/npz.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

#include "base/memory_stream.h"
#include "io/numpy/npy.h"

/* Members are stored as they are, but another program may have compressed them since. */
enum { MOST_MEMBERS = 1000000, MOST_GROWTH = 100, ALWAYS_ALLOWED = 64 << 20 };
enum { FIRST_DOS_DATE = 1 << 5 | 1 }; /* 1 January 1980 */

static void discard(zip_t **zip) {
    if (*zip) zip_discard(*zip);
}
static void release(zip_source_t **source) { zip_source_free(*source); }

/* One of `array` and `text` is NULL. */
static bool add_member(ohp_arena *arena, zip_t *zip, const char *name, const ohp_array *array,
                       const char *text) {
    ohp_memory_stream memory;
    if (!ohp_memory_stream_open(&memory)) return false;
    if (array) {
        ohp_npy_print_header(memory.stream, array->rows, array->columns);
        fwrite(array->values, sizeof(double), array->rows * array->columns, memory.stream);
    } else {
        ohp_npy_print_text(memory.stream, text);
    }
    /* libzip is not given the bytes to free, since a source that fails may or may not have freed them. */
    const char *file = ohp_format(arena, "%s.npy", name),
               *bytes = ohp_memory_stream_close(&memory) ? ohp_copy(arena, memory.bytes, memory.size, 1) : NULL;
    free(memory.bytes);
    zip_source_t *source = bytes ? zip_source_buffer(zip, bytes, memory.size, 0) : NULL;
    zip_int64_t index = source ? zip_file_add(zip, file, source, ZIP_FL_ENC_UTF_8) : -1;
    if (index < 0) zip_source_free(source);
    return index >= 0 && !zip_set_file_compression(zip, index, ZIP_CM_STORE, 0) &&
           !zip_file_set_dostime(zip, index, 0, FIRST_DOS_DATE, 0);
}

static bool pack(zip_source_t *memory, const ohp_npz *npz) {
    OHP_SCRATCH(members);
    __attribute__((cleanup(discard))) zip_t *zip = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    if (!zip) return false;
    zip_source_keep(memory);
    for (const ohp_note *note = npz->notes; note; note = note->next)
        if (!add_member(&members, zip, note->name, NULL, note->text)) return false;
    for (const ohp_array *array = npz->arrays; array; array = array->next)
        if (!add_member(&members, zip, array->name, array, NULL)) return false;
    if (zip_close(zip)) return false;
    zip = NULL;
    return true;
}

ohp_status ohp_npz_print(FILE *stream, const ohp_npz *npz, ohp_error *error) {
    __attribute__((cleanup(release))) zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    if (!memory || !pack(memory, npz) || zip_source_open(memory))
        return ohp_fail(error, OHP_TOO_LARGE, "out of memory while packing the arrays");
    char buffer[1 << 14];
    zip_int64_t size = 0;
    while ((size = zip_source_read(memory, buffer, sizeof buffer)) > 0) fwrite(buffer, 1, (size_t)size, stream);
    zip_source_close(memory);
    return size ? ohp_fail(error, OHP_FAILED, "cannot pack the arrays") : OHP_OK;
}

static ohp_status unpack(zip_t *zip, const zip_stat_t *member, char *bytes, ohp_error *error) {
    zip_file_t *file = zip_fopen_index(zip, member->index, 0);
    if (!file) return ohp_fail(error, OHP_BAD_INPUT, "%s", zip_strerror(zip));
    /* The checksum is tested on reading past the end. */
    bool whole = zip_fread(file, bytes, member->size) == (zip_int64_t)member->size &&
                 zip_fread(file, bytes + member->size, 1) == 0;
    zip_fclose(file);
    return whole ? OHP_OK : ohp_fail(error, OHP_BAD_INPUT, "its length or its checksum is wrong");
}

static ohp_status spend(size_t *room, uint64_t bytes, ohp_error *error) {
    if (bytes > *room)
        return ohp_fail(error, OHP_BAD_INPUT, "the file is damaged, or would unpack to over %d times its size",
                        MOST_GROWTH);
    *room -= bytes;
    return OHP_OK;
}

static ohp_status read_member(ohp_arena *arena, zip_t *zip, const zip_stat_t *member, size_t *room,
                              ohp_npz *npz, ohp_error *error) {
    OHP_SCRATCH(scratch);
    char *bytes = OHP_NEW(&scratch, char, member->size + 1);
    ohp_npy npy;
    OHP_TRY(ohp_arena_check(&scratch, error));
    if (unpack(zip, member, bytes, error) || ohp_npy_parse_member(bytes, member->size, &npy, error))
        return ohp_error_prefix(error, "the file is damaged: %.80s: ", member->name);
    size_t length = strlen(member->name);
    const char *name = ohp_format(arena, "%.*s", (int)(length - ohp_min(length, strlen(".npy"))), member->name);
    if (npy.type == 'S') {
        ohp_note note = {
            .name = name, .text = ohp_format(arena, "%s", (const char *)npy.data), .next = npz->notes};
        npz->notes = OHP_KEEP(arena, note);
    } else {
        OHP_TRY(spend(room, npy.rows * npy.columns * (sizeof(double) - npy.item_size), error));
        double *values = OHP_NEW(arena, double, npy.rows *npy.columns);
        if (values) ohp_npy_values(&npy, values);
        npz->arrays = OHP_KEEP(
            arena,
            (ohp_array){
                .name = name, .rows = npy.rows, .columns = npy.columns, .values = values, .next = npz->arrays});
    }
    return ohp_arena_check(arena, error);
}

/* Every size is checked before anything is unpacked. */
static ohp_status read_members(ohp_arena *arena, zip_t *zip, size_t count, size_t room, ohp_npz *npz,
                               ohp_error *error) {
    OHP_SCRATCH(scratch);
    zip_stat_t *members = OHP_NEW(&scratch, zip_stat_t, count);
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t i = 0; i < count; i++) {
        if (zip_stat_index(zip, i, 0, &members[i]))
            return ohp_fail(error, OHP_BAD_INPUT, "the file is damaged: %s", zip_strerror(zip));
        OHP_TRY(spend(&room, members[i].size, error));
    }
    for (size_t i = count; i-- > 0;) OHP_TRY(read_member(arena, zip, &members[i], &room, npz, error));
    return OHP_OK;
}

ohp_status ohp_npz_parse(ohp_arena *arena, const void *bytes, size_t size, ohp_npz *npz, ohp_error *error) {
    *npz = (ohp_npz){0};
    if (size < 2 || memcmp(bytes, "PK", 2) != 0)
        return ohp_fail(error, OHP_BAD_INPUT, "this is not a .npz file");
    zip_source_t *memory = zip_source_buffer_create(bytes, size, 0, NULL);
    __attribute__((cleanup(discard))) zip_t *zip =
        memory ? zip_open_from_source(memory, ZIP_RDONLY, NULL) : NULL;
    if (!zip) {
        zip_source_free(memory);
        return ohp_fail(error, OHP_BAD_INPUT,
                        "the file is truncated or damaged: its list of contents cannot be read");
    }
    zip_uint64_t members = (zip_uint64_t)zip_get_num_entries(zip, 0);
    if (members > MOST_MEMBERS)
        return ohp_fail(error, OHP_BAD_INPUT, "the file has over %d members", MOST_MEMBERS);
    return read_members(arena, zip, members, ALWAYS_ALLOWED + MOST_GROWTH * size, npz, error);
}

const char *ohp_npz_note(const ohp_npz *npz, const char *name) {
    const ohp_note *note = npz->notes;
    while (note && strcmp(note->name, name) != 0) note = note->next;
    return note ? note->text : NULL;
}
