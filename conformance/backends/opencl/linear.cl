#define LARGEST_TILE 16

/* What the sums of one output channel start from and are quantized with. */
typedef struct {
    Value bias;
    int weight_zero;
    float multiplier;
} Channel;

static Channel channel_at(Index o, const Job *job, global const Value *bias,
                          global const float *scales, global const int *zeros) {
    Channel channel = {bias ? bias[offset_of(&job->in[2], &o, 1)] : 0, job->in[1].zero,
                       job->multiplier};
    if (zeros) {
        channel.weight_zero = zeros[MARGIN / sizeof *zeros + o];
    }
    if (scales) {
        const float scale = scales[MARGIN / sizeof *scales + o];
        channel.multiplier = fmin(job->in[0].scale * scale / job->out.scale, FLT_MAX);
    }
    return channel;
}

/* One output channel of a tile of `width` x `height` pixels, which share each weight that is loaded.
 * The weights are O x KH x KW x `depth`. */
static void convolve(int width, int height, Index depth, const Job *job, const LinearParams *params,
                     global const X_TYPE *x, global const Y_TYPE *w, global const Value *bias,
                     global const float *scales, global const int *zeros, global OUT_TYPE *out) {
    Index at[MOST_AXES];
    if (!locate(job, at)) {
        return;
    }
    const View *image = &job->in[0];
    const Slide *slides = params->slides;
    const Index top = at[ROW] * height;
    const Index left = at[COLUMN] * width;
    const Index first_channel = at[CHANNEL] / params->outputs_per_group * depth;

    const Channel channel = channel_at(at[CHANNEL], job, bias, scales, zeros);
    Value sums[LARGEST_TILE];
    for (int i = 0; i < width * height; i++) {
        sums[i] = channel.bias;
    }
    for (Index v = 0; v < slides[0].window; v++) {
        for (Index u = 0; u < slides[1].window; u++) {
            for (Index c = 0; c < depth; c++) {
                const Value weight =
                    w[pixel(&job->in[1], at[CHANNEL], v, u, c)] - channel.weight_zero;
                for (int i = 0; i < width * height; i++) {
                    const Index row = cell_of(&slides[0], top + i / width, v);
                    const Index column = cell_of(&slides[1], left + i % width, u);
                    if (inside(image, row, column)) {
                        const Index cell = pixel(image, at[BATCH], row, column, first_channel + c);
                        sums[i] += load_x(job, x, cell) * weight;
                    }
                }
            }
        }
    }
    for (int i = 0; i < width * height; i++) {
        const Index row = top + i / width;
        const Index column = left + i % width;
        if (inside(&job->out, row, column)) {
            out[pixel(&job->out, at[BATCH], row, column, at[CHANNEL])] =
                narrow(job, rescale(sums[i], channel.multiplier));
        }
    }
}

/* A depthwise kernel has a constant depth, and so no loop over input channels. */
#define CONVOLUTIONS(width, height)                                                                \
    KERNEL(conv2d_##width##x##height, LinearParams) {                                              \
        convolve(width, height, job.in[1].shape[CHANNEL], &job, &params, x, y, bias, scales,       \
                 zeros, out);                                                                      \
    }                                                                                              \
    KERNEL(depthwise_conv2d_##width##x##height, LinearParams) {                                    \
        convolve(width, height, 1, &job, &params, x, y, bias, scales, zeros, out);                 \
    }

CONVOLUTIONS(1, 1)
CONVOLUTIONS(4, 1)
CONVOLUTIONS(4, 3)
CONVOLUTIONS(8, 2)

/* Both inputs have the rank of the output. */
KERNEL(matmul, LinearParams) {
    Index at[MOST_AXES];
    if (!locate(&job, at)) {
        return;
    }
    const int down = job.rank - 2;
    const int across = job.rank - 1;
    const View *a = &job.in[0];
    const View *b = &job.in[1];
    const Index row = offset_of(a, at, across);
    const Index column = offset_of(b, at, down) + at[across] * b->strides[across];
    Value sum = 0;
    for (Index k = 0; k < a->shape[across]; k++) {
        sum += load_x(&job, x, row + k * a->strides[across]) *
               load_y(&job, y, column + k * b->strides[down]);
    }
    out[offset_of(&job.out, at, job.rank)] = narrow(&job, rescale(sum, job.multiplier));
}
