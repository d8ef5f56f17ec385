/* Keeps two processes from using one folder. Many cluster file systems have no flock or fcntl locks, or keep
 * them within one machine, so the lock is a file that is created exclusively and names its holder.
 *
 * A killed holder leaves the file behind. A process on the same machine sees that at once, in /proc. For the
 * other machines, the holder renews the file's time every second, and loses the lock if it stops doing so. */
#pragma once

#include "base/arena.h"

#define OHP_LOCK_FILE "results.lock"

typedef struct {
    const char *folder;
    int file;
    double renewed;
} ohp_folder_lock; /* {0} is not held */

/* Fails with OHP_BAD_INPUT if the folder is in use. If a holder on another machine has fallen silent, it takes
 * up to 20 s to tell. `folder` must outlive the lock. */
ohp_status ohp_folder_lock_take(ohp_folder_lock *lock, const char *folder, ohp_error *error);
/* Call it often, and before writing. It fails if another process has taken the lock over. */
ohp_status ohp_folder_lock_renew(ohp_folder_lock *lock, ohp_error *error);
void ohp_folder_lock_release(ohp_folder_lock *lock);
