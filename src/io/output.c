#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/memory_stream.h"

static ohp_status cannot_write(const char *path, ohp_error *error) {
    bool wrong_path = errno == ENOENT || errno == ENOTDIR || errno == EISDIR || errno == EEXIST;
    return ohp_fail(error, wrong_path ? OHP_BAD_INPUT : OHP_FAILED, "%s: cannot write: %s", path,
                    strerror(errno));
}

/* Unlike mkstemp, this gives a new file the permissions that the user's umask asks for. */
static FILE *open_temporary(ohp_output *output) {
    for (unsigned attempt = 0;; attempt++) {
        char *name = NULL;
        if (asprintf(&name, "%s.%u.partial", output->path, attempt) < 0) return NULL;
        FILE *stream = fopen(name, "wxe");
        if (stream) {
            output->temporary = name;
            return stream;
        }
        free(name);
        if (errno != EEXIST) return NULL;
    }
}

/* Replacing the file behind a name such as /dev/stdout would lose what `>>` had kept. */
static bool is_standard_output(const struct stat *file) {
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == file->st_dev &&
           standard.st_ino == file->st_ino;
}

static FILE *open_standard_output(void) {
    int copy = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    FILE *stream = copy < 0 ? NULL : fdopen(copy, "w");
    if (!stream && copy >= 0) close(copy);
    return stream;
}

ohp_status ohp_output_open(ohp_output *output, const char *path, ohp_error *error) {
    struct stat before;
    bool dash = strcmp(path, "-") == 0, exists = !dash && stat(path, &before) == 0;
    bool standard = dash || (exists && is_standard_output(&before));
    bool replaces = exists && !standard && S_ISREG(before.st_mode);
    *output = (ohp_output){.path = replaces ? realpath(path, NULL) : strdup(path)};
    if (!output->path) return cannot_write(path, error);
    output->stream = standard              ? open_standard_output()
                     : exists && !replaces ? fopen(path, "we")
                                           : open_temporary(output);
    if (!output->stream) {
        ohp_status status = cannot_write(path, error);
        ohp_output_discard(output);
        return status;
    }
    if (replaces) fchmod(fileno(output->stream), before.st_mode & 0777);
    return OHP_OK;
}

ohp_status ohp_output_check(const ohp_output *output, ohp_error *error) {
    return ferror(output->stream) ? cannot_write(output->path, error) : OHP_OK;
}

ohp_status ohp_output_commit(ohp_output *output, ohp_error *error) {
    FILE *stream = output->stream;
    if (fflush(stream) || ferror(stream)) return cannot_write(output->path, error);
    if (output->temporary && fsync(fileno(stream))) return cannot_write(output->path, error);
    output->stream = NULL;
    if (fclose(stream)) return cannot_write(output->path, error);
    if (output->temporary && rename(output->temporary, output->path)) return cannot_write(output->path, error);
    free(output->temporary);
    output->temporary = NULL;
    ohp_output_discard(output);
    return OHP_OK;
}

void ohp_output_discard(ohp_output *output) {
    if (output->stream) fclose(output->stream);
    if (output->temporary) unlink(output->temporary);
    free(output->temporary);
    free(output->path);
    *output = (ohp_output){0};
}

ohp_status ohp_make_folder(const char *path, ohp_error *error) {
    OHP_SCRATCH(scratch);
    char *partial = ohp_copy(&scratch, path, strlen(path) + 1, 1);
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (char *slash = strchr(partial, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(partial, 0777);
        *slash = '/';
    }
    struct stat found;
    if (mkdir(path, 0777) == 0 || (errno == EEXIST && stat(path, &found) == 0 && S_ISDIR(found.st_mode)))
        return OHP_OK;
    return cannot_write(path, error);
}

ohp_status ohp_print_to_string(ohp_printer *print, const void *subject, char **text, ohp_error *error) {
    size_t size = 0;
    return ohp_print_to_bytes(print, subject, text, &size, error);
}

ohp_status ohp_print_to_bytes(ohp_printer *print, const void *subject, char **text, size_t *size,
                              ohp_error *error) {
    ohp_memory_stream memory;
    ohp_status status = ohp_memory_stream_open(&memory) ? print(memory.stream, subject, error) : OHP_OK;
    *text = ohp_memory_stream_close(&memory);
    *size = memory.size;
    if (!*text && status == OHP_OK) return ohp_out_of_memory(error);
    if (status == OHP_OK) return OHP_OK;
    free(*text);
    *text = NULL;
    return status;
}

ohp_status ohp_print_to_file(ohp_printer *print, const void *subject, const char *path, ohp_error *error) {
    ohp_output output;
    ohp_status status = ohp_output_open(&output, path, error);
    if (status == OHP_OK) status = print(output.stream, subject, error);
    if (status == OHP_OK) status = ohp_output_commit(&output, error);
    ohp_output_discard(&output);
    return status;
}
