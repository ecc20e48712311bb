#include "vectors/jobs.h"

typedef struct {
    JobFunction function;
    void *context;
    int32_t share;
    GMutex lock; /* for the members below */
    guint next;
    guint end; /* the count, or the lowest job that failed */
    GError *error;
} Queue;

static gpointer take_jobs(gpointer shared) {
    Queue *queue = shared;
    g_mutex_lock(&queue->lock);
    while (queue->next < queue->end) {
        const guint job = queue->next++;
        g_mutex_unlock(&queue->lock);
        g_autoptr(GError) error = NULL;
        const bool done = queue->function(queue->context, job, queue->share, &error);
        g_mutex_lock(&queue->lock);
        if (!done && job < queue->end) {
            queue->end = job;
            g_clear_error(&queue->error);
            queue->error = g_steal_pointer(&error);
        }
    }
    g_mutex_unlock(&queue->lock);
    return NULL;
}

bool for_each_job(guint count, int32_t threads, JobFunction function, void *context,
                  GError **error) {
    const guint takers = CLAMP(count, 1, (guint)threads);
    Queue queue = {function, context, threads / (int32_t)takers, .end = count};
    g_mutex_init(&queue.lock);
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    while (helpers->len + 1 < takers) {
        g_ptr_array_add(helpers, g_thread_new("jobs", take_jobs, &queue));
    }
    take_jobs(&queue);
    for (guint i = 0; i < helpers->len; i++) {
        g_thread_join(g_ptr_array_index(helpers, i));
    }
    g_mutex_clear(&queue.lock);
    if (queue.error) {
        g_propagate_error(error, queue.error);
    }
    return queue.end == count;
}
