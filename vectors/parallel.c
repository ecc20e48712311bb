#include "vectors/parallel.h"

#include <glib.h>
#include <stdatomic.h>

/* Starting a thread costs about as much as a twentieth of this. */
#define WORK_PER_THREAD 2e6

/* Enough that the threads finish close together, and few enough that they seldom meet. */
#define STRETCHES_PER_THREAD 32

/* Fewer neighbours than this leave vectors and cache lines partly used. */
#define SHORT_STRETCH 256

typedef struct {
    atomic_int_fast64_t next;
    int64_t count;
    int64_t length; /* of a stretch */
    BlockFunction function;
    void *context;
} Range;

static gpointer take_stretches(gpointer shared) {
    Range *range = shared;
    for (;;) {
        const int64_t first = atomic_fetch_add(&range->next, range->length);
        if (first >= range->count) {
            return NULL;
        }
        range->function(range->context, first, MIN(range->length, range->count - first));
    }
}

/* Whole blocks if there are enough of them, and less if that is what gives each thread some work. */
static int64_t stretch_length(int64_t count, int32_t threads) {
    const int64_t fine = count / threads / STRETCHES_PER_THREAD;
    const int64_t unit = fine >= BLOCK_ELEMENTS ? BLOCK_ELEMENTS : SHORT_STRETCH;
    return MIN(MAX(fine / unit, 1) * unit, (count + threads - 1) / threads);
}

void for_each_stretch(int64_t count, int64_t cost, int32_t threads, BlockFunction function,
                      void *context) {
    const double worthwhile =
        MIN((double)count * (double)cost / WORK_PER_THREAD + 1, (double)count);
    const int32_t used = (int32_t)MAX(MIN(threads, worthwhile), 1);
    Range range = {0, count, used > 1 ? stretch_length(count, used) : MAX(count, 1), function,
                   context};
    GSList *helpers = NULL;
    for (int32_t started = 1; started < used; started++) {
        helpers = g_slist_prepend(helpers, g_thread_new("blocks", take_stretches, &range));
    }
    take_stretches(&range);
    for (const GSList *helper = helpers; helper; helper = helper->next) {
        g_thread_join(helper->data);
    }
    g_slist_free(helpers);
}

typedef struct {
    BlockFunction function;
    void *context;
} Blocks;

static void call_in_blocks(void *context, int64_t first, int64_t count) {
    const Blocks *blocks = context;
    for (int64_t done = 0; done < count; done += BLOCK_ELEMENTS) {
        blocks->function(blocks->context, first + done, MIN(BLOCK_ELEMENTS, count - done));
    }
}

void for_each_block(int64_t count, int64_t cost, int32_t threads, BlockFunction function,
                    void *context) {
    for_each_stretch(count, cost, threads, call_in_blocks, &(Blocks){function, context});
}
