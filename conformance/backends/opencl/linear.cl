#define LARGEST_TILE 16

/* What the sums of one output channel start from and are quantized with. */
typedef struct {
    Value bias;
    int weight_zero;
    float multiplier;
} Channel;

/* LIN-5's multiplier. Where that is not normal, the exponents are kept out of the arithmetic. */
static float multiplier_for(const Job *job, float weight_scale) {
    const float plain = job->in[0].scale * weight_scale / job->out.scale;
    int3 powers;
    const float3 parts = frexp((float3)(job->in[0].scale, weight_scale, job->out.scale), &powers);
    const float careful = ldexp(parts.x * parts.y / parts.z, powers.x + powers.y - powers.z);
    return isnormal(plain) ? plain : fmin(careful, FLT_MAX);
}

static Channel channel_at(Index o, const Job *job, global const Value *bias,
                          global const float *scales, global const int *zeros) {
    Channel channel = {bias ? bias[offset_of(&job->in[2], &o, 1)] : 0, 0, job->multiplier};
    if (QUANTIZED) {
        channel.weight_zero = zero_at(&job->in[1], zeros, o);
    }
    if (QUANTIZED && scales) {
        channel.multiplier = multiplier_for(job, scale_at(&job->in[1], scales, o));
    }
    return channel;
}

static Value load_weight(const Job *job, const Channel *channel, Input w, Index offset) {
    return element(&job->in[1], w, offset) - channel->weight_zero;
}

/* No code has 4 bytes, so such an output is the accumulator itself (LIN-12). */
static void store_sum(const Job *job, const Channel *channel, Output out, Index offset, Value sum) {
    if (QUANTIZED && job->out.size == 4) {
        ((global Value *)out)[offset] = sum;
    } else {
        store(job, out, offset, rescale(sum, channel->multiplier));
    }
}

/* One output channel of a tile of `width` x `height` pixels, which share each weight that is loaded.
 * The weights are O x KH x KW x `depth`. */
static void convolve(int width, int height, Index depth, const Job *job, const LinearParams *params,
                     Input x, Input w, global const Value *bias, global const float *scales,
                     global const int *zeros, Output out) {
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
                    load_weight(job, &channel, w, pixel(&job->in[1], at[CHANNEL], v, u, c));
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
            store_sum(job, &channel, out, pixel(&job->out, at[BATCH], row, column, at[CHANNEL]),
                      sums[i]);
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

/* The coordinate of the input whose copy of the weights puts `cell` on `target`, or a negative one. */
static Index source_of(const Slide *slide, Index target, Index cell) {
    const Index distance = target - cell_of(slide, 0, cell);
    return distance % slide->stride == 0 ? distance / slide->stride : -1;
}

/* Each output gathers its terms, so no two work-items write one element. */
KERNEL(deconv2d, LinearParams) {
    Index at[MOST_AXES];
    if (!locate(&job, at)) {
        return;
    }
    const Index depth = job.in[1].shape[CHANNEL];
    const Index first_channel = at[CHANNEL] / params.outputs_per_group * depth;
    const Channel channel = channel_at(at[CHANNEL], &job, bias, scales, zeros);
    Value sum = channel.bias;
    for (Index v = 0; v < params.slides[0].window; v++) {
        const Index row = source_of(&params.slides[0], at[ROW], v);
        for (Index u = 0; u < params.slides[1].window; u++) {
            const Index column = source_of(&params.slides[1], at[COLUMN], u);
            for (Index c = 0; c < depth && inside(&job.in[0], row, column); c++) {
                sum +=
                    load_x(&job, x, pixel(&job.in[0], at[BATCH], row, column, first_channel + c)) *
                    load_weight(&job, &channel, y, pixel(&job.in[1], at[CHANNEL], v, u, c));
            }
        }
    }
    store_sum(&job, &channel, out, offset_of(&job.out, at, 4), sum);
}

/* Both inputs have the rank of the output, whose columns are the channels. */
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
    const Channel channel = channel_at(at[across], &job, bias, scales, zeros);
    Value sum = channel.bias;
    for (Index k = 0; k < a->shape[across]; k++) {
        sum += load_x(&job, x, row + k * a->strides[across]) *
               load_weight(&job, &channel, y, column + k * b->strides[down]);
    }
    store_sum(&job, &channel, out, offset_of(&job.out, at, job.rank), sum);
}
