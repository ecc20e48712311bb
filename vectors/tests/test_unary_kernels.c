/* Models of honest and faulty kernels, judged on the smoke cases of activations and conversions. */
#include "vectors/suite.h"
#include "vectors/tests/support.h"

/* What a model sees of one element. */
typedef struct {
    float x;       /* its real value */
    double stored; /* its value or code as stored */
    float alpha;
    float beta;
    assay_quantization in;
    assay_quantization out;
} Element;

typedef enum {
    FAILS,
    PASSES_CORE, /* and fails `strict` */
    PASSES_BOTH
} Outcome;

static float logistic(float x) {
    const float e = expf(-fabsf(x));
    return (x > 0 ? 1 : e) / (1 + e);
}

static float clamp(float x, float lo, float hi) {
    return x < lo ? lo : x > hi ? hi : x;
}

static float keep_bits(float x, int bits) {
    int exponent;
    const float fraction = frexpf(x, &exponent);
    return isfinite(x) ? ldexpf(truncf(ldexpf(fraction, bits)), exponent - bits) : x;
}

static float approximate_gelu(float x) {
    return x / 2 * (1 + tanhf(0.79788456F * (x + 0.044715F * x * x * x)));
}

static double code_of(const Element *e, float steps) {
    return (isnan(steps) ? 0.0 : steps) + e->out.zero;
}

static double centered(const Element *e) {
    return e->stored - e->in.zero;
}

static float ratio(const Element *e) {
    return e->in.scale / e->out.scale;
}

static float leaky_steps(const Element *e) {
    return (float)centered(e) * (ratio(e) * (centered(e) > 0 ? 1 : e->alpha));
}

#define FLOATS "f32 f16 bf16"
#define BYTES "qu8 qs8"
#define X (e->x)

