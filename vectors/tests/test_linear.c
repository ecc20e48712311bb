/* The linear family's reference against exact sums, its own identities, and bad input. */
#include <mpfr.h>

#include "vectors/tests/support_terms.h"

/* Only these can free an output: by overflow, or by lying over padding. */
static bool has_huge_input(const Case *c) {
    bool found = false;
    for (int32_t slot = 0; slot < 3 && c->problem.in[slot].type != ASSAY_ABSENT; slot++) {
        g_autofree double *values = stored_values(&c->problem.in[slot]);
        for (int64_t i = 0; i < assay_tensor_count(&c->problem.in[slot]); i++) {
            found = found || !(fabs(values[i]) < 1e30);
        }
    }
    return found;
}

static bool float_agrees(const Case *c, const OutputTerms *terms, const assay_interval *interval) {
    const float *clamp = ((const assay_linear_params *)c->problem.params)->clamp;
    const int32_t type = c->problem.out.type;
    MPFR_DECL_INIT(sum, 640);
    mpfr_set_d(sum, terms->bias, MPFR_RNDN);
    double magnitude = fabs(terms->bias);
    for (guint k = 0; k < terms->products->len; k++) {
        const Term term = g_array_index(terms->products, Term, k);
        mpfr_add_d(sum, sum, term.x * term.w, MPFR_RNDN); /* 48 bits: the product is exact */
        magnitude += fabs(term.x * term.w);
    }
    const double exact = mpfr_get_d(sum, MPFR_RNDN);
    if (interval->rule == ASSAY_RULE_ANY) {
        return has_huge_input(c);
    }
    const double clamped = isnan(exact) ? exact : fmin(fmax(exact, clamp[0]), clamp[1]);
    const double rounded = assay_round_to(type, clamped);
    if (!isfinite(exact) || !isfinite(rounded)) {
        return same_value(interval->expected, rounded);
    }
    const double n = terms->products->len + 1;
    const double widest = 1.01 * n * (0x1p-24 * magnitude + 0x1p-150);
    const double reach = widest + assay_ulp(type, fabs(clamped) + widest);
    return assay_interval_accepts(interval, rounded) && interval->hi - clamped <= reach &&
           clamped - interval->lo <= reach &&
           fabs(interval->expected - clamped) <=
               assay_ulp(type, clamped) / 2 + n * 0x1p-52 * magnitude;
}

static bool integer_agrees(const Case *c, const OutputTerms *terms,
                           const assay_interval *interval) {
    const assay_problem *p = &c->problem;
    const assay_linear_params *params = p->params;
    int64_t sum = (int64_t)terms->bias;
    for (guint k = 0; k < terms->products->len; k++) {
        const Term term = g_array_index(terms->products, Term, k);
        sum += (int64_t)term.x * (int64_t)term.w;
    }
    double expected = (double)sum;
    if (p->out.type != ASSAY_S32) {
        const float unit =
            p->in[0].quantization.scale * assay_tensor_scale(&p->in[1], terms->channel);
        const double sigma = params->multiplier ? ldexp(params->multiplier, -31 - params->shift)
                                                : unit / p->out.quantization.scale;
        expected = precise_code(c, sum, sigma, params->clamp);
    }
    return interval->expected == expected && interval->lo == expected && interval->hi == expected;
}

static void check_sums(const GPtrArray *cases) {
    for (guint i = 0; i < cases->len; i++) {
        const Case *c = cases->pdata[i];
        g_autoptr(GArray) outputs = terms_of(c);
        g_autofree assay_interval *intervals = intervals_of(c, "strict");
        for (guint j = 0; j < outputs->len; j++) {
            require((assay_type_is_float(c->type) ? float_agrees : integer_agrees)(
                        c, &g_array_index(outputs, OutputTerms, j), &intervals[j]),
                    "%s\nout[%u] is %.9g in [%.9g, %.9g]", case_format(c), j, intervals[j].expected,
                    intervals[j].lo, intervals[j].hi);
        }
    }
}

TEST(every_signature_agrees_with_exact_sums) {
    for_each_smoke_suite("linear", check_sums);
}

static void assert_same_intervals(const Case *a, const Case *b) {
    g_autofree assay_interval *of_a = intervals_of(a, "core");
    g_autofree assay_interval *of_b = intervals_of(b, "core");
    assert_string_equal(shape_text(&a->problem.out).text, shape_text(&b->problem.out).text);
    for (int64_t i = 0; i < assay_tensor_count(&a->problem.out); i++) {
        assert_same(of_a[i].expected, of_b[i].expected);
        assert_same(of_a[i].lo, of_b[i].lo);
        assert_same(of_a[i].hi, of_b[i].hi);
    }
}

