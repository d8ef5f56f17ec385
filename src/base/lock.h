/* Locks on the process-wide state of other libraries. A fork leaves none of them held in the child. */
#pragma once

typedef enum { OHP_BLAS_LOCK, OHP_METIS_LOCK, OHP_ARPACK_LOCK, OHP_LOCKS } ohp_lock_id;

void ohp_lock(ohp_lock_id lock);
void ohp_unlock(ohp_lock_id lock);
