/* One pthreadpool for each count of threads, kept from case to case. A pool's idle threads spin for
 * tens of milliseconds, on cores that others need, unless they are told to sleep. */
#ifndef BACKENDS_THREAD_POOLS_H
#define BACKENDS_THREAD_POOLS_H

#include <pthreadpool.h>
#include <stdint.h>

#define MOST_POOL_THREADS 256

typedef struct {
    pthreadpool_t of_size[MOST_POOL_THREADS + 1];
} ThreadPools;

static inline void do_nothing(void *context, size_t item) {
    (void)context;
    (void)item;
}

static inline void rest_threads(pthreadpool_t pool) {
    pthreadpool_parallelize_1d(pool, do_nothing, NULL, 2, PTHREADPOOL_FLAG_YIELD_WORKERS);
}

/* Sets `pool`, which is NULL for one thread. Returns NULL, or what went wrong. */
static inline const char *take_pool(ThreadPools *pools, int32_t threads, pthreadpool_t *pool) {
    if (threads > MOST_POOL_THREADS) {
        return "too many threads";
    }
    if (threads > 1 && !pools->of_size[threads]) {
        pools->of_size[threads] = pthreadpool_create((size_t)threads);
        rest_threads(pools->of_size[threads]);
    }
    *pool = threads > 1 ? pools->of_size[threads] : NULL;
    return threads > 1 && !*pool ? "pthreadpool_create failed" : NULL;
}

static inline void destroy_pools(ThreadPools *pools) {
    for (int32_t threads = 0; threads <= MOST_POOL_THREADS; threads++) {
        pthreadpool_destroy(pools->of_size[threads]);
    }
    *pools = (ThreadPools){0};
}

#endif