/* Gives `target` the elements of `source`, whose axes `order` lists as `target` has them. */
static void permute_into(const assay_tensor *target, const assay_tensor *source,
                         const int32_t *order) {
    assay_tensor view = *source;
    for (int32_t axis = 0; axis < source->rank; axis++) {
        view.shape[axis] = source->shape[order[axis]];
        view.strides[axis] = source->strides[order[axis]];
    }
    g_autofree double *values = stored_values(&view);
    assert_true(assay_tensor_write(target, 0, assay_tensor_count(target), values, NULL));
}

/* Keys that fit an image of 12 x 13 and a window of 2 x 3. */
static char *any_geometry(int32_t turn) {
    uint64_t seed = (uint64_t)turn;
    int32_t r[8];
    for (size_t i = 0; i < G_N_ELEMENTS(r); i++) {
        r[i] = (int32_t)(next_random(&seed) % 3);
    }
    return g_strdup_printf("stride=%d,%d dilation=%d,%d pad=%d,%d,%d,%d seed=%d", r[0] + 1,
                           r[1] + 1, r[2] + 1, r[3] + 1, r[4], r[5], r[6], r[7], turn);
}

TEST(depthwise_equals_grouped_convolution) {
    for (int32_t turn = 0; turn < 24; turn++) {
        g_autofree char *keys = any_geometry(turn);
        const char *type = turn % 2 ? "f32" : "qs8 x.zero=-7 w.zero=3";
        /* 270 channels take more than one run of the oracle. */
        const int32_t inputs = turn < 3 ? 90 : 5;
        const int32_t outputs = inputs * (3 - turn % 3);
        g_autoptr(Case) depthwise =
            loaded_case("depthwise_conv2d %s x=2x12x13x%d w=2x3x%d bias=%d %s", type, inputs,
                        outputs, outputs, keys);
        g_autoptr(Case) grouped =
            loaded_case("conv2d %s x=2x12x13x%d w=%dx2x3x1 bias=%d groups=%d %s", type, inputs,
                        outputs, outputs, inputs, keys);
        permute_into(&grouped->problem.in[1], &depthwise->problem.in[1], (int32_t[]){2, 0, 1});
        assert_same_intervals(depthwise, grouped);
    }
}

TEST(fully_connected_is_matmul_with_transposed_weights) {
    g_autoptr(Case) layer = loaded_case("fully_connected f32 x=3x300 w=270x300");
    g_autoptr(Case) product = loaded_case("matmul f32 x=3x300 y=300x270");
    permute_into(&product->problem.in[1], &layer->problem.in[1], (int32_t[]){1, 0});
    assert_same_intervals(layer, product);
}

/* The inner product of a case's output with a tensor of the same shape. */
static double output_times(const Case *c, const assay_tensor *tensor) {
    g_autofree assay_interval *intervals = intervals_of(c, "core");
    g_autofree double *values = stored_values(tensor);
    assert_string_equal(shape_text(&c->problem.out).text, shape_text(tensor).text);
    double sum = 0;
    for (int64_t i = 0; i < assay_tensor_count(tensor); i++) {
        sum += intervals[i].expected * values[i];
    }
    return sum;
}

TEST(deconvolution_is_the_adjoint_of_convolution) {
    for (int32_t turn = 0; turn < 100; turn++) {
        g_autofree char *keys = any_geometry(turn);
        g_autoptr(Case) forward =
            loaded_case("conv2d f32 x=2x12x13x3 w=4x2x3x3 data=exact %s", keys);
        const assay_linear_params *p = forward->problem.params;
        g_autoptr(Case) back =
            loaded_case("deconv2d f32 x=%s w=3x2x3x4 data=exact adjust=%d,%d %s",
                        shape_text(&forward->problem.out).text,
                        (11 + p->pad[0] + p->pad[1] - p->dilation[0]) % p->stride[0],
                        (12 + p->pad[2] + p->pad[3] - 2 * p->dilation[1]) % p->stride[1], keys);
        permute_into(&back->problem.in[1], &forward->problem.in[1], (int32_t[]){3, 1, 2, 0});
        assert_same(output_times(forward, &back->problem.in[0]),
                    output_times(back, &forward->problem.in[0]));
    }
}

