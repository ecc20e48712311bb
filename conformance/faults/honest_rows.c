/* The normalization family. */
#include <stdlib.h>

#include "conformance/faults/honest_kernel.h"

typedef assay_normalization_params Params;

typedef struct {
    const double *x;
    int64_t step;
    int64_t count;
    double *scratch; /* room for `count` values */
} Row;

static float element(const Row *row, int64_t i) {
    return (float)row->x[i * row->step];
}

static float exponent(const Style *s, float beta, float x, float top) {
    return held(s,
                s->prescaled ? held(s, beta * x) - held(s, beta * top) : beta * held(s, x - top));
}

/* The sum of a row's exponentials, each over that of the largest element, `top`. */
static float exponential_sum(const Style *s, const Row *row, float beta, float *top) {
    float sum = 0;
    *top = element(row, 0);
    for (int64_t i = 0; i < row->count; i++) {
        const float x = element(row, i);
        if (s->online && x > *top) {
            sum = multiply_add(s, sum, exponential(s, exponent(s, beta, *top, x)), 1);
        } else if (s->online) {
            sum = held(s, sum + exponential(s, exponent(s, beta, x, *top)));
        }
        *top = larger(*top, x);
    }
    for (int64_t i = 0; !s->online && i < row->count; i++) {
        row->scratch[i] = exponential(s, exponent(s, beta, element(row, i), *top));
    }
    return s->online ? sum : honest_sum(s, 0, row->scratch, NULL, row->count);
}

bool honest_softmax(Job *job) {
    const Style *s = job->style;
    const Params *params = job->problem->params;
    const assay_tensor *x = &job->problem->in[0];
    const int32_t axis = params->axis + (params->axis < 0 ? x->rank : 0);
    const float beta = held(s, params->beta * input_scale(job, 0));
    const bool logarithmic = is_op(job, "log_softmax");
    Row row = {NULL, 1, x->shape[axis], calloc((size_t)x->shape[axis], sizeof(double))};
    if (!row.scratch) {
        return false;
    }
    for (int32_t inner = axis + 1; inner < x->rank; inner++) {
        row.step *= x->shape[inner];
    }
    for (int64_t r = 0; r < job->count / row.count; r++) {
        const int64_t first = r / row.step * row.step * row.count + r % row.step;
        row.x = job->in[0] + first;
        float top;
        const float sum = exponential_sum(s, &row, beta, &top);
        const float log_sum = held(s, logf(sum));
        for (int64_t i = 0; i < row.count; i++) {
            const float d = exponent(s, beta, element(&row, i), top);
            job->out[first + i * row.step] =
                honest_result(job, logarithmic ? d - log_sum : divide(s, exponential(s, d), sum));
        }
    }
    free(row.scratch);
    return true;
}

typedef struct {
    float mean;
    float variance;
} Moments;

static Moments welford(const Style *s, const Row *row) {
    float mean = 0;
    float squares = 0;
    for (int64_t i = 0; i < row->count; i++) {
        const float before = held(s, element(row, i) - mean);
        mean = held(s, mean + divide(s, before, (float)(i + 1)));
        squares = multiply_add(s, before, held(s, element(row, i) - mean), squares);
    }
    return (Moments){mean, divide(s, squares, (float)row->count)};
}

static Moments moments_of(const Style *s, const Row *row, bool centered) {
    if (centered && s->online) {
        return welford(s, row);
    }
    memcpy(row->scratch, row->x, (size_t)row->count * sizeof *row->x);
    const float mean = centered ? honest_mean(s, row->scratch, row->count, (float)row->count) : 0;
    for (int64_t i = 0; i < row->count; i++) {
        const float deviation = held(s, element(row, i) - mean);
        row->scratch[i] = held(s, deviation * deviation);
    }
    return (Moments){mean, honest_mean(s, row->scratch, row->count, (float)row->count)};
}

