/* Models of honest and faulty kernels against the linear family's intervals and cases. */
#include "assay/words.h"
#include "vectors/data.h"
#include "vectors/tests/support_terms.h"

/* One output of a kernel, before the clamp and the output's type. */
typedef double (*Kernel)(const Case *c, const Term *terms, guint count, const OutputTerms *output);

static double forward(const Case *c, const Term *terms, guint count, const OutputTerms *output) {
    (void)c;
    float sum = (float)output->bias;
    for (guint k = 0; k < count; k++) {
        sum += (float)terms[k].x * (float)terms[k].w;
    }
    return sum;
}

static double backward_fused(const Case *c, const Term *terms, guint count,
                             const OutputTerms *output) {
    (void)c;
    float sum = 0;
    for (guint k = count; k > 0; k--) {
        sum = fmaf((float)terms[k - 1].x, (float)terms[k - 1].w, sum);
    }
    return sum + (float)output->bias;
}

static double lanes_then_tree(const Case *c, const Term *terms, guint count,
                              const OutputTerms *output) {
    (void)c;
    float lanes[16] = {(float)output->bias};
    for (guint k = 0; k < count; k++) {
        lanes[k % 16] += (float)terms[k].x * (float)terms[k].w;
    }
    for (guint width = 8; width > 0; width /= 2) {
        for (guint lane = 0; lane < width; lane++) {
            lanes[lane] += lanes[lane + width];
        }
    }
    return lanes[0];
}

static double in_f16(const Case *c, const Term *terms, guint count, const OutputTerms *output) {
    (void)c;
    double sum = output->bias;
    for (guint k = 0; k < count; k++) {
        sum = assay_round_to(ASSAY_F16, sum + assay_round_to(ASSAY_F16, terms[k].x * terms[k].w));
    }
    return sum;
}

static double cut(double value) {
    int exponent;
    const double fraction = frexp(value, &exponent);
    return ldexp(trunc(fraction * 0x1p17), exponent - 17);
}

static double cut_to_16_bits(const Case *c, const Term *terms, guint count,
                             const OutputTerms *output) {
    (void)c;
    double sum = output->bias;
    for (guint k = 0; k < count; k++) {
        sum += cut(terms[k].x) * cut(terms[k].w);
    }
    return sum;
}

static double to_codes(const Case *c, double sum, int64_t channel) {
    const assay_problem *p = &c->problem;
    const assay_linear_params *params = p->params;
    if (!assay_type_is_quantized(p->out.type)) {
        return sum;
    }
    const float sigma = params->multiplier
                            ? (float)ldexp(params->multiplier, -31 - params->shift)
                            : p->in[0].quantization.scale / p->out.quantization.scale *
                                  assay_tensor_scale(&p->in[1], channel);
    return (float)sum * sigma;
}

static double total(const Term *terms, guint count, const OutputTerms *output) {
    double sum = output->bias;
    for (guint k = 0; k < count; k++) {
        sum += terms[k].x * terms[k].w;
    }
    return sum;
}

static double in_double(const Case *c, const Term *terms, guint count, const OutputTerms *output) {
    return to_codes(c, total(terms, count, output), output->channel);
}

static double drops_a_term(const Case *c, const Term *terms, guint count,
                           const OutputTerms *output) {
    return in_double(c, terms, count ? count - 1 : 0, output);
}

static double truncates(const Case *c, const Term *terms, guint count, const OutputTerms *output) {
    return trunc(in_double(c, terms, count, output));
}

static double one_scale(const Case *c, const Term *terms, guint count, const OutputTerms *output) {
    return to_codes(c, total(terms, count, output), 0);
}

/* Takes every channel's zero point to be that of the first or, for signed weights, 0. */
static double one_zero(const Case *c, const Term *terms, guint count, const OutputTerms *output) {
    const assay_tensor *w = &c->problem.in[1];
    const int32_t assumed = w->type == ASSAY_QS8 ? 0 : assay_tensor_zero(w, 0);
    double sum = total(terms, count, output);
    for (guint k = 0; k < count; k++) {
        sum += terms[k].x * (assay_tensor_zero(w, output->channel) - assumed);
    }
    return to_codes(c, sum, output->channel);
}

