/* The XNNPACK adapter. Nothing here depends on which x86-64 kernels the library picks.
 * test_vendors.c checks the library's faults. */
#include <dlfcn.h>

#include "assay/assay.h"
#include "assay/backend.h"
#include "assay/words.h"
#include "conformance/tests/support.h"

static char *plugin_or_skip(void) {
    char *path = build_path("backends/xnnpack.so");
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_clear_pointer(&path, g_free);
        skip();
    }
    return path;
}

static void the_identity_names_the_version_and_the_processor(void **state) {
    (void)state;
    g_free(plugin_or_skip());
    g_autoptr(json_t) results = run_results(0, "-b xnnpack --case '%s'", "relu f32 x=1");
    assert_contains(json_text(json_object_get(results, "backend"), "device"), "x86");
    assert_string_not_equal(json_text(json_object_get(results, "backend"), "version"), "");
}

typedef struct {
    const char *line;
    const char *level;
    Verdict verdict;
    const char *key;
    const char *text; /* a part of that member of the record */
} Expectation;

static void check(const Expectation *rows, size_t count) {
    g_free(plugin_or_skip());
    for (const Expectation *row = rows; row < rows + count; row++) {
        /* A second case that passes keeps a run with a declined case from being empty. */
        g_autoptr(json_t) results = run_results(0, "-b xnnpack --level %s --case '%s' --case '%s'",
                                                row->level, row->line, "relu f32 x=1");
        const json_t *record = case_record(results, 0);
        require(record_verdict(record) == (int32_t)row->verdict, "%s: %s", row->line,
                json_text(record, "verdict"));
        assert_contains(json_text(record, row->key), row->text);
    }
}

static void cases_reach_their_kernels_and_schemes(void **state) {
    (void)state;
    static const Expectation rows[] = {
        {"avg_pool f32 x=2x3x5x7 global=1 layout=nchw", "core", VERDICT_PASS, "kernel", "_ncw_"},
        {"conv2d f32 x=2x3x5x7 w=4x1x1x7 bias=4 layout=nchw x.pad=1,0,0", "core", VERDICT_PASS,
         "kernel", "_nchw_"},
        {"matmul f32 x=2x3x4 y=4x5 y.strides=4,16", "core", VERDICT_PASS, "kernel", "fully"},
        {"max_pool qu8 x=1x5x6x19 window=3,2 dilation=2,2 x.pad=3", "strict", VERDICT_PASS,
         "kernel", "max_pooling"},
        {"logistic f32 x=3x40 x.strides=320,8 threads=2", "core", VERDICT_PASS, "kernel",
         "sigmoid"},
        {"avg_pool qu8 x=1x2x2x99 window=2,2", "strict", VERDICT_PASS, "declarations", "fp32"},
        {"avg_pool qu8 x=1x2x3x99 window=2,2", "strict", VERDICT_PASS, "kernel", "average"},
        {"conv2d qs8 x=1x3x3x2 w=2x2x2x2 w.scale=0.5,0.25", "strict", VERDICT_PASS, "kernel",
         "_qc8"},
        {"deconv2d qs8 x=1x3x3x2 w=2x3x3x2 stride=2,2 adjust=1,0", "strict", VERDICT_PASS, "kernel",
         "deconvolution"},
        {"fully_connected qu8 x=3x5 w=4x5 bias=4", "strict", VERDICT_PASS, "kernel", "fully"},
        {"prelu f32 x=2x3x4 y=3x4", "core", VERDICT_PASS, "kernel", "prelu"},
        {"reduce_mean qs8 x=2x3x4x5 axes=1,2", "strict", VERDICT_PASS, "kernel", "global"},
        {"copy s16 x=2x3 out=4x5", "strict", VERDICT_PASS, "kernel", "copy_nc_x16"},
        {"pad qs8 x=2x3 x.zero=-5 before=1,2", "strict", VERDICT_PASS, "kernel", "pad_nd_x8"},
    };
    check(rows, G_N_ELEMENTS(rows));
}

