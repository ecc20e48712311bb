#include "vectors/tests/support_terms.h"

#include <mpfr.h>

#include "vectors/suite.h"

#define MOST_TERMS 100000

typedef struct {
    const assay_problem *problem;
    double *x;
    double *w;
    GArray *outputs;
} Walk;

double *stored_values(const assay_tensor *tensor) {
    double *values = g_new(double, assay_tensor_count(tensor));
    assert_true(assay_tensor_read(tensor, 0, assay_tensor_count(tensor), values, NULL));
    return values;
}

static void add_term(const Walk *walk, int64_t out, int64_t x, int64_t w) {
    const OutputTerms *output = &g_array_index(walk->outputs, OutputTerms, out);
    const Term term = {walk->x[x] - assay_tensor_zero(&walk->problem->in[0], 0),
                       walk->w[w] - assay_tensor_zero(&walk->problem->in[1], output->channel)};
    g_array_append_val(output->products, term);
}

/* The products between one pixel of x and one of the output, through one of the window's cells. */
static void join_pixels(const Walk *walk, int64_t out, int64_t x, int64_t cell, int64_t cells) {
    const assay_problem *p = walk->problem;
    const int64_t inputs = p->in[0].shape[3];
    const int64_t outputs = p->out.shape[3];
    const bool depthwise = p->in[1].rank == 3;
    const int64_t groups = depthwise ? inputs : ((const assay_linear_params *)p->params)->groups;
    const int64_t depth = inputs / groups;
    for (int64_t o = 0; o < outputs; o++) {
        for (int64_t c = 0; c < depth; c++) {
            add_term(walk, out * outputs + o, x * inputs + o * groups / outputs * depth + c,
                     depthwise ? cell * outputs + o : (o * cells + cell) * depth + c);
        }
    }
}

/* A window steps over the `fine` image once for each pixel of the `coarse` one. A convolution
 * gathers along those links, and its transpose scatters. */
static void walk_windows(const Walk *walk, bool transposed) {
    const assay_problem *p = walk->problem;
    const assay_linear_params *params = p->params;
    const int64_t *coarse = transposed ? p->in[0].shape : p->out.shape;
    const int64_t *fine = transposed ? p->out.shape : p->in[0].shape;
    const int64_t *window = p->in[1].shape + p->in[1].rank - 3;
    for (int64_t pixel = 0; pixel < coarse[0] * coarse[1] * coarse[2]; pixel++) {
        for (int64_t cell = 0; cell < window[0] * window[1]; cell++) {
            const int64_t row = pixel / coarse[2] % coarse[1] * params->stride[0] - params->pad[0] +
                                cell / window[1] * params->dilation[0];
            const int64_t column = pixel % coarse[2] * params->stride[1] - params->pad[2] +
                                   cell % window[1] * params->dilation[1];
            const int64_t met =
                (pixel / (coarse[1] * coarse[2]) * fine[1] + row) * fine[2] + column;
            if (row >= 0 && row < fine[1] && column >= 0 && column < fine[2]) {
                join_pixels(walk, transposed ? met : pixel, transposed ? pixel : met, cell,
                            window[0] * window[1]);
            }
        }
    }
}

/* Which of an input's matrices goes with one of the output's. */
static int64_t matrix_of(const assay_tensor *input, const assay_tensor *out, int64_t matrix) {
    int64_t own = 0;
    int64_t step = 1;
    for (int32_t back = 3; back <= input->rank; back++) {
        const int64_t extent = input->shape[input->rank - back];
        own += extent == 1 ? 0 : matrix % extent * step;
        step *= extent;
        matrix /= out->shape[out->rank - back];
    }
    return own;
}

