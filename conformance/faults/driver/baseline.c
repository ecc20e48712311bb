#include "conformance/faults/driver/baseline.h"

#include <math.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "assay/words.h"
#include "conformance/faults/work.h"
#include "vectors/case.h"

#define TOLERANCE 1e-3 /* both rtol and atol */
#define SLACK 4096     /* bytes on each side of a buffer, and its alignment */
#define THREADS 4
#define SECONDS_FOR_A_RUN 10
#define MOST_SHAPES 3

/* Layers of ResNet, MobileNet, U-Net and BERT, with the largest images made smaller. */
static const struct {
    const char *names; /* operators, or families; the first row that fits is taken */
    bool calibrated;   /* the output's scale is fitted to its values */
    const char *shapes[MOST_SHAPES];
} models[] = {
    {"conv2d",
     true,
     {"x=1x56x56x3 w=32x3x3x3 bias=32 stride=2,2 pad=1,1,1,1",
      "x=1x14x14x64 w=64x3x3x64 bias=64 pad=1,1,1,1", "x=1x14x14x96 w=32x1x1x96 bias=32"}},
    {"depthwise_conv2d",
     true,
     {"x=1x28x28x32 w=3x3x32 bias=32 pad=1,1,1,1",
      "x=1x28x28x96 w=3x3x96 bias=96 stride=2,2 pad=1,1,1,1",
      "x=1x14x14x240 w=5x5x240 bias=240 pad=2,2,2,2"}},
    {"deconv2d",
     true,
     {"x=1x14x14x64 w=32x2x2x64 bias=32 stride=2,2",
      "x=1x8x8x64 w=32x4x4x64 bias=32 stride=2,2 pad=1,1,1,1"}},
    {"fully_connected", true, {"x=1x1280 w=1000x1280 bias=1000", "x=16x768 w=768x768 bias=768"}},
    {"matmul", true, {"x=4x128x64 y=4x64x128", "x=32x256 y=256x256"}},
    {"pooling",
     false,
     {"x=1x56x56x16 window=3,3 stride=2,2 pad=1,1,1,1", "x=1x28x28x64 window=2,2 stride=2,2",
      "x=1x7x7x1280 global=1"}},
    {"lrn", false, {"x=1x27x27x96 beta=0.75", "x=1x13x13x256 beta=0.75"}},
    {"softmax log_softmax", false, {"x=1x1000", "x=4x128x128"}},
    {"layer_norm rms_norm", false, {"x=128x768 gamma=768 bias=768", "x=8x4096 gamma=4096"}},
    {"batch_norm", false, {"x=1x28x28x64 gamma=64 bias=64 mean=64 variance=64"}},
    {"bias_add", false, {"x=1x28x28x64 bias=64", "x=128x768 bias=768"}},
    {"magnitude phase add_overflows mul_overflows", false, {"x=240x320 y=240x320"}},
    {"elementwise", true, {"x=1x28x28x64 y=1x28x28x64", "x=1x14x14x96 y=96", "x=128x768 y=1"}},
    {"reduce_sum", true, {"x=1x7x7x1280 axes=1,2", "x=128x768 axes=1"}},
    {"reduction", false, {"x=1x7x7x1280 axes=1,2", "x=128x768 axes=1"}},
    {"transpose", false, {"x=1x28x28x64 perm=0,3,1,2", "x=128x768"}},
    {"pad", false, {"x=1x28x28x64 before=0,1,1,0 after=0,1,1,0"}},
    {"channel_shuffle", false, {"x=1x28x28x116 groups=2", "x=1x14x14x240 groups=3"}},
    {"conversion", true, {"x=1x56x56x32", "x=1x1000"}},
    {"activation movement", false, {"x=1x56x56x32", "x=1x1000"}},
};

static void append_type(GString *line, const char *tensor, const char *type, double scale) {
    g_string_append_printf(line, " %s.type=%s", tensor, type);
    if (assay_type_is_quantized(assay_type_named(type)) && scale > 0) {
        g_string_append_printf(line, " %s.scale=%a %s.zero=%d", tensor, scale, tensor,
                               assay_type_named(type) == ASSAY_QU8 ? 128 : 0);
    }
}