static void declines_give_their_reasons(void **state) {
    (void)state;
    static const char *const lines[][2] = {
        {"lu_brelu f32 x=4 min=1 max=1", "lacks the capability one_value"},
        {"relu f32 x=2x3x4 x.pad=1,1", "one axis only"},
        {"add f32 x=1x2x3x4 y=3x4 layout=nchw", "same order"},
        {"avg_pool f32 x=1x3x3x2 pad=1,0,0,0", "never counts padding"},
        {"avg_pool f32 x=1x3x3x2 layout=nchw", "only for a global average"},
        {"max_pool f32 x=1x3x3x2 x.pad=1,0", "between pixels"},
        {"conv2d f32 x=1x3x3x2 w=2x2x2x2 layout=nchw", "nchw_f32 refuses"},
        {"conv2d f32 x=1x3x3x2 w=2x1x1x2 layout=nchw x.pad=1", "no gaps in an NCHW image"},
        {"conv2d f32 x=1x3x3x2 w=2x2x2x2 w.pad=1", "no gaps in the weights"},
        {"matmul f32 x=2x3x4 y=2x4x5", "one matrix only"},
        {"min f32 x=3 y=3 clamp=0,1", "fuses no limits"},
        {"prelu f32 x=2x3 y=2x1", "one dense row of slopes"},
        {"avg_pool qs8 x=1x3x3x2", "only a global average"},
        {"reduce_mean f32 x=2x3x4 axes=0,2", "neighbouring axes"},
        {"elu f32 x=3 alpha=-1", "refuses an alpha"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        check(&(Expectation){lines[i][0], "core", VERDICT_UNSUPPORTED, "reason", lines[i][1]}, 1);
    }
}

static const assay_kernel *float_row(const assay_backend *backend, const char *op) {
    for (const assay_kernel *const *table = backend->tables; *table; table++) {
        for (const assay_kernel *row = *table; row->op; row++) {
            if (strcmp(row->op, op) == 0 && assay_has_word(row->signatures, "f32")) {
                return row;
            }
        }
    }
    return NULL;
}

/* Runs a kernel that was prepared for another line. Small integers make every result exact. */
static void run_reshaped(const assay_backend *backend, const char *before, const char *after) {
    g_autoptr(Case) first = loaded_case("%s data=exact", before);
    g_autoptr(Case) second = loaded_case("%s data=exact", after);
    const assay_kernel *row = float_row(backend, first->problem.op);
    assay_call call = {.problem = first->problem, .data = row->data};
    assert_null(row->steps->prepare(&call));

    float x[256] = {0}; /* with room for the over-read */
    float got[256] = {0};
    memcpy(x, second->problem.in[0].data, (size_t)assay_tensor_span(&second->problem.in[0]));
    call.problem = second->problem;
    call.problem.in[0].data = x;
    call.problem.out.data = got;
    assert_null(row->steps->reshape(&call));
    assert_null(row->steps->run(&call));
    row->steps->release(&call);

    g_autofree assay_interval *expected = intervals_of(second, "core");
    for (int64_t i = 0; i < assay_tensor_count(&second->problem.out); i++) {
        require(got[i] == expected[i].expected, "%s: element %d is %g", after, (int)i, got[i]);
    }
}

static void reshaped_kernels_compute_the_new_shapes(void **state) {
    (void)state;
    g_autofree char *path = plugin_or_skip();
    void *library = dlopen(path, RTLD_NOW);
    assert_non_null(library);
    const assay_backend *backend = dlsym(library, "assay_backend_table");
    assert_null(backend->open((assay_option[]){{0}}, &(assay_identity){0}));
    run_reshaped(backend, "relu f32 x=2x5", "relu f32 x=7x3");
    run_reshaped(backend, "max_pool f32 x=1x2x2x3 global=1", "max_pool f32 x=2x3x3x3 global=1");
    run_reshaped(backend, "matmul f32 x=2x3 y=3x4", "matmul f32 x=5x6 y=6x7");
    run_reshaped(backend, "conv2d f32 x=1x2x2x1 w=1x2x2x1 w.values=1,2,3,4",
                 "conv2d f32 x=2x5x4x1 w=1x2x2x1 w.values=1,2,3,4");
    backend->close();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_identity_names_the_version_and_the_processor),
        cmocka_unit_test(cases_reach_their_kernels_and_schemes),
        cmocka_unit_test(declines_give_their_reasons),
        cmocka_unit_test(reshaped_kernels_compute_the_new_shapes),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
