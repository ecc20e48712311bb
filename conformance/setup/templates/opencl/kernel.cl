/* The kernel under test. It is read at each run, so a change needs no `make`. */

/* A work-item takes four elements. `out` may be `x`. */
kernel void relu_f32(global const float *x, global float *out, long count) {
    const long first = 4 * (long)get_global_id(0);
    if (first + 4 <= count) {
        const float4 values = vload4(0, x + first);
        vstore4(values < 0.0f ? 0.0f : values, 0, out + first);
        return;
    }
    for (long i = first; i < count; i++) { /* the tail */
        out[i] = x[i] < 0.0f ? 0.0f : x[i];
    }
}