TEST(padding_equals_a_border_of_real_zeros) {
    static const char *const lines[] = {"conv2d f32 w=4x3x3x2", "conv2d qu8 w=4x3x3x2 x.zero=9",
                                        "depthwise_conv2d qs8 w=3x3x4 x.zero=-9"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(Case) padded = loaded_case("%s x=1x4x5x2 pad=1,2,3,0 stride=2,1", lines[i]);
        g_autoptr(Case) bordered = loaded_case("%s x=1x7x8x2 x.values=%d stride=2,1", lines[i],
                                               assay_tensor_zero(&padded->problem.in[0], 0));
        assay_tensor inside = bordered->problem.in[0];
        inside.data = assay_tensor_at(&inside, (int64_t[ASSAY_MAX_RANK]){0, 1, 3, 0});
        inside.shape[1] = 4;
        inside.shape[2] = 5;
        assert_true(assay_tensor_copy(&inside, &padded->problem.in[0], NULL));
        assert_same_intervals(padded, bordered);
    }
}

TEST(the_order_of_axes_in_memory_changes_nothing) {
    static const char *const lines[] = {
        "conv2d f16 x=2x4x5x6 w=4x2x3x3 groups=2 bias=4 pad=1,0,0,1",
        "deconv2d qu8 x=2x4x5x3 w=2x2x3x3 stride=2,2 w.zero=7,200",
        "depthwise_conv2d qs8 x=2x4x5x3 w=2x3x3 w.scale=1,2,3", "fully_connected bf16 x=3x5 w=4x5",
        "matmul f32 x=2x1x3x5 y=3x5x4"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(Case) dense = loaded_case("%s", lines[i]);
        g_autoptr(Case) reversed = loaded_case("%s", lines[i]);
        for (int32_t slot = 0; slot < 2; slot++) {
            assay_tensor *tensor = &reversed->problem.in[slot];
            int64_t stride = assay_type_size(tensor->type);
            for (int32_t axis = 0; axis < tensor->rank; axis++) {
                tensor->strides[axis] = stride;
                stride *= tensor->shape[axis];
            }
            assert_true(assay_tensor_copy(tensor, &dense->problem.in[slot], NULL));
        }
        assert_same_intervals(dense, reversed);
    }
}

static void assert_rule(const char *line, int64_t index, int32_t rule, const char *clause) {
    const assay_interval interval = interval_at(line, "strict", index);
    assert_int_equal(interval.rule, rule);
    assert_string_equal(interval.clause, clause);
}

TEST(only_the_listed_corners_are_free) {
    const char *padded = "conv2d f32 x=1x1x2x1 x.values=1 w=1x1x2x1 w.values=inf,1 pad=0,0,1,0";
    assert_rule(padded, 0, ASSAY_RULE_ANY, "LIN-2");
    assert_rule(padded, 1, ASSAY_RULE_WITHIN, "NUM-4");
    const char *gapped = "deconv2d f32 x=1x1x1x1 x.values=1 w=1x1x2x1 w.values=nan,1 stride=1,2";
    assert_rule(gapped, 0, ASSAY_RULE_NAN, "NUM-4");
    assert_rule(gapped, 1, ASSAY_RULE_ANY, "LIN-14");
    /* 33025 * 255 * 255 is the last such sum below 2^31. */
    assert_rule("matmul qu8 x=1x33025 y=33025x1 data=highest out.type=s32", 0, ASSAY_RULE_WITHIN,
                "LIN-12");
    assert_rule("matmul qu8 x=1x33026 y=33026x1 data=highest out.type=s32", 0, ASSAY_RULE_ANY,
                "NUM-6");
    assert_rule("matmul qu8 x=1x33026 y=33026x1 data=highest", 0, ASSAY_RULE_ANY, "NUM-6");
}

TEST(the_default_output_spans_every_channel) {
    g_autoptr(Case) c =
        loaded_case("fully_connected qu8 x=200x64 w=3x64 w.zero=128,0,255 w.scale=1,2,1");
    g_autofree assay_interval *intervals = intervals_of(c, "core");
    int32_t saturated = 0;
    for (int64_t i = 0; i < 600; i++) {
        saturated += intervals[i].expected == 0 || intervals[i].expected == 255;
    }
    assert_in_range(saturated, 0, 6);
}

TEST(a_transposed_window_counts_the_cells_that_meet_pixels) {
    static const char *const keys[] = {"stride=1,1", "stride=1,2", "stride=1,4 dilation=1,6",
                                       "stride=1,3 dilation=1,3", "stride=1,7"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autoptr(Case) c = loaded_case("deconv2d f32 x=1x1x20x2 w=1x1x5x2 %s", keys[i]);
        g_autoptr(GArray) outputs = terms_of(c);
        guint most = 0;
        for (guint j = 0; j < outputs->len; j++) {
            most = MAX(most, g_array_index(outputs, OutputTerms, j).products->len);
        }
        assert_int_equal(c->traits.terms, most);
    }
}