/* Adds the products of stored codes two at a time in 16 bits, as x86's pmaddubsw does. */
static double saturates_pairs(const Case *c, const Term *terms, guint count,
                              const OutputTerms *output) {
    const int32_t x_zero = assay_tensor_zero(&c->problem.in[0], 0);
    const int32_t w_zero = assay_tensor_zero(&c->problem.in[1], output->channel);
    double sum = total(terms, count, output);
    for (guint k = 0; k + 1 < count; k += 2) {
        const double pair = (terms[k].x + x_zero) * (terms[k].w + w_zero) +
                            (terms[k + 1].x + x_zero) * (terms[k + 1].w + w_zero);
        sum += fmin(fmax(pair, INT16_MIN), INT16_MAX) - pair;
    }
    return to_codes(c, sum, output->channel);
}

static double all_zeros(const Case *c, const Term *terms, guint count, const OutputTerms *output) {
    (void)c;
    (void)terms;
    (void)count;
    (void)output;
    return 0;
}

static double stored(const Case *c, double value) {
    const assay_tensor *out = &c->problem.out;
    const float *clamp = ((const assay_linear_params *)c->problem.params)->clamp;
    const double step = assay_type_is_quantized(out->type) ? out->quantization.scale : 1;
    const double clamped =
        isnan(value) ? value : fmin(fmax(value, clamp[0] / step), clamp[1] / step);
    return assay_round_to(out->type, clamped + assay_tensor_zero(out, 0));
}

/* A case, ready to judge many kernels. */
typedef struct {
    const Case *c;
    GArray *outputs;
    assay_interval *intervals;
} Trial;

static Trial trial_new(const Case *c, const char *policy) {
    return (Trial){c, terms_of(c), intervals_of(c, policy)};
}

static void trial_clear(Trial *trial) {
    g_array_unref(trial->outputs);
    g_free(trial->intervals);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

static bool passes(const Trial *trial, Kernel kernel) {
    for (guint i = 0; i < trial->outputs->len; i++) {
        const OutputTerms *output = &g_array_index(trial->outputs, OutputTerms, i);
        const double value = kernel(trial->c, (const Term *)(const void *)output->products->data,
                                    output->products->len, output);
        if (!assay_interval_accepts(&trial->intervals[i], stored(trial->c, value))) {
            return false;
        }
    }
    return true;
}

static const Kernel honest[] = {in_double, forward, backward_fused, lanes_then_tree};

static void check_honest(const Trial *trial) {
    const size_t count = assay_type_is_float(trial->c->type) ? G_N_ELEMENTS(honest) : 1;
    for (size_t i = 0; i < count; i++) {
        require(passes(trial, honest[i]), "honest kernel %zu fails %s", i, case_format(trial->c));
    }
}

static const struct {
    const char *name;
    Kernel kernel;
    const char *signatures; /* that must expose it; NULL for all */
} faults[] = {
    {"a dropped term", drops_a_term, NULL},
    {"16 fraction bits", cut_to_16_bits, "f32"},
    {"an undeclared f16 accumulator", in_f16, "f32 f16"},
    {"truncation", truncates, "qu8 qs8 qu8,qs8->qu8"},
    {"one scale", one_scale, "qu8 qs8 qu8,qs8->qu8"},
    {"one zero point", one_zero, "qu8 qs8 qu8,qs8->qu8 qu8,qu8->s32 qs8,qs8->s32 qu8,qs8->s32"},
    {"saturated pairs", saturates_pairs, "qu8,qs8->qu8 qu8,qs8->s32"},
};

static void check_suite(const GPtrArray *cases) {
    const Case *first = cases->pdata[0];
    bool hidden[G_N_ELEMENTS(faults)];
    for (size_t f = 0; f < G_N_ELEMENTS(faults); f++) {
        hidden[f] =
            !faults[f].signatures || assay_has_word(faults[f].signatures, first->traits.signature);
    }
    for (guint i = 0; i < cases->len; i++) {
        g_auto(Trial) trial = trial_new(cases->pdata[i], "core");
        check_honest(&trial);
        for (size_t f = 0; f < G_N_ELEMENTS(faults); f++) {
            hidden[f] = hidden[f] && passes(&trial, faults[f].kernel);
        }
    }
    for (size_t f = 0; f < G_N_ELEMENTS(faults); f++) {
        require(!hidden[f], "%s %s misses %s", first->problem.op, first->traits.signature,
                faults[f].name);
    }
}

TEST(each_smoke_suite_passes_honest_kernels_and_exposes_faults) {
    for_each_smoke_suite("linear", check_suite);
}

TEST(each_kind_of_data_sees_its_fault_at_every_length) {
    static const char *const kinds[] = {"exact", "sparse", "uniform", "offset", "subnormal"};
    for (int32_t terms = 9; terms < 70000; terms = 3 * terms + 2) {
        for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
            g_autoptr(Case) c = loaded_case("fully_connected f32 x=3x%d w=3x%d bias=3 data=%s",
                                            terms, terms, kinds[i]);
            g_auto(Trial) core = trial_new(c, "core");
            g_auto(Trial) strict = trial_new(c, "strict");
            check_honest(&core);
            check_honest(&strict);
            require(i > 1 || !passes(&core, i ? cut_to_16_bits : drops_a_term),
                    "%s data misses its fault at %d terms", kinds[i], terms);
        }
    }
}

