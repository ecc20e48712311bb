/* A backend whose output is the reference's but for one fault=NAME, which takes some work to pin
 * down. It takes dense tensors only. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "assay/assay.h"
#include "assay/backend.h"

static const char *chosen = "";
static int32_t runs;
static int64_t prepared_count;
static double first_result;
static bool saw_five;

static bool is(const char *fault) {
    return strcmp(chosen, fault) == 0;
}

/* Counts the calls of all workers, in a file. */
static long calls_so_far(void) {
    FILE *tally = fopen("tally", "a");
    const long calls = tally && fputc('.', tally) != EOF ? ftell(tally) : 0;
    return tally && fclose(tally) == 0 ? calls : 0;
}

static bool is_faulty(const assay_problem *problem, int64_t index, double value) {
    const int64_t count = assay_tensor_count(&problem->out);
    const int64_t width = problem->out.shape[problem->out.rank - 1];
    int64_t at[ASSAY_MAX_RANK] = {0};
    assay_tensor_coordinates(&problem->out, index, at);
    const bool convolves = strcmp(problem->op, "conv2d") == 0;
    const assay_linear_params *params = problem->params;
    return (is("remainder") && width > 16 && index % width >= width / 8 * 8) ||
           (is("rare_value") && value > 7.99 && value < 8) ||
           (is("border") && convolves && params->pad[2] > 0 && at[2] == 0) ||
           (is("two_faults") && convolves && (params->groups > 1) != (params->dilation[0] > 1)) ||
           (is("late") && runs == 1 && index == count - 5) ||
           (is("stale_shape") && index >= prepared_count) ||
           (is("after_five") && saw_five && count == 7) ||
           (is("once") && index == 0 && calls_so_far() == 1) ||
           (is("sometimes") && index == 0 && calls_so_far() % 8 == 1);
}

static const char *prepare(assay_call *call) {
    runs = 0;
    prepared_count = assay_tensor_count(&call->problem.out);
    saw_five = saw_five || prepared_count == 5;
    return NULL;
}

static const char *run(assay_call *call) {
    const assay_problem *problem = &call->problem;
    const int64_t count = assay_tensor_count(&problem->out);
    const assay_policy policy = {.declarations.rounding =
                                     is("other_scheme") ? ASSAY_ROUND_DOUBLE : 0};
    if (is("reads_on")) {
        (void)((volatile const float *)problem->in[0].data)[count];
    }
    if (is("skips_nan") && isnan(*(const float *)problem->in[0].data)) {
        return NULL;
    }
    assay_compute(problem, &policy, NULL);
    if (is("crash") && count > 40 && count % 4 == 3) {
        abort();
    }
    while (is("hang") && count > 2) {
        pause();
    }
    for (int64_t i = 0; i < count; i++) {
        double value;
        assay_tensor_read(&problem->out, i, 1, &value, NULL);
        first_result = runs == 0 && i == 0 ? value : first_result;
        value = is("cached") && i == 0 ? first_result
                : is("precision")      ? assay_round_to(ASSAY_F16, value)
                                       : value;
        if (is("sloppy")) {
            value = isnormal((float)value) ? nextafterf((float)value, INFINITY) : 0;
        }
        value += is_faulty(problem, i, value) ? 100 : 0;
        assay_tensor_write(&problem->out, i, 1, &value, NULL);
    }
    runs++;
    return NULL;
}

static const char *reshape(assay_call *call) {
    (void)call;
    return is("no_reshape") ? "the shape is fixed" : NULL;
}

static const char *open_subtle(const assay_option *options, assay_identity *identity) {
    (void)identity;
    chosen = options->key ? options->value : "";
    return NULL;
}

static const assay_steps steps = {.prepare = prepare, .run = run, .reshape = reshape};

#define ACCEPTS (ASSAY_CAN_GROUPS | ASSAY_CAN_DILATION | ASSAY_CAN_PER_CHANNEL)

static const assay_kernel kernels[] = {
    {"relu", "f32 f16", ACCEPTS, &steps, NULL},
    {"deconv2d", "f32", ACCEPTS, &steps, NULL},
    {"add", "f32", ACCEPTS, &steps, NULL},
    {"conv2d", "f32 qu8", ACCEPTS, &steps, NULL},
    {0},
};

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "subtle",
    .tables = (const assay_kernel *const[]){kernels, NULL},
    .option_keys = "fault",
    .open = open_subtle,
};
