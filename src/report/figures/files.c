/* Saves a report's figures without touching the user's own files. Each of ours ends with a comment that holds
 * its file name, so we replace or remove only a file that ends with its own name, and never a renamed copy. */
#include "report/figures/gallery.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include "io/output.h"

#define MARK "\n<!-- Ohmpond drew %s, and may redraw or remove it. -->\n"

static bool is_ours(const char *folder, const char *file) {
    OHP_SCRATCH(scratch);
    const char *mark = ohp_format(&scratch, MARK, file);
    size_t length = strlen(mark);
    char *end = OHP_NEW(&scratch, char, length + 1);
    int descriptor =
        open(ohp_format(&scratch, "%s/%s", folder, file), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return false;
    bool ours = end && lseek(descriptor, -(off_t)length, SEEK_END) >= 0 && read(descriptor, end, length) > 0 &&
                strcmp(end, mark) == 0;
    close(descriptor);
    return ours;
}

static bool is_in_use(const ohp_gallery *galleries, const char *file) {
    for (const ohp_gallery *gallery = galleries; gallery; gallery = gallery->next)
        for (const ohp_figure *figure = gallery->figures; figure; figure = figure->next)
            if (figure->file && strcmp(figure->file, file) == 0) return true;
    return false;
}

/* Lower-case words joined by hyphens. A point or a minus sign stays where a digit follows. */
static const char *slug(ohp_arena *arena, const char *name) {
    enum { LONGEST = 120 };
    char text[LONGEST + 3];
    size_t length = 0;
    for (const char *c = name; *c && length < LONGEST; c++) {
        bool in_number = length && isdigit((unsigned char)c[1]) && (*c == '.' || *c == '-');
        if (in_number || *c == '_' || (isascii(*c) && isalnum(*c)))
            text[length++] = (char)tolower(*c);
        else if (length && text[length - 1] != '-')
            text[length++] = '-';
    }
    while (length && text[length - 1] == '-') length--;
    return length ? ohp_format(arena, "%.*s", (int)length, text) : "figure";
}

static const char *free_name(ohp_arena *arena, const char *folder, const ohp_gallery *galleries,
                             const char *name) {
    const char *stem = slug(arena, name), *file = ohp_format(arena, "%s.svg", stem);
    for (int copy = 2; arena->refused == 0; copy++) {
        bool exists =
            faccessat(AT_FDCWD, ohp_format(arena, "%s/%s", folder, file), F_OK, AT_SYMLINK_NOFOLLOW) == 0;
        if (!is_in_use(galleries, file) && (!exists || is_ours(folder, file))) break;
        file = ohp_format(arena, "%s-%d.svg", stem, copy);
    }
    return file;
}

static ohp_status print_figure(FILE *stream, const void *subject, ohp_error *error __attribute__((unused))) {
    const ohp_figure *figure = subject;
    fprintf(stream, "%s" MARK, figure->svg, figure->file);
    return OHP_OK;
}

static void remove_stale_figures(const char *folder, const ohp_gallery *galleries) {
    DIR *listing = opendir(folder);
    if (!listing) return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        if (!is_in_use(galleries, entry->d_name) && is_ours(folder, entry->d_name))
            unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
}

ohp_status ohp_figures_save(ohp_arena *arena, ohp_gallery *galleries, const char *parent, ohp_error *error) {
    const char *folder = ohp_format(arena, "%s/figures", parent);
    OHP_TRY(ohp_arena_check(arena, error));
    OHP_TRY(ohp_make_folder(folder, error));
    for (ohp_gallery *gallery = galleries; gallery; gallery = gallery->next)
        for (ohp_figure *figure = gallery->figures; figure; figure = figure->next) {
            figure->file = free_name(arena, folder, galleries, figure->name);
            const char *path = ohp_format(arena, "%s/%s", folder, figure->file);
            OHP_TRY(ohp_arena_check(arena, error));
            OHP_TRY(ohp_print_to_file(print_figure, figure, path, error));
        }
    remove_stale_figures(folder, galleries);
    return OHP_OK;
}
