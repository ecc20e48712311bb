/* Pooling against exact results, and against models of honest and faulty kernels. */
#include <mpfr.h>

#include "vectors/tests/support_terms.h"

#define MOST_CELLS 1024

typedef struct {
    double cells[MOST_CELLS]; /* the real ones, less the zero point */
    int32_t real;
    int32_t divisor;
    int32_t all; /* with padding and overhang */
} Window;

static void find_window(const Case *c, const double *x, int64_t index, Window *window) {
    const assay_pooling_params *p = c->problem.params;
    const int64_t *shape = c->problem.in[0].shape;
    const int64_t height = p->global ? shape[1] : p->window[0];
    const int64_t width = p->global ? shape[2] : p->window[1];
    int64_t at[ASSAY_MAX_RANK] = {0};
    assay_tensor_coordinates(&c->problem.out, index, at);
    window->real = window->divisor = 0;
    window->all = (int32_t)(height * width);
    assert_in_range(window->all, 1, MOST_CELLS);
    for (int64_t cell = 0; cell < window->all; cell++) {
        const int64_t row = at[1] * p->stride[0] - p->pad[0] + cell / width * p->dilation[0];
        const int64_t column = at[2] * p->stride[1] - p->pad[2] + cell % width * p->dilation[1];
        const bool real = row >= 0 && row < shape[1] && column >= 0 && column < shape[2];
        if (real) {
            window->cells[window->real++] =
                x[((at[0] * shape[1] + row) * shape[2] + column) * shape[3] + at[3]] -
                assay_tensor_zero(&c->problem.in[0], 0);
        }
        window->divisor +=
            p->exclude_pad ? real : row < shape[1] + p->pad[1] && column < shape[2] + p->pad[3];
    }
}

static bool is_op(const Case *c, const char *op) {
    return strcmp(c->problem.op, op) == 0;
}

static double maximum(const Window *window) {
    double largest = -INFINITY;
    for (int32_t i = 0; i < window->real; i++) {
        largest =
            isnan(window->cells[i]) || window->cells[i] > largest ? window->cells[i] : largest;
    }
    return largest;
}

/* The result in the input's units, for a divisor. */
static double exact_result(const Case *c, const Window *window, int32_t divisor) {
    if (is_op(c, "max_pool")) {
        return maximum(window);
    }
    const bool l2 = is_op(c, "l2_pool");
    MPFR_DECL_INIT(sum, 640);
    mpfr_set_zero(sum, 1);
    for (int32_t i = 0; i < window->real; i++) {
        mpfr_add_d(sum, sum, window->cells[i] * (l2 ? window->cells[i] : 1), MPFR_RNDN);
    }
    mpfr_div_si(sum, sum, divisor, MPFR_RNDN);
    if (l2) {
        mpfr_sqrt(sum, sum, MPFR_RNDN);
    }
    return mpfr_get_d(sum, MPFR_RNDN);
}

/* A kernel in `type` that multiplies by a reciprocal: the sum, or else each cell. */
static double rounded_result(const Case *c, const Window *window, int32_t type, bool scale_first) {
    if (is_op(c, "max_pool")) {
        return maximum(window);
    }
    const bool l2 = is_op(c, "l2_pool");
    const double reciprocal = assay_round_to(type, 1.0 / window->divisor);
    double sum = 0;
    for (int32_t i = 0; i < window->real; i++) {
        const double cell = window->cells[scale_first ? window->real - 1 - i : i];
        const double term = assay_round_to(type, l2 ? cell * cell : cell);
        sum =
            assay_round_to(type, sum + assay_round_to(type, term * (scale_first ? reciprocal : 1)));
    }
    sum = assay_round_to(type, sum * (scale_first ? 1 : reciprocal));
    return l2 ? assay_round_to(type, sqrt(sum)) : sum;
}

static double stored(const Case *c, double result) {
    const assay_tensor *out = &c->problem.out;
    const float *clamp = ((const assay_pooling_params *)c->problem.params)->clamp;
    const double real = result * c->problem.in[0].quantization.scale;
    const double clamped = isnan(real) ? real : fmin(fmax(real, clamp[0]), clamp[1]);
    const double step = assay_type_is_quantized(out->type) ? out->quantization.scale : 1;
    return assay_round_to(out->type, clamped / step + assay_tensor_zero(out, 0));
}

static bool is_empty(const Case *c, const Window *window) {
    return (is_op(c, "max_pool") ? window->real : window->divisor) == 0;
}

static bool agrees(const Case *c, const Window *window, const assay_interval *strict) {
    const assay_problem *p = &c->problem;
    double largest = 0;
    for (int32_t i = 0; i < window->real; i++) {
        largest = fmax(largest, fabs(window->cells[i]));
    }
    if (is_empty(c, window) || strict->rule == ASSAY_RULE_ANY) {
        return strict->rule == ASSAY_RULE_ANY &&
               (is_empty(c, window) || largest > (is_op(c, "l2_pool") ? 1e17 : 1e35));
    }
    if (assay_type_is_quantized(c->type)) {
        const float divisor = is_op(c, "max_pool") ? 1 : (float)window->divisor;
        const double code =
            precise_code(c, (int64_t)exact_result(c, window, 1),
                         p->in[0].quantization.scale / (p->out.quantization.scale * divisor),
                         ((const assay_pooling_params *)p->params)->clamp);
        return strict->lo == code && strict->hi == code;
    }
    const double exact = stored(c, exact_result(c, window, window->divisor));
    if (!isfinite(exact) || is_op(c, "max_pool")) {
        return same_value(strict->lo, exact) && same_value(strict->hi, exact);
    }
    const double underflow = is_op(c, "l2_pool") ? 0x1p-68 : 0x1p-138;
    const double widest =
        2.1 * (window->real + 12) * 0x1p-24 * largest + underflow + 2 * assay_ulp(c->type, exact);
    return assay_interval_accepts(strict, exact) && strict->hi - strict->lo <= widest &&
           fabs(strict->expected - exact) <= assay_ulp(c->type, exact) + 0x1p-44 * largest;
}

