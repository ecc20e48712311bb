#include "vectors/parallel.h"

#include <glib.h>
#include <stdatomic.h>

/* Starting a thread costs about as much as a twentieth of this. */
#define WORK_PER_THREAD 2e6

typedef struct {
    atomic_int_fast64_t next;
    int64_t count;
    BlockFunction function;
    void *context;
} Range;

static gpointer take_blocks(gpointer shared) {
    Range *range = shared;
    for (;;) {
        const int64_t first = atomic_fetch_add(&range->next, BLOCK_ELEMENTS);
        if (first >= range->count) {
            return NULL;
        }
        range->function(range->context, first, MIN(BLOCK_ELEMENTS, range->count - first));
    }
}

void for_each_block(int64_t count, int64_t cost, int32_t threads, BlockFunction function,
                    void *context) {
    Range range = {0, count, function, context};
    const double worthwhile = (double)count * (double)cost / WORK_PER_THREAD;
    GSList *helpers = NULL;
    for (int32_t started = 1; started < threads && started < worthwhile; started++) {
        helpers = g_slist_prepend(helpers, g_thread_new("blocks", take_blocks, &range));
    }
    take_blocks(&range);
    for (const GSList *helper = helpers; helper; helper = helper->next) {
        g_thread_join(helper->data);
    }
    g_slist_free(helpers);
}
