/* Composing the steps that put a case through a worker. */
#ifndef RUNNER_BATCH_H
#define RUNNER_BATCH_H

#include "conformance/runner/link.h"
#include "vectors/case.h"

typedef struct {
    GArray *steps;
    GPtrArray *payloads; /* those that the batch owns */
} Batch;

void batch_init(Batch *batch);
void batch_clear(Batch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batch, batch_clear)

static inline Step *batch_step(const Batch *batch, guint position) {
    return &g_array_index(batch->steps, Step, position);
}

void batch_describe(Batch *batch, const Case *c, WireDescription *description);

/* Hands over the constants of a loaded case, prepares the kernel, and drops those it gives up. */
void batch_prepare(Batch *batch, const Case *c);

/* Runs the kernel on the case's other inputs, and reads the dense output. Each run has other
 * addresses than the last. `turn` picks the fill, and `at_front` the side that is guarded. */
void batch_run(Batch *batch, const Case *c, int32_t turn, bool at_front, void *output);

/* Repeats the last run on the same memory. The time limit is for all the runs together. */
void batch_time(Batch *batch, int64_t runs, WireTime *time);

/* Gives the prepared kernel the shapes of another case with the same constants. */
void batch_reshape(Batch *batch, const Case *c);

void batch_release(Batch *batch);

/* What the output holds before a run. */
uint8_t fill_of_turn(int32_t turn);

#endif