/* A model's result is rounded or saturated to the output's type. `strict` declares `fp32`. */
#define EACH_MODEL(MODEL)                                                                          \
    MODEL(relu6, plain, FLOATS, PASSES_BOTH, clamp(X, 0, 6))                                       \
    MODEL(relu6, unbounded, FLOATS, FAILS, clamp(X, 0, INFINITY))                                  \
    MODEL(leaky_relu, select, FLOATS, PASSES_BOTH, X > 0 ? X : e->alpha * X)                       \
    MODEL(leaky_relu, maximum, "f32", FAILS, fmaxf(X, e->alpha *X))                                \
    MODEL(leaky_relu, codes, BYTES, PASSES_BOTH, code_of(e, rintf(leaky_steps(e))))                \
    MODEL(leaky_relu, ties_away, BYTES, PASSES_CORE, code_of(e, roundf(leaky_steps(e))))           \
    MODEL(leaky_relu, truncating, BYTES, FAILS, code_of(e, truncf(leaky_steps(e))))                \
    MODEL(elu, careful, FLOATS, PASSES_BOTH, X > 0 ? X : e->alpha * expm1f(X))                     \
    MODEL(elu, plain, "f32 bf16", PASSES_CORE, X > 0 ? X : e->alpha * (expf(X) - 1))               \
    MODEL(soft_relu, careful, FLOATS, PASSES_BOTH, fmaxf(X, 0) + log1pf(expf(-fabsf(X))))          \
    MODEL(soft_relu, guarded, "f32 bf16", PASSES_CORE, X > 20 ? X : logf(1 + expf(X)))             \
    MODEL(soft_relu, overflowing, FLOATS, FAILS, log1pf(expf(X)))                                  \
    MODEL(logistic, careful, FLOATS, PASSES_BOTH, logistic(X))                                     \
    MODEL(logistic, by_tanh, "f32 bf16", PASSES_CORE, 0.5F + 0.5F * tanhf(X / 2))                  \
    MODEL(logistic, overflowing, FLOATS, FAILS, expf(X) / (1 + expf(X)))                           \
    MODEL(logistic, table, BYTES " qs16", PASSES_BOTH,                                             \
          code_of(e, rintf(logistic(X) / e->out.scale)))                                           \
    MODEL(logistic, truncating, BYTES " qs16", FAILS,                                              \
          code_of(e, truncf(logistic(X) / e->out.scale)))                                          \
    MODEL(tanh, plain, FLOATS, PASSES_BOTH, e->alpha *tanhf(e->beta *X))                           \
    MODEL(tanh, by_logistic, "f32 bf16", PASSES_CORE,                                              \
          e->alpha *(2 * logistic(2 * e->beta * X) - 1))                                           \
    MODEL(hard_sigmoid, plain, FLOATS, PASSES_BOTH, clamp(X + 3, 0, 6) * (1.0F / 6))               \
    MODEL(hard_sigmoid, fused, "f32", PASSES_CORE, clamp(fmaf(X, 1.0F / 6, 0.5F), 0, 1))           \
    MODEL(hard_sigmoid, other_slope, FLOATS, FAILS, clamp(0.2F * X + 0.5F, 0, 1))                  \
    MODEL(hard_swish, plain, FLOATS, PASSES_BOTH, X *clamp(X + 3, 0, 6) / 6)                       \
    MODEL(hard_swish, sixth_first, FLOATS, PASSES_BOTH, X *(1.0F / 6) * clamp(X + 3, 0, 6))        \
    MODEL(hard_swish, fused, "f32", PASSES_CORE, X *clamp(fmaf(X, 1.0F / 6, 0.5F), 0, 1))          \
    MODEL(hard_swish, table, BYTES, PASSES_BOTH,                                                   \
          code_of(e, rintf(X *clamp(X + 3, 0, 6) / 6 / e->out.scale)))                             \
    MODEL(swish, careful, FLOATS, PASSES_BOTH, X *logistic(X))                                     \
    MODEL(swish, plain, "f32", PASSES_CORE, X / (1 + expf(-X)))                                    \
    MODEL(swish, by_tanh, "f32", PASSES_CORE, X *(0.5F + 0.5F * tanhf(X / 2)))                     \
    MODEL(swish, never_shut, "f32 bf16", FAILS, X *logistic(clamp(X, -80, 80)))                    \
    MODEL(gelu, careful, FLOATS, PASSES_BOTH, X / 2 * erfcf(X * -0.70710678F))                     \
    MODEL(gelu, plain, "f32 bf16", PASSES_CORE, X / 2 * (1 + erff(X * 0.70710678F)))               \
    MODEL(gelu, by_tanh, FLOATS, FAILS, approximate_gelu(X))                                       \
    MODEL(linear, plain, FLOATS, PASSES_BOTH, e->alpha *X + e->beta)                               \
    MODEL(linear, fused, FLOATS, PASSES_BOTH, fmaf(e->alpha, X, e->beta))                          \
    MODEL(linear, offset_first, FLOATS, FAILS, e->alpha *(X + e->beta))                            \
    MODEL(square, plain, FLOATS, PASSES_BOTH, X *X)                                                \
    MODEL(square, saturating, "f16", FAILS, clamp(X *X, 0, 65504))                                 \
    MODEL(sqrt, plain, FLOATS, PASSES_BOTH, sqrtf(X))                                              \
    MODEL(sqrt, by_rsqrt, "f32", PASSES_CORE, X == 0 ? 0 : X * (1 / sqrtf(X)))                     \
    MODEL(sqrt, unguarded, FLOATS, FAILS, X *(1 / sqrtf(X)))                                       \
    MODEL(rsqrt, plain, FLOATS, PASSES_BOTH, 1 / sqrtf(X))                                         \
    MODEL(rsqrt, estimate, "f32", FAILS, keep_bits(1 / sqrtf(X), 19))                              \
    MODEL(exp, plain, FLOATS, PASSES_BOTH, expf(X))                                                \
    MODEL(exp, by_exp2, "f32", PASSES_CORE, exp2f(X * 1.44269504F))                                \
    MODEL(exp, short, "f32", FAILS, keep_bits(expf(X), 19))                                        \
    MODEL(exp, flushing, "f32 bf16", PASSES_CORE, X < -86 ? 0 : expf(X))                           \
    MODEL(exp, short_tail, "f32 bf16", FAILS, X < -80 ? 0 : expf(X))                               \
    MODEL(exp, limited, "f32 bf16", FAILS, expf(clamp(X, -200, 88)))                               \
    MODEL(log, plain, FLOATS, PASSES_BOTH, logf(X))                                                \
    MODEL(log, by_log2, "f32", PASSES_CORE, X > 0 ? log2f(X) * 0.69314718F : 0)                    \
    MODEL(log, short, "f32", FAILS, keep_bits(logf(X), 17))                                        \
    MODEL(quantize, dividing, "f32->qu8 f16->qs8 bf16->qs16", PASSES_BOTH,                         \
          code_of(e, rintf(X / e->out.scale)))                                                     \
    MODEL(quantize, zero_first, "f32->qu8 f16->qs8", PASSES_CORE,                                  \
          rintf(fmaf(X, 1 / e->out.scale, (float)e->out.zero)))                                    \
    MODEL(quantize, truncating, "f32->qu8 f16->qs16", FAILS, code_of(e, truncf(X / e->out.scale))) \
    MODEL(quantize, through_s32, "f32->qs8 bf16->qu8", FAILS,                                      \
          code_of(e, X / e->out.scale < 0x1p31F ? rintf(X / e->out.scale) : -0x1p31F))             \
    MODEL(dequantize, plain, "qu8->f32 qs8->bf16 qs16->f16", PASSES_BOTH, X)                       \
    MODEL(dequantize, apart, "qu8->f32", PASSES_CORE,                                              \
          (float)e->stored * e->in.scale - (float)e->in.zero * e->in.scale)                        \
    MODEL(dequantize, short, "qu8->f32 qs16->f32", FAILS, keep_bits(X, 20))                        \
    MODEL(requantize, in_float, "qu8 qs16->qs8 qs8->qs16 s32->qu8", PASSES_BOTH,                   \
          code_of(e, rintf((float)centered(e) * ratio(e))))                                        \
    MODEL(requantize, flooring, "qu8 qs16->qs8 s32->qs16", FAILS,                                  \
          code_of(e, floorf((float)centered(e) * ratio(e))))                                       \
    MODEL(requantize, wrapping, "s32->qs8", FAILS,                                                 \
          remainder(rint(centered(e) * ratio(e)), 0x1p32) + e->out.zero)                           \
    MODEL(cast, through_f32, "s32->bf16 s32->f16 s32->f32 f16->bf16", PASSES_BOTH, X)              \
    MODEL(cast, dropping_bits, "f32->bf16", FAILS, keep_bits(X, 8))                                \
    MODEL(cast, ties_away, "f32->f16 f32->bf16 s32->f32", FAILS, e->stored *(1 + 0x1p-40))         \
    MODEL(cast, rounding, "f32->s8 f16->u8 bf16->s32", FAILS, rintf(X))