static void walk_matrices(const Walk *walk, bool transposed) {
    const assay_problem *p = walk->problem;
    const int64_t rows = p->out.shape[p->out.rank - 2];
    const int64_t columns = p->out.shape[p->out.rank - 1];
    const int64_t depth = p->in[0].shape[p->in[0].rank - 1];
    for (int64_t out = 0; out < walk->outputs->len; out++) {
        const int64_t x = matrix_of(&p->in[0], &p->out, out / (rows * columns));
        const int64_t y = matrix_of(&p->in[1], &p->out, out / (rows * columns));
        for (int64_t k = 0; k < depth; k++) {
            add_term(walk, out, (x * rows + out / columns % rows) * depth + k,
                     transposed ? out % columns * depth + k
                                : (y * depth + k) * columns + out % columns);
        }
    }
}

static void clear_output(gpointer output) {
    g_array_unref(((OutputTerms *)output)->products);
}

GArray *terms_of(const Case *c) {
    const assay_problem *p = &c->problem;
    g_autofree double *x = stored_values(&p->in[0]);
    g_autofree double *w = stored_values(&p->in[1]);
    g_autofree double *bias = p->in[2].type == ASSAY_ABSENT ? NULL : stored_values(&p->in[2]);
    const Walk walk = {p, x, w, g_array_new(FALSE, FALSE, sizeof(OutputTerms))};
    g_array_set_clear_func(walk.outputs, clear_output);
    for (int64_t i = 0; i < assay_tensor_count(&p->out); i++) {
        const int64_t channel = i % p->out.shape[p->out.rank - 1];
        const OutputTerms output = {g_array_new(FALSE, FALSE, sizeof(Term)),
                                    bias ? bias[channel] : 0, channel};
        g_array_append_val(walk.outputs, output);
    }
    if (strstr(p->op, "conv2d")) {
        walk_windows(&walk, strcmp(p->op, "deconv2d") == 0);
    } else {
        walk_matrices(&walk, strcmp(p->op, "fully_connected") == 0);
    }
    return walk.outputs;
}

static void free_case(gpointer c) {
    case_free(c);
}

GPtrArray *small_smoke_cases(const char *op, const char *signature) {
    g_autoptr(GPtrArray) entries = entries_new();
    suite_generate(entries, SUITE_SMOKE, 0, assay_operator_named(op), signature);
    GPtrArray *cases = g_ptr_array_new_with_free_func(free_case);
    for (guint i = 0; i < entries->len; i++) {
        g_autoptr(Case) c = loaded_case("%s", ((const Entry *)entries->pdata[i])->line);
        if (assay_tensor_count(&c->problem.out) * c->traits.terms <= MOST_TERMS ||
            (c->problem.needs & ASSAY_CAN_PER_CHANNEL)) {
            g_ptr_array_add(cases, g_steal_pointer(&c));
        }
    }
    require(2 * cases->len > entries->len, "most cases of %s %s are large", op, signature);
    return cases;
}

void for_each_smoke_suite(const char *family, void (*check)(const GPtrArray *cases)) {
    int32_t suites = 0;
    for (int32_t i = 0; assay_operator_at(i); i++) {
        const assay_operator *op = assay_operator_at(i);
        g_auto(GStrv) signatures = g_strsplit(op->signatures, " ", -1);
        for (char **each = signatures; *each && strcmp(op->family->name, family) == 0; each++) {
            g_autoptr(GPtrArray) cases = small_smoke_cases(op->name, *each);
            check(cases);
            suites++;
        }
    }
    require(suites > 0, "no family is named %s", family);
}

double precise_code(const Case *c, int64_t a, double sigma, const float *clamp) {
    const assay_quantization *q = &c->problem.out.quantization;
    const assay_format *format = assay_format_of(c->problem.out.type);
    MPFR_DECL_INIT(steps, 128);
    mpfr_set_d(steps, (double)a, MPFR_RNDN);
    mpfr_mul_d(steps, steps, sigma, MPFR_RNDN);
    mpfr_round(steps, steps);
    const double clamped = fmin(fmax(mpfr_get_d(steps, MPFR_RNDN), roundf(clamp[0] / q->scale)),
                                roundf(clamp[1] / q->scale));
    return fmin(fmax(clamped + q->zero, format->lowest), format->highest);
}