/* A loaded case. An `out_scale` of 0 is the operator's default. */
static Case *model_case(const assay_kernel *kernel, const char *shapes, double out_scale,
                        GError **error) {
    const assay_role *inputs = assay_operator_named(kernel->op)->inputs;
    g_auto(GStrv) types = g_regex_split_simple(",|->", kernel->signatures, 0, 0);
    const guint last = g_strv_length(types) - 1;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s %s %s threads=%d", kernel->op, types[0], shapes, THREADS);
    append_type(line, inputs[0].name, types[0], 0.047);
    if (inputs[1].name && !(inputs[1].flags & (ASSAY_ROLE_BIAS | ASSAY_ROLE_OPTIONAL))) {
        append_type(line, inputs[1].name, types[MIN(1, last)], 0.031);
    }
    append_type(line, "out", types[last], out_scale);
    g_autoptr(Case) c = case_parse(line->str, error);
    return c && case_load(c, 1, error) ? g_steal_pointer(&c) : NULL;
}

/* Gives a dense tensor a zeroed buffer that lasts as long as `memory`. */
static assay_tensor with_slack(GPtrArray *memory, assay_tensor tensor) {
    const size_t size = ((size_t)assay_tensor_span(&tensor) / SLACK + 3) * SLACK;
    char *buffer = memset(aligned_alloc(SLACK, size), 0, size);
    g_ptr_array_add(memory, buffer);
    tensor.data = buffer + SLACK;
    return tensor;
}

static bool is_saturated(const assay_tensor *out) {
    const assay_format *format = assay_format_of(out->type);
    int64_t count = 0;
    for (int64_t i = 0; i < assay_tensor_count(out); i++) {
        count += element(out, i) == format->lowest || element(out, i) == format->highest;
    }
    return assay_type_is_quantized(out->type) && count > assay_tensor_count(out) / 100;
}

static bool all_close(const assay_tensor *actual, const assay_tensor *expected) {
    for (int64_t i = 0; i < assay_tensor_count(actual); i++) {
        const double got = element(actual, i);
        const double wanted = element(expected, i);
        const double limit =
            assay_type_is_quantized(actual->type) ? 1 : TOLERANCE + TOLERANCE * fabs(wanted);
        if (!(got == wanted || fabs(got - wanted) <= limit || (isnan(got) && isnan(wanted)))) {
            return false;
        }
    }
    return true;
}

/* In a child, which never gives its memory back. */
static bool passes(const assay_kernel *kernel, const assay_problem *expected, GPtrArray *memory) {
    assay_call call = {.problem = *expected, .data = kernel->data};
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        if (expected->in[slot].type != ASSAY_ABSENT) {
            call.problem.in[slot] = with_slack(memory, expected->in[slot]);
            assay_tensor_copy(&call.problem.in[slot], &expected->in[slot], NULL);
        }
    }
    call.problem.out = with_slack(memory, expected->out);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    alarm(SECONDS_FOR_A_RUN);
    return !kernel->steps->prepare(&call) && !kernel->steps->run(&call) &&
           all_close(&call.problem.out, &expected->out);
}

static bool judge_shapes(const assay_kernel *kernel, const char *shapes, bool calibrated,
                         bool *rejected, GError **error) {
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(free);
    g_autoptr(Case) c = NULL;
    assay_problem expected;
    double scale = calibrated ? 0.0043 : 0;
    do {
        g_clear_pointer(&c, case_free);
        c = model_case(kernel, shapes, scale, error);
        if (!c) {
            return false;
        }
        expected = c->problem;
        expected.out = with_slack(memory, expected.out);
        assay_compute(&expected, NULL, NULL);
        scale *= 2;
    } while (calibrated && is_saturated(&expected.out));

    const pid_t child = fork();
    if (child == 0) {
        _exit(!passes(kernel, &expected, memory));
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        return REJECT(error, "cannot run the baseline: %s", g_strerror(errno));
    }
    *rejected = status != 0;
    return true;
}

bool baseline_judge(const assay_kernel *kernel, bool *rejected, GError **error) {
    const char *family = assay_operator_named(kernel->op)->family->name;
    *rejected = false;
    for (size_t row = 0; row < G_N_ELEMENTS(models); row++) {
        if (!assay_has_word(models[row].names, kernel->op) &&
            !assay_has_word(models[row].names, family)) {
            continue;
        }
        bool ran = true;
        for (size_t i = 0; ran && !*rejected && i < MOST_SHAPES && models[row].shapes[i]; i++) {
            ran = judge_shapes(kernel, models[row].shapes[i], models[row].calibrated, rejected,
                               error);
        }
        return ran;
    }
    return REJECT(error, "the baseline has no shapes for %s", kernel->op);
}