static float normalize(const Style *s, Moments m, float epsilon, float x, float gamma, float bias) {
    const float r = divide(s, 1, held(s, sqrtf(held(s, m.variance + held(s, epsilon)))));
    if (s->reciprocal) {
        const float factor = held(s, r * gamma);
        return multiply_add(s, x, factor, multiply_add(s, -m.mean, factor, bias));
    }
    return multiply_add(s, held(s, held(s, x - m.mean) * r), gamma, bias);
}

/* The input with a role's name, or NULL. */
static const double *input_named(const Job *job, const char *name) {
    const assay_role *roles = assay_operator_named(job->problem->op)->inputs;
    for (int32_t i = 0; roles[i].name; i++) {
        if (strcmp(roles[i].name, name) == 0) {
            return job->in[i];
        }
    }
    return NULL;
}

bool honest_norm(Job *job) {
    const float epsilon = ((const Params *)job->problem->params)->epsilon;
    const int64_t width = job->problem->out.shape[job->problem->out.rank - 1];
    const double *gamma = input_named(job, "gamma");
    const double *bias = input_named(job, "bias");
    const double *mean = input_named(job, "mean");
    const double *variance = input_named(job, "variance");
    const bool given = mean && variance;
    for (int64_t first = 0; first < job->count; first += width) {
        const Row row = {job->in[0] + first, 1, width, job->out + first};
        const Moments own =
            given ? (Moments){0} : moments_of(job->style, &row, is_op(job, "layer_norm"));
        for (int64_t i = 0; i < width; i++) {
            const Moments m = given ? (Moments){(float)mean[i], (float)variance[i]} : own;
            job->out[first + i] = normalize(job->style, m, epsilon, element(&row, i),
                                            gamma ? (float)gamma[i] : 1, bias ? (float)bias[i] : 0);
        }
    }
    return true;
}

/* Copies the cells within `reach` of an element, on the height, width and channel axes. */
static int64_t gather_window(const Job *job, int64_t index, const int64_t *reach, double *cells) {
    const int64_t *shape = job->problem->out.shape;
    int64_t at[ASSAY_MAX_RANK] = {0};
    int64_t from[4];
    int64_t to[4];
    assay_tensor_coordinates(&job->problem->out, index, at);
    for (int32_t axis = 1; axis < 4; axis++) {
        from[axis] = at[axis] > reach[axis] ? at[axis] - reach[axis] : 0;
        to[axis] = at[axis] + reach[axis] < shape[axis] ? at[axis] + reach[axis] + 1 : shape[axis];
    }
    int64_t count = 0;
    for (int64_t h = from[1]; h < to[1]; h++) {
        for (int64_t w = from[2]; w < to[2]; w++) {
            for (int64_t c = from[3]; c < to[3]; c++) {
                cells[count++] = job->in[0][((at[0] * shape[1] + h) * shape[2] + w) * shape[3] + c];
            }
        }
    }
    return count;
}

bool honest_lrn(Job *job) {
    const Style *s = job->style;
    const Params *p = job->problem->params;
    const bool across = p->region == ASSAY_LRN_CROSS_MAP;
    const bool square = p->region == ASSAY_LRN_IN_MAP_2D;
    const int64_t half = p->size / 2;
    const int64_t reach[4] = {0, square ? half : 0, across ? 0 : half, across ? half : 0};
    const float size = (float)p->size;
    const float factor = p->scaled ? p->alpha / (square ? size * size : size) : p->alpha;
    double *cells = calloc((size_t)job->count, sizeof *cells);
    if (!cells) {
        return false;
    }
    for (int64_t i = 0; i < job->count; i++) {
        const float squares = honest_sum(s, 0, cells, cells, gather_window(job, i, reach, cells));
        const float base = multiply_add(s, factor, squares, held(s, p->kappa));
        const float x = (float)job->in[0][i];
        job->out[i] = s->other_forms ? x * expf(-p->beta * logf(base))
                                     : divide(s, x, held(s, powf(base, p->beta)));
    }
    free(cells);
    return true;
}
