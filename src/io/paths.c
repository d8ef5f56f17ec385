/* Finds the files and the lines that the path of a table stands for. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/input.h"

/* Reads :FIRST, :FIRST- or :FIRST-LAST at the end of a path, and returns the length of what comes before. */
static size_t split_lines(const char *path, ohp_lines *lines) {
    const char *colon = strrchr(path, ':');
    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789-")] || colon[1] == '-')
        return strlen(path);
    char *end = NULL;
    ohp_lines given = {.first = strtoul(colon + 1, &end, 10)};
    if (*end && end[1] != '-') given.last = strtoul(end + 1, &end, 10);
    if (*end) return strlen(path);
    *lines = given;
    return (size_t)(colon - path);
}

/* A pattern for every file in a folder, whose own name may hold wildcards. */
static const char *all_files_in(ohp_arena *arena, const char *folder) {
    char *pattern = OHP_NEW(arena, char, 2 * strlen(folder) + sizeof "/*"), *end = pattern;
    if (!pattern) return "";
    for (; *folder; *end++ = *folder++)
        if (strchr("*?[\\", *folder)) *end++ = '\\';
    stpcpy(end, end[-1] == '/' ? "*" : "/*");
    return pattern;
}

static int naturally(const void *first, const void *second) {
    return strverscmp(*(const char *const *)first, *(const char *const *)second);
}

static ohp_status list_matches(ohp_arena *arena, const char *pattern, ohp_inputs *inputs, ohp_error *error) {
    __attribute__((cleanup(globfree))) glob_t found = {0};
    if (glob(pattern, GLOB_MARK | GLOB_NOSORT, NULL, &found) == GLOB_NOSPACE) return ohp_out_of_memory(error);
    inputs->files = OHP_NEW(arena, const char *, found.gl_pathc + 1);
    for (size_t i = 0; inputs->files && i < found.gl_pathc; i++) {
        const char *file = found.gl_pathv[i];
        if (file[strlen(file) - 1] != '/') inputs->files[inputs->count++] = ohp_format(arena, "%s", file);
    }
    OHP_TRY(ohp_arena_check(arena, error));
    qsort(inputs->files, inputs->count, sizeof *inputs->files, naturally);
    return inputs->count ? OHP_OK
                         : ohp_fail(error, OHP_BAD_INPUT, "%s: there is no file to read", inputs->name);
}

ohp_status ohp_find_inputs(ohp_arena *arena, const char *path, ohp_inputs *inputs, ohp_error *error) {
    struct stat file;
    *inputs = (ohp_inputs){0};
    size_t length = access(path, F_OK) == 0 ? strlen(path) : split_lines(path, &inputs->lines);
    const char *name = inputs->name = ohp_format(arena, "%.*s", (int)length, path);
    if (inputs->lines.last && inputs->lines.last < inputs->lines.first)
        return ohp_fail(error, OHP_BAD_INPUT, "%s: the last line comes before the first", path);
    bool exists = stat(name, &file) == 0;
    inputs->is_set = exists ? S_ISDIR(file.st_mode) && strcmp(name, "-") != 0 : strpbrk(name, "*?[") != NULL;
    if (inputs->is_set) return list_matches(arena, exists ? all_files_in(arena, name) : name, inputs, error);
    inputs->files = ohp_copy(arena, &name, inputs->count = 1, sizeof name);
    return ohp_arena_check(arena, error);
}

bool ohp_input_exists(const char *path) {
    OHP_SCRATCH(scratch);
    ohp_inputs inputs;
    return ohp_find_inputs(&scratch, path, &inputs, &(ohp_error){0}) == OHP_OK &&
           (strcmp(inputs.name, "-") == 0 || access(inputs.files[0], F_OK) == 0);
}

/* By device and inode, so that links and other spellings count. */
bool ohp_input_includes(const char *input, const char *path) {
    OHP_SCRATCH(scratch);
    ohp_inputs inputs;
    struct stat file, other;
    if (stat(path, &file) || ohp_find_inputs(&scratch, input, &inputs, &(ohp_error){0})) return false;
    for (size_t i = 0; i < inputs.count; i++) {
        if (strcmp(inputs.files[i], "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(inputs.files[i], &other))
            continue;
        if (other.st_dev == file.st_dev && other.st_ino == file.st_ino) return true;
    }
    return false;
}
