/* Sharing numbered jobs among threads. */
#ifndef VECTORS_JOBS_H
#define VECTORS_JOBS_H

#include "vectors/text.h"

/* `threads` is the job's share of them, which is more than one if there are few jobs. */
typedef bool (*JobFunction)(void *context, guint job, int32_t threads, GError **error);

/* Starts the jobs in order, and none after one has failed. The error is that of the lowest. */
bool for_each_job(guint count, int32_t threads, JobFunction function, void *context,
                  GError **error);

#endif
