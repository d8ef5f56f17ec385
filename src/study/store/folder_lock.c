#include "study/store/folder_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    RENEWAL_SECONDS = 1,
    SILENCE_SECONDS = 20,     /* without a renewal, after which the holder counts as dead */
    CLOCK_SKEW_SECONDS = 300, /* more than the clocks of two machines differ by */
    LINE_SIZE = 128,
};

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool unchanged(const struct stat *a, const struct stat *b) {
    return same_file(a, b) && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
           a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

/* Reads the start of a file. Its status comes from the descriptor, as NFS may answer stat() from a cache. */
static bool read_file(const char *path, char text[LINE_SIZE], struct stat *status) {
    memset(text, 0, LINE_SIZE);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0) return false;
    bool whole = fstat(file, status) == 0 && read(file, text, LINE_SIZE - 1) >= 0;
    close(file);
    return whole;
}

/* The same for two processes that see each other in /proc: one boot, PID namespace and user.
 * Empty if unknown. */
static void identify_machine(char id[LINE_SIZE]) {
    struct stat status;
    if (read_file("/proc/sys/kernel/random/boot_id", id, &status) && stat("/proc/self/ns/pid", &status) == 0)
        snprintf(id + strcspn(id, "\n"), LINE_SIZE / 2, " %ju %u ", (uintmax_t)status.st_ino, geteuid());
    else
        *id = '\0';
}

static ohp_status in_use(const char *folder, ohp_error *error) {
    return ohp_fail(error, OHP_BAD_INPUT, "%s is in use by another run", folder);
}

static ohp_status cannot_lock(const char *path, ohp_error *error) {
    return ohp_fail(error, OHP_FAILED, "%s: cannot write: %s", path, strerror(errno));
}

/* Succeeds if the file is gone, or its holder is dead. `seen` is the file that was judged. */
static ohp_status check_abandoned(const char *folder, const char *path, struct stat *seen, ohp_error *error) {
    char machine[LINE_SIZE], holder[LINE_SIZE];
    struct stat now;
    identify_machine(machine);
    if (!read_file(path, holder, seen)) return errno == ENOENT ? OHP_OK : cannot_lock(path, error);
    if (*machine && strncmp(holder, machine, strlen(machine)) == 0)
        return stat(holder + strlen(machine), &now) == 0 && same_file(&now, seen) ? in_use(folder, error)
                                                                                  : OHP_OK;
    if (time(NULL) - seen->st_mtime > CLOCK_SKEW_SECONDS) return OHP_OK;
    for (double end = ohp_now() + SILENCE_SECONDS; ohp_now() < end;) {
        if (nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL) != 0)
            return ohp_fail(error, OHP_CANCELLED, "interrupted while waiting for %s", path);
        if (!read_file(path, holder, &now)) break;
        if (!unchanged(&now, seen)) return in_use(folder, error);
    }
    return OHP_OK;
}

/* The holder's name is the place in /proc where its descriptor shows for as long as it lives. */
static ohp_status sign(const char *path, int file, ohp_error *error) {
    char machine[LINE_SIZE], holder[2 * LINE_SIZE];
    identify_machine(machine);
    int length = snprintf(holder, sizeof holder, "%s/proc/%d/fd/%d", machine, getpid(), file);
    if (write(file, holder, (size_t)length) == length) return OHP_OK;
    ohp_status status = cannot_lock(path, error);
    unlink(path);
    close(file);
    return status;
}

/* Several processes may find the same file abandoned. Only the holder of PATH.next may remove it. */
static ohp_status take(const char *folder, const char *path, int *file, ohp_error *error) {
    for (;;) {
        *file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (*file >= 0) return sign(path, *file, error);
        if (errno != EEXIST) return cannot_lock(path, error);
        struct stat seen = {0}, now;
        char next[PATH_MAX], holder[LINE_SIZE];
        if (snprintf(next, sizeof next, "%s.next", path) >= PATH_MAX) return cannot_lock(path, error);
        OHP_TRY(check_abandoned(folder, path, &seen, error));
        OHP_TRY(take(folder, next, file, error));
        bool stuck = read_file(path, holder, &now) && unchanged(&now, &seen) && unlink(path) != 0;
        ohp_status status = stuck ? cannot_lock(path, error) : OHP_OK;
        unlink(next);
        close(*file);
        OHP_TRY(status);
    }
}

static const char *lock_path(const char *folder, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/" OHP_LOCK_FILE, folder);
    return path;
}

ohp_status ohp_folder_lock_take(ohp_folder_lock *lock, const char *folder, ohp_error *error) {
    char path[PATH_MAX];
    int file = -1;
    OHP_TRY(take(folder, lock_path(folder, path), &file, error));
    *lock = (ohp_folder_lock){.folder = folder, .file = file, .renewed = ohp_now()};
    return OHP_OK;
}

static bool still_held(const ohp_folder_lock *lock, const char *path) {
    char holder[LINE_SIZE];
    struct stat own, found;
    return fstat(lock->file, &own) == 0 && read_file(path, holder, &found) && same_file(&own, &found);
}

ohp_status ohp_folder_lock_renew(ohp_folder_lock *lock, ohp_error *error) {
    char path[PATH_MAX];
    if (!lock->folder || ohp_now() - lock->renewed < RENEWAL_SECONDS) return OHP_OK;
    if (!still_held(lock, lock_path(lock->folder, path)))
        return ohp_fail(error, OHP_FAILED,
                        "%s was removed, or taken over by another run while this one stood still", path);
    lock->renewed = ohp_now();
    return futimens(lock->file, NULL) == 0 ? OHP_OK : cannot_lock(path, error);
}

void ohp_folder_lock_release(ohp_folder_lock *lock) {
    char path[PATH_MAX];
    if (!lock->folder) return;
    if (still_held(lock, lock_path(lock->folder, path))) unlink(path);
    close(lock->file);
    *lock = (ohp_folder_lock){0};
}