#define DEFINE(op, style, signatures, outcome, result)                                             \
    static double op##_##style(const Element *e) {                                                 \
        return result;                                                                             \
    }
EACH_MODEL(DEFINE)

typedef struct {
    const char *op;
    const char *style;
    const char *signatures;
    Outcome outcome;
    double (*result)(const Element *e);
} Model;

#define ROW(op, style, signatures, outcome, result)                                                \
    {#op, #style, signatures, outcome, op##_##style},
static const Model models[] = {EACH_MODEL(ROW)};

/* Stands for a parameter that the operator lacks with 0. */
static double param(const Case *c, const char *key) {
    const assay_field *field = assay_operator_field(c->traits.op, key);
    return field ? assay_field_value(field, c->params, 0) : 0;
}

static double *run_model(const Model *model, const Case *c) {
    const assay_tensor *x = &c->problem.in[0];
    const int64_t count = assay_tensor_count(x);
    double *values = g_new(double, count);
    assert_true(assay_tensor_read(x, 0, count, values, NULL));
    const double fixed = ldexp(param(c, "multiplier"), -31 - (int)param(c, "shift"));
    Element e = {.alpha = (float)param(c, "alpha"),
                 .beta = (float)param(c, "beta"),
                 .out = c->problem.out.quantization};
    for (int64_t i = 0; i < count; i++) {
        const int64_t channel = i / (count / x->shape[0]);
        e.in.scale = fixed ? (float)fixed : assay_tensor_scale(x, channel);
        e.in.zero = assay_tensor_zero(x, channel);
        e.stored = values[i];
        e.x = (float)centered(&e) * e.in.scale;
        values[i] = assay_round_to(c->problem.out.type, model->result(&e));
    }
    return values;
}

static bool passes(const Case *c, const double *values, int32_t level) {
    const assay_policy policy = {.level = level, .declarations = {.rounding = ASSAY_ROUND_FP32}};
    assay_oracle *oracle = assay_oracle_new(&c->problem, &policy, NULL);
    assay_judgement judgement = {0};
    assert_true(assay_oracle_judge(oracle, 0, assay_tensor_count(&c->problem.out), values,
                                   &judgement, NULL));
    assay_oracle_free(oracle);
    return judgement.wrong == 0;
}

static void check_model(const Model *model, const char *signature) {
    g_autoptr(GPtrArray) entries = entries_new();
    suite_generate(entries, SUITE_SMOKE, 0, assay_operator_named(model->op), signature);
    Outcome worst = PASSES_BOTH;
    for (guint i = 0; i < entries->len && worst != FAILS; i++) {
        const char *line = ((const Entry *)g_ptr_array_index(entries, i))->line;
        g_autoptr(Case) c = loaded_case("%s", line);
        g_autofree double *values = run_model(model, c);
        if (!passes(c, values, ASSAY_CORE)) {
            worst = FAILS;
        } else if (worst == PASSES_BOTH && !passes(c, values, ASSAY_STRICT)) {
            worst = PASSES_CORE;
        }
        require(worst >= model->outcome, "the model '%s' fails %s:\n%s", model->style,
                worst == FAILS ? "core" : "strict", line);
    }
    require(worst == model->outcome, "the model '%s' of %s %s passes a level that it should fail",
            model->style, model->op, signature);
}

TEST(each_model_reaches_its_level_and_no_higher) {
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        g_auto(GStrv) signatures = g_strsplit(models[i].signatures, " ", -1);
        for (char **signature = signatures; *signature; signature++) {
            check_model(&models[i], *signature);
        }
    }
}