static bool accepts_honest(const Case *c, const Window *window, const assay_interval *interval,
                           int32_t type) {
    return assay_interval_accepts(interval, stored(c, rounded_result(c, window, type, false))) &&
           (assay_type_is_quantized(c->type) ||
            assay_interval_accepts(interval, stored(c, rounded_result(c, window, type, true))));
}

enum {
    DROPS_A_CELL,
    MISREADS_PADDING,
    TRUNCATES,
    FAULT_COUNT
};

static void try_faults(const Case *c, Window *window, const assay_interval *core, bool *seen) {
    if (window->real < 2) {
        return;
    }
    const bool is_max = is_op(c, "max_pool");
    const double exact = exact_result(c, window, window->divisor);
    double results[FAULT_COUNT] = {
        [MISREADS_PADDING] = !is_max                      ? exact_result(c, window, window->real)
                             : window->real < window->all ? fmax(exact, 0)
                                                          : exact,
        [TRUNCATES] = assay_type_is_float(c->type)
                          ? exact * (1 - 4 * assay_format_of(c->type)->unit - 0x1p-17)
                      : is_max ? exact - 1
                               : trunc(exact),
    };
    window->real--;
    results[DROPS_A_CELL] = exact_result(c, window, window->divisor);
    for (int32_t fault = 0; fault < FAULT_COUNT; fault++) {
        seen[fault] = seen[fault] || !assay_interval_accepts(core, stored(c, results[fault]));
    }
}

static void check_case(const Case *c, bool *seen) {
    g_autofree double *x = stored_values(&c->problem.in[0]);
    g_autofree assay_interval *core = intervals_of(c, "core");
    g_autofree assay_interval *strict = intervals_of(c, "strict");
    g_autofree assay_interval *narrow = intervals_of(c, "core accumulator=f16");
    for (int64_t i = 0; i < assay_tensor_count(&c->problem.out); i++) {
        Window window;
        find_window(c, x, i, &window);
        require(agrees(c, &window, &strict[i]), "%s\nout[%" PRId64 "] is %.9g in [%.9g, %.9g]",
                case_format(c), i, strict[i].expected, strict[i].lo, strict[i].hi);
        require(accepts_honest(c, &window, assay_type_is_float(c->type) ? &strict[i] : &core[i],
                               ASSAY_F32) &&
                    (c->type != ASSAY_F16 || accepts_honest(c, &window, &narrow[i], ASSAY_F16)),
                "%s\nout[%" PRId64 "] fails an honest kernel", case_format(c), i);
        if (!(seen[DROPS_A_CELL] && seen[MISREADS_PADDING] && seen[TRUNCATES])) {
            try_faults(c, &window, &core[i], seen);
        }
    }
}

static void check_suite(const GPtrArray *cases) {
    bool seen[FAULT_COUNT] = {false};
    for (guint i = 0; i < cases->len; i++) {
        check_case(cases->pdata[i], seen);
    }
    const Case *first = cases->pdata[0];
    for (int32_t fault = 0; fault < FAULT_COUNT; fault++) {
        require(seen[fault], "%s %s misses fault %d", first->problem.op, first->traits.signature,
                fault);
    }
}

TEST(each_smoke_suite_agrees_with_exact_results_and_exposes_faults) {
    for_each_smoke_suite("pooling", check_suite);
}

TEST(empty_and_overhanging_windows_follow_their_clauses) {
    static const char *const ops[] = {"max_pool f32", "max_pool qs8", "avg_pool f32",
                                      "avg_pool qu8", "l2_pool f32"};
    static const char *const keys[] = {
        "window=1,2 pad=0,0,3,2", "window=1,2 pad=0,0,3,2 exclude_pad=1",
        "window=2,3 stride=2,4 pad=0,0,0,1 ceil=1", "window=1,1 stride=3,5 ceil=1"};
    for (size_t i = 0; i < G_N_ELEMENTS(ops) * G_N_ELEMENTS(keys); i++) {
        g_autoptr(Case) c = loaded_case("%s x=1x5x4x2 %s", ops[i / G_N_ELEMENTS(keys)],
                                        keys[i % G_N_ELEMENTS(keys)]);
        bool seen[FAULT_COUNT] = {false};
        check_case(c, seen);
    }
}

TEST(a_sum_of_codes_beyond_32_bits_is_free) {
    assert_int_equal(
        interval_at("avg_pool qu8 x=1x2902x2902x1 x.values=255 global=1", "core", 0).rule,
        ASSAY_RULE_ANY);
}

TEST(bad_windows_are_refused) {
    assert_refused("max_pool f32 x=1x4x4x1 global=1 pad=0,0,0,1", "takes no pad or dilation");
    assert_refused("l2_pool f32 x=1x4x4x1 global=1 dilation=1,2", "takes no pad or dilation");
    assert_refused("avg_pool f32 x=1x4x4x1 window=2,6 pad=0,0,1,0", "its width is 6");
    assert_refused("l2_pool qu8 x=1x4x4x1", "has no signature qu8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_smoke_suite_agrees_with_exact_results_and_exposes_faults),
        cmocka_unit_test(empty_and_overhanging_windows_follow_their_clauses),
        cmocka_unit_test(a_sum_of_codes_beyond_32_bits_is_free),
        cmocka_unit_test(bad_windows_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