TEST(a_declared_f16_accumulator_passes_and_leaves_the_cases_their_sight) {
    static const char *const ops[] = {"conv2d", "depthwise_conv2d", "deconv2d", "fully_connected",
                                      "matmul"};
    for (size_t op = 0; op < G_N_ELEMENTS(ops); op++) {
        g_autoptr(GPtrArray) cases = small_smoke_cases(ops[op], "f16");
        guint blind = 0;
        for (guint i = 0; i < cases->len; i++) {
            g_auto(Trial) trial = trial_new(cases->pdata[i], "core accumulator=f16");
            require(passes(&trial, in_f16), "f16 sums fail %s", case_format(trial.c));
            blind += passes(&trial, all_zeros);
            /* 128 products of at most 16 add up exactly in f16. */
            const bool exact = strcmp(data_kind_names()[trial.c->data], "exact") == 0 &&
                               trial.c->traits.terms < 128;
            require(!exact || !passes(&trial, drops_a_term), "a dropped term passes %s",
                    case_format(trial.c));
        }
        require(5 * blind <= cases->len, "%u of the %u cases of %s accept zeros", blind, cases->len,
                ops[op]);
    }
}

/* Lavin and Gray's F(2x2, 3x3): out = A^T [sum over channels of (G w G^T) * (B^T x B)] A. */
static const float input_transform[4][4] = {
    {1, 0, -1, 0}, {0, 1, 1, 0}, {0, -1, 1, 0}, {0, 1, 0, -1}};
static const float weight_transform[4][4] = {
    {1}, {0.5F, 0.5F, 0.5F}, {0.5F, -0.5F, 0.5F}, {0, 0, 1}};
static const float output_transform[4][4] = {{1, 1, 1, 0}, {0, 1, -1, -1}};

/* tile = m tile m^T */
static void transform(const float m[4][4], float *tile) {
    for (int32_t pass = 0; pass < 2; pass++) {
        float turned[16] = {0};
        for (int32_t i = 0; i < 16; i++) {
            for (int32_t k = 0; k < 4; k++) {
                turned[i] += m[i % 4][k] == 0 ? 0 : m[i % 4][k] * tile[4 * k + i / 4];
            }
        }
        memcpy(tile, turned, sizeof turned);
    }
}