TEST(capabilities_follow_the_clauses) {
    static const struct {
        const char *line;
        uint32_t needs;
    } rows[] = {
        {"tanh f16 x=1 beta=2", ASSAY_CAN_COEFFICIENTS},
        {"linear f32 x=1 alpha=2 beta=2", 0},
        {"leaky_relu f32 x=1 alpha=2", 0},
        {"leaky_relu qu8 x=1 alpha=2", ASSAY_CAN_COEFFICIENTS},
        {"leaky_relu qu8 x=1 out.scale=512", ASSAY_CAN_WIDE_SCALE},
        {"hard_sigmoid qs8 x=1 out.scale=1", ASSAY_CAN_RESCALE},
        {"hard_swish qs8 x=1 out.scale=3", 0},
        {"dequantize qs8 x=2 x.scale=1,2", ASSAY_CAN_PER_CHANNEL},
        {"requantize s32 x=1", ASSAY_CAN_WIDE_SCALE},
        {"requantize s32 x=1 multiplier=1073741824", ASSAY_CAN_FIXED_POINT},
        {"requantize qs8 x=1 x.scale=256 out.scale=1", ASSAY_CAN_WIDE_SCALE},
        {"requantize qs8 x=1 x.scale=256 out.scale=1 out.type=qs16", 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Case) c = loaded_case("%s", rows[i].line);
        require(c->problem.needs == rows[i].needs, "%s needs %#x", rows[i].line, c->problem.needs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_model_reaches_its_level_and_no_higher),
        cmocka_unit_test(capabilities_follow_the_clauses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
