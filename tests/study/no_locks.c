/* Preloaded, it acts as a file system without locks: every request fails with the errno in LOCK_ERRNO. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/file.h>

static int refuse(void) {
    const char *number = getenv("LOCK_ERRNO");
    errno = number ? (int)strtol(number, NULL, 10) : ENOLCK;
    return -1;
}

int flock(int file, int operation) { return refuse(); }

int fcntl(int file, int command, ...) {
    if (command == F_GETLK || command == F_SETLK || command == F_SETLKW) return refuse();
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    return ((int (*)(int, int, ...))dlsym(RTLD_NEXT, "fcntl"))(file, command, argument);
}

int fcntl64(int file, int command, ...) __attribute__((alias("fcntl")));
