/* The kernel under test. It knows nothing of Assay. */
#include "kernel.h"

#include <stdint.h>
#include <string.h>

#define LANES 4

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Bits __attribute__((vector_size(4 * LANES)));

void relu_f32(const float *x, float *out, size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        Floats values;
        memcpy(&values, x + i, sizeof values);
        const Bits kept = (Bits)values & ~(values < 0);
        memcpy(out + i, &kept, sizeof kept);
    }
    for (; i < count; i++) { /* the tail */
        out[i] = x[i] < 0 ? 0 : x[i];
    }
}
