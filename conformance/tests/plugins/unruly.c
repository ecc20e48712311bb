/* A backend for a few operators. With fault=NAME it misbehaves in one way, on outputs of 7 elements
 * only. */
#include <fenv.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "assay/assay.h"
#include "assay/backend.h"

#define TRIGGER 7

static const char *chosen = "";
static int32_t runs;
static const volatile float *first_input;

static bool commits(const assay_call *call, const char *fault) {
    return strcmp(chosen, fault) == 0 && assay_tensor_count(&call->problem.out) == TRIGGER;
}

static const char *describe(const assay_call *call, assay_description *description) {
    description->name = "unruly \033[31mkernel";
    description->declarations.read_after =
        commits(call, "declared_over_read") || commits(call, "write_slack") ? 4
        : commits(call, "over_cap")                                         ? 4096
                                                                            : 0;
    description->declarations.alignment = commits(call, "aligned") ? 64 : 0;
    description->declarations.accumulator = commits(call, "half") ? ASSAY_F16 : 0;
    if (commits(call, "abort_in_describe")) {
        abort();
    }
    return commits(call, "decline") ? "sevens are unlucky" : NULL;
}

static const char *prepare(assay_call *call) {
    runs = 0;
    if (commits(call, "read_dropped")) {
        assay_tensor_mark_as_unused(&call->problem.in[1]);
    }
    return commits(call, "error_in_prepare") ? "no room" : NULL;
}

static void lose_control(const assay_call *call) {
    if (commits(call, "segfault")) {
        puts("last words");
        raise(SIGSEGV);
    }
    if (commits(call, "abort")) {
        abort();
    }
    if (commits(call, "exit")) {
        exit(0);
    }
    while (commits(call, "hang")) {
        FILE *mark = fopen("hanging", "w");
        if (mark) {
            fprintf(mark, "%ld\n", (long)getpid());
            fclose(mark);
        }
        pause();
    }
    while (commits(call, "hang_printing")) {
        puts("still here");
    }
    if (commits(call, "print")) {
        printf("%0200000d read %d\n", 0, getchar());
    }
    if (commits(call, "garble")) {
        dprintf(64, "this is no frame at all");
    }
    if (commits(call, "rounding_mode")) {
        fesetround(FE_TOWARDZERO);
    }
}

/* Volatile, so that the compiler keeps accesses that have no use. */
__attribute__((no_sanitize("address"))) static void stray(const assay_call *call) {
    volatile float *x = call->problem.in[0].data;
    volatile float *out = call->problem.out.data;
    first_input = runs == 0 ? x : first_input;
    if (commits(call, "over_read") || commits(call, "declared_over_read")) {
        (void)x[TRIGGER];
        (void)out[TRIGGER];
    }
    if (commits(call, "under_read")) {
        (void)x[-1];
    }
    if (commits(call, "stale_pointer")) {
        (void)*first_input;
    }
    if (commits(call, "write_input")) {
        x[0] = 0;
    }
    if (commits(call, "write_after") || commits(call, "write_slack")) {
        out[TRIGGER] = 0;
    }
    if (commits(call, "write_before")) {
        out[-1] = 0;
    }
    if (commits(call, "add_to_gap")) {
        out[1] += 0.5F;
    }
    if (commits(call, "clamp_gap")) {
        out[1] = out[1] < 0 ? 0 : out[1];
    }
    if (commits(call, "write_gap")) {
        out[1] = 0;
    }
}

static const char *run(assay_call *call) {
    lose_control(call);
    const assay_tensor *out = &call->problem.out;
    const int64_t last[ASSAY_MAX_RANK] = {TRIGGER - 1};
    const float before = commits(call, "unwritten") ? *(float *)assay_tensor_at(out, last) : 0;
    assay_compute(&call->problem, NULL, NULL);
    if (commits(call, "unwritten")) {
        *(float *)assay_tensor_at(out, last) = before;
    }
    if (commits(call, "tail") || (commits(call, "second_run") && runs > 0)) {
        *(float *)assay_tensor_at(out, last) += 1;
    }
    if (commits(call, "nan_tail")) {
        memset(assay_tensor_at(out, last), 0xff, sizeof(float));
    }
    stray(call);
    runs++;
    const uintptr_t address = (uintptr_t)out->data;
    const bool misplaced = (commits(call, "aligned") && address % 64 != 0) ||
                           (commits(call, "expect_misaligned") && address % 64 != 12);
    return misplaced || commits(call, "error") ? "it went wrong" : NULL;
}

static void release(assay_call *call) {
    if (commits(call, "abort_in_release")) {
        abort();
    }
}

static const char *open_unruly(const assay_option *options, assay_identity *identity) {
    chosen = options->key ? options->value : "";
    identity->version = "1.2";
    identity->device = "a test";
    if (strcmp(chosen, "abort_in_open") == 0) {
        fputs("no device today\n", stderr);
        abort();
    }
    if (strcmp(chosen, "mode_in_open") == 0) {
        fesetround(FE_TOWARDZERO);
        chosen = "rounding_mode";
    }
    /* The first worker opens, and those that replace it do not. */
    if (strcmp(chosen, "open_once") == 0) {
        FILE *mark = fopen("opened", "wx");
        chosen = "abort";
        return mark && fclose(mark) == 0 ? NULL : "the device is gone";
    }
    return strcmp(chosen, "refuse") == 0 ? "install a driver" : NULL;
}

static void close_unruly(void) {
    if (strcmp(chosen, "late_exit_in_close") == 0) {
        usleep(2200000);
        _exit(3);
    }
    if (strcmp(chosen, "abort_in_close") == 0) {
        abort();
    }
}

static const assay_steps steps = {describe, prepare, run, NULL, release};

static const assay_kernel kernels[] = {
    {"relu", "f32", ASSAY_CAN_STRIDES, &steps, NULL},
    {"copy", "f32", ASSAY_CAN_LARGER_OUT, &steps, NULL},
    {"conv2d", "f32", 0, &steps, NULL},
    {"tanh", "f32", 0, NULL, NULL},
    {0},
};

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "unruly",
    .tables = (const assay_kernel *const[]){kernels, NULL},
    .option_keys = "fault",
    .open = open_unruly,
    .close = close_unruly,
};