/* A 4 x 4 tile of one image and channel, with zeros beyond the edges. */
static void load_tile(const assay_tensor *tensor, const int64_t *corner, float *tile) {
    for (int64_t i = 0; i < 16; i++) {
        const int64_t at[ASSAY_MAX_RANK] = {corner[0], corner[1] + i / 4, corner[2] + i % 4,
                                            corner[3]};
        const bool inside =
            at[1] >= 0 && at[1] < tensor->shape[1] && at[2] >= 0 && at[2] < tensor->shape[2];
        tile[i] = inside ? *(const float *)assay_tensor_at(tensor, at) : 0;
    }
}

static float winograd(const assay_problem *p, const int64_t *at) {
    float sums[16] = {0};
    for (int64_t c = 0; c < p->in[0].shape[3]; c++) {
        float x[16];
        float w[16];
        load_tile(&p->in[0], (int64_t[]){at[0], at[1] / 2 * 2 - 1, at[2] / 2 * 2 - 1, c}, x);
        load_tile(&p->in[1], (int64_t[]){at[3], 0, 0, c}, w);
        transform(input_transform, x);
        transform(weight_transform, w);
        for (int32_t i = 0; i < 16; i++) {
            sums[i] += x[i] * w[i];
        }
    }
    transform(output_transform, sums);
    const float *bias = p->in[2].data;
    return sums[at[1] % 2 * 4 + at[2] % 2] + (bias ? bias[at[3]] : 0);
}

/* How many outputs are wrong once they are multiplied by `gain`. */
static int64_t winograd_errors(const Case *c, const char *policy, float gain) {
    g_autofree assay_interval *intervals = intervals_of(c, policy);
    int64_t wrong = 0;
    for (int64_t i = 0; i < assay_tensor_count(&c->problem.out); i++) {
        int64_t at[ASSAY_MAX_RANK] = {0};
        assay_tensor_coordinates(&c->problem.out, i, at);
        wrong += !assay_interval_accepts(&intervals[i], gain * winograd(&c->problem, at));
    }
    return wrong;
}

TEST(the_smoke_suite_fails_winograd_unless_it_is_declared) {
    static const assay_linear_params plain = {
        .stride = {1, 1}, .pad = {1, 1, 1, 1}, .dilation = {1, 1}, .groups = 1};
    g_autoptr(GPtrArray) cases = small_smoke_cases("conv2d", "f32");
    int64_t undeclared = 0;
    for (guint i = 0; i < cases->len; i++) {
        const Case *c = cases->pdata[i];
        const assay_linear_params *params = c->problem.params;
        if (c->problem.in[1].shape[1] == 3 && c->problem.in[1].shape[2] == 3 &&
            memcmp(params, &plain, offsetof(assay_linear_params, clamp)) == 0 &&
            isinf(params->clamp[0]) && isinf(params->clamp[1])) {
            assert_int_equal(winograd_errors(c, "core winograd=1", 1), 0);
            undeclared += winograd_errors(c, "core", 1);
        }
    }
    assert_in_range(undeclared, 10, INT32_MAX);
}

TEST(a_declared_winograd_passes_on_all_data_and_is_still_judged) {
    static const char *const kinds[] = {"sparse", "uniform",   "exact",
                                        "offset", "subnormal", "special"};
    for (int32_t channels = 1; channels <= 16; channels *= 4) {
        for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
            g_autoptr(Case) c =
                loaded_case("conv2d f32 x=1x13x12x%d w=3x3x3x%d bias=3 pad=1,1,1,1 data=%s",
                            channels, channels, kinds[i]);
            assert_int_equal(winograd_errors(c, "core winograd=1", 1), 0);
            assert_int_equal(winograd_errors(c, "strict winograd=1", 1), 0);
            assert_true(i > 3 || winograd_errors(c, "core winograd=1", 1.001F) > 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_smoke_suite_passes_honest_kernels_and_exposes_faults),
        cmocka_unit_test(each_kind_of_data_sees_its_fault_at_every_length),
        cmocka_unit_test(a_declared_f16_accumulator_passes_and_leaves_the_cases_their_sight),
        cmocka_unit_test(the_smoke_suite_fails_winograd_unless_it_is_declared),
        cmocka_unit_test(a_declared_winograd_passes_on_all_data_and_is_still_judged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