TEST(bad_problems_are_refused) {
    static const char *const refusals[][2] = {
        {"conv2d f32 x=1x4x4x3 w=2x1x1x2", "x has 3 channels"},
        {"deconv2d f32 x=1x4x4x3 w=2x1x1x1 groups=2", "in each of 2 groups"},
        {"conv2d f32 x=1x4x4x2 w=3x1x1x1 groups=2", "2 groups do not divide"},
        {"conv2d f32 x=1x4x4x1 w=1x3x1x1 dilation=2,1", "its height is 3 at dilation 2"},
        {"conv2d f32 x=1x4x4x1 w=2x1x1x1 bias=3", "there are 2 output channels"},
        {"depthwise_conv2d f32 x=1x4x4x2 w=1x1x3", "not a multiple of the 2"},
        {"deconv2d f32 x=1x2x2x1 w=1x1x1x1 stride=2,2 adjust=1,2", "in width it is 2 at stride 2"},
        {"deconv2d f32 x=1x2x2x1 w=1x4x4x1 pad=3,2,0,0", "remove all of the output's height"},
        {"fully_connected f32 x=2x3 w=3x2", "w of N x K, not 2x3 and 3x2"},
        {"fully_connected f32 x=1x2x3 w=2x3", "has the 2 axes"},
        {"matmul f32 x=2x3 y=2x3", "y of K x N"},
        {"matmul f32 x=3 y=3x1", "y of K x N"},
        {"matmul f32 x=2x1x1 y=3x1x1", "do not broadcast"},
        {"matmul qu8 x=1x2 y=3x2x2 y.scale=1,2", "more than two axes"},
        {"matmul qu8 x=1x1 y=1x1 shift=1", "shift needs a multiplier"},
        {"matmul qu8 x=1x1 y=1x1 multiplier=5", "from 2^30"},
        {"matmul qu8 x=1x1 y=1x1 multiplier=1073741824 out.type=s32", "needs a quantized output"},
        {"matmul qu8 x=1x1 y=1x1 multiplier=1073741824 y.scale=2", "one or the other"},
        {"matmul qu8 x=1x1 y=1x1 clamp=0,inf out.type=s32", "takes no clamp"},
        {"matmul qs8 x=1x1 y=1x1 clamp=-inf,6 out.type=s32", "takes no clamp"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        assert_refused(refusals[i][0], refusals[i][1]);
    }
}

TEST(sizes_beyond_memory_are_errors) {
    float element = 0;
    assay_error error;
    assay_linear_params params =
        *(const assay_linear_params *)assay_operator_named("deconv2d")->defaults;
    params.stride[1] = 1 << 20;
    assay_problem problem = {.op = "deconv2d", .params = &params};
    const int64_t wide[] = {1, 1, INT64_C(1) << 44, 1};
    assert_true(assay_tensor_init(&problem.in[0], ASSAY_F32, 4, wide, &element, NULL));
    assert_true(
        assay_tensor_init(&problem.in[1], ASSAY_F32, 4, (int64_t[]){1, 1, 1, 1}, &element, NULL));
    assert_false(assay_problem_complete(&problem, &error));
    assert_contains(error.message, "width is too large");

    /* One element stands for all the weights, which cannot be packed. */
    assay_problem product = {.op = "matmul"};
    assert_true(assay_tensor_init(&product.in[0], ASSAY_QU8, 2, (int64_t[]){1, 1}, &element, NULL));
    assert_true(assay_tensor_init(&product.in[1], ASSAY_QU8, 2, (int64_t[]){1, INT64_C(1) << 58},
                                  &element, NULL));
    product.in[1].strides[1] = 0;
    assert_true(assay_problem_complete(&product, NULL));
    assert_null(assay_oracle_new(&product, NULL, &error));
    assert_contains(error.message, "out of memory");
}

TEST(a_multiplier_needs_no_output_scale) {
    const char *line = "matmul qu8 x=1x1 x.values=9 y=1x1 y.values=8 multiplier=1610612736 shift=1";
    assert_same(interval_at(line, "strict", 0).expected, 9 * 8 * 0.375);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_signature_agrees_with_exact_sums),
        cmocka_unit_test(depthwise_equals_grouped_convolution),
        cmocka_unit_test(fully_connected_is_matmul_with_transposed_weights),
        cmocka_unit_test(deconvolution_is_the_adjoint_of_convolution),
        cmocka_unit_test(padding_equals_a_border_of_real_zeros),
        cmocka_unit_test(the_order_of_axes_in_memory_changes_nothing),
        cmocka_unit_test(only_the_listed_corners_are_free),
        cmocka_unit_test(the_default_output_spans_every_channel),
        cmocka_unit_test(a_transposed_window_counts_the_cells_that_meet_pixels),
        cmocka_unit_test(bad_problems_are_refused),
        cmocka_unit_test(sizes_beyond_memory_are_errors),
        cmocka_unit_test(a_multiplier_needs_no_output_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
