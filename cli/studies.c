#include "commands.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *name, *yaml;
} study;

static const study STUDIES[] = {
#include "studies.inc"
    {0},
};

static const char *title_of(const study *s) {
    static const char KEY[] = "title: ";
    const char *line = s->yaml;
    while (line && strncmp(line, KEY, strlen(KEY)) != 0)
        line = strchr(line, '\n') ? strchr(line, '\n') + 1 : NULL;
    return line ? line + strlen(KEY) + (line[strlen(KEY)] == '"') : "";
}

static void list(ohp_style style) {
    for (const study *s = STUDIES; s->name; s++) {
        const char *title = title_of(s);
        int length = (int)strcspn(title, "\"\\\n"); /* which leaves nothing for JSON to escape */
        if (style == OHP_AS_JSON)
            printf("%s\"%s\": \"%.*s\"%s", s == STUDIES ? "{" : ", ", s->name, length, title,
                   s[1].name ? "" : "}\n");
        else
            printf("%-*s%.*s\n", length ? 28 : 0, s->name, length, title);
    }
}

static bool holds(const char *path, const char *text) {
    FILE *file = fopen(path, "re");
    if (!file) return false;
    int next = fgetc(file);
    for (; *text && next == (unsigned char)*text; text++) next = fgetc(file);
    fclose(file);
    return !*text && next == EOF;
}

/* A file that differs may be the user's own edit, so it is never replaced. */
static ohp_status copy(const study *s, const char *folder, ohp_error *error) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s.yaml", folder, s->name) >= PATH_MAX)
        return refuse("the folder's name is too long");
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0777); /* a failure shows when the file is opened */
    }
    if (holds(path, s->yaml)) return OHP_OK;
    FILE *file = fopen(path, "wxe");
    if (!file) return refuse("%.900s: cannot write: %s", path, strerror(errno));
    bool written = fputs(s->yaml, file) >= 0;
    if (fclose(file) == 0 && written) return OHP_OK;
    (void)refuse("%.900s: cannot write: %s", path, strerror(errno));
    remove(path);
    return error->status = OHP_FAILED;
}

static bool is_named(const study *s, const char *name) {
    size_t length = strlen(s->name);
    return strncmp(name, s->name, length) == 0 && (!name[length] || strcmp(name + length, ".yaml") == 0);
}

ohp_status studies(const arguments *given, char **text, ohp_error *error) {
    (void)text;
    const char *name = given->operands[0], *folder = given->values[OUTPUT];
    if (folder && strcmp(folder, "-") == 0) folder = NULL;
    if (!name && !folder) list(given->style);
    bool found = !name;
    for (const study *s = STUDIES; s->name; s++) {
        if (name && !is_named(s, name)) continue;
        found = true;
        if (folder && copy(s, folder, error)) return error->status;
        if (name && !folder) fputs(s->yaml, stdout);
    }
    return found ? OHP_OK : refuse("there is no study '%.300s'; `ohmpond studies` lists them", name);
}
