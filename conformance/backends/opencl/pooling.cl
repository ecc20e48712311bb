/* Each kernel passes a constant Statistic, so the compiler removes the tests of it. */
typedef enum {
    LARGEST,
    MEAN,
    ROOT_MEAN_SQUARE
} Statistic;

static Value empty_tally(Statistic statistic) {
#if QUANTIZED
    return statistic == LARGEST ? INT_MIN : 0;
#else
    return statistic == LARGEST ? -INFINITY : 0.0f;
#endif
}

static Value merge(Statistic statistic, Value a, Value b) {
    return statistic == LARGEST ? (Value)greater(a, b) : a + b;
}

static Value tally_of(Statistic statistic, Value cell) {
    return statistic == ROOT_MEAN_SQUARE ? cell * cell : cell;
}

/* The cells of a window from `first` up to, but not including, `end`. */
typedef struct {
    Index first;
    Index end;
} Cells;

static Index cells_before(const Slide *slide, Index window, Index coordinate) {
    const Index distance = max(coordinate - cell_of(slide, window, 0), (Index)0);
    return min((distance + slide->dilation - 1) / slide->dilation, slide->window);
}

static Cells real_cells(const Slide *slide, Index window, Index extent) {
    const Cells cells = {cells_before(slide, window, 0), cells_before(slide, window, extent)};
    return cells;
}

/* POOL-7, on one axis. */
static Index counted_cells(const PoolingParams *params, int axis, Index window, Index extent) {
    const Slide *slide = &params->slides[axis];
    const Cells real = real_cells(slide, window, extent);
    return params->exclude_pad ? real.end - real.first
                               : cells_before(slide, window, extent + slide->pad[1]);
}

static float mean(const Job *job, Value sum, float divisor) {
#if QUANTIZED
    /* POOL-8's multiplier, in another order if its denominator overflows. */
    const float denominator = job->out.scale * divisor;
    const float multiplier =
        isinf(denominator) ? job->multiplier / divisor : job->in[0].scale / denominator;
    return sum * fmin(multiplier, FLT_MAX);
#else
    return sum / divisor;
#endif
}

static void store_tally(Statistic statistic, const Job *job, const PoolingParams *params,
                        Output out, const Index *at, Value tally) {
    const Index divisor = counted_cells(params, 0, at[ROW], job->in[0].shape[ROW]) *
                          counted_cells(params, 1, at[COLUMN], job->in[0].shape[COLUMN]);
    const float result = statistic == LARGEST ? rescale(tally, job->multiplier)
                                              : mean(job, tally, max(divisor, (Index)1));
    store(job, out, offset_of(&job->out, at, 4),
          statistic == ROOT_MEAN_SQUARE ? sqrt(result) : result);
}

/* Any window, with one output for each work-item. */
static void pool(Statistic statistic, const Job *job, const PoolingParams *params, Input x,
                 Output out) {
    Index at[MOST_AXES];
    if (!locate(job, at)) {
        return;
    }
    const View *image = &job->in[0];
    const Cells rows = real_cells(&params->slides[0], at[ROW], image->shape[ROW]);
    const Cells columns = real_cells(&params->slides[1], at[COLUMN], image->shape[COLUMN]);
    Value tally = empty_tally(statistic);
    for (Index v = rows.first; v < rows.end; v++) {
        const Index row = cell_of(&params->slides[0], at[ROW], v);
        for (Index u = columns.first; u < columns.end; u++) {
            const Index column = cell_of(&params->slides[1], at[COLUMN], u);
            const Value cell = load_x(job, x, pixel(image, at[BATCH], row, column, at[CHANNEL]));
            tally = merge(statistic, tally, tally_of(statistic, cell));
        }
    }
    store_tally(statistic, job, params, out, at, tally);
}

/* A 3x3 window at a horizontal stride of at most 3. Each column of three cells is tallied once, and
 * shared between the windows that overlap on it. */
static void pool_3x3(Statistic statistic, int stride, const Job *job, const PoolingParams *params,
                     Input x, Output out) {
    Index at[MOST_AXES];
    if (!locate(job, at)) {
        return;
    }
    at[COLUMN] *= POOLING_RUN;
    const View *image = &job->in[0];
    const Index top = cell_of(&params->slides[0], at[ROW], 0);
    const Index left = cell_of(&params->slides[1], at[COLUMN], 0);
    Value columns[3 * POOLING_RUN];
    for (int u = 0; u < (POOLING_RUN - 1) * stride + 3; u++) {
        columns[u] = empty_tally(statistic);
        for (int v = 0; v < 3; v++) {
            if (inside(image, top + v, left + u)) {
                const Index offset = pixel(image, at[BATCH], top + v, left + u, at[CHANNEL]);
                const Value cell = load_x(job, x, offset);
                columns[u] = merge(statistic, columns[u], tally_of(statistic, cell));
            }
        }
    }
    for (int j = 0; j < POOLING_RUN && at[COLUMN] < job->out.shape[COLUMN]; j++, at[COLUMN]++) {
        const Value *three = &columns[j * stride];
        const Value tally = merge(statistic, merge(statistic, three[0], three[1]), three[2]);
        store_tally(statistic, job, params, out, at, tally);
    }
}

#define POOLING_3X3(name, statistic, stride)                                                       \
    KERNEL(name##_3x3_stride##stride, PoolingParams) {                                             \
        pool_3x3(statistic, stride, &job, &params, x, out);                                        \
    }

#define POOLING(name, statistic)                                                                   \
    KERNEL(name##_any, PoolingParams) {                                                            \
        pool(statistic, &job, &params, x, out);                                                    \
    }                                                                                              \
    POOLING_3X3(name, statistic, 1)                                                                \
    POOLING_3X3(name, statistic, 2)                                                                \
    POOLING_3X3(name, statistic, 3)

POOLING(max_pool, LARGEST)
POOLING(avg_pool, MEAN)
#if !QUANTIZED
POOLING(l2_pool, ROOT_MEAN_SQUARE)
#endif
