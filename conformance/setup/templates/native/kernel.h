#ifndef KERNEL_H
#define KERNEL_H

#include <stddef.h>

/* `out` may be `x`. */
void relu_f32(const float *x, float *out, size_t count);

#endif
