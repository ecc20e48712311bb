/* The XNNPACK adapter. Nothing here depends on which x86-64 kernels the library picks. */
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

static void smoke_fails_only_in_kernels_with_known_faults(void **state) {
    (void)state;
    g_free(plugin_or_skip());
    g_auto(Outcome) outcome =
        shell(0, "assay run -b xnnpack --suite smoke -o results.json; test $? -le 1");
    assert_contains(outcome.out, "suite smoke");
    g_autoptr(json_t) results = json_load_file("results.json", 0, NULL);
    assert_true(json_is_true(json_object_get(results, "complete")));
    assert_contains(json_text(json_object_get(results, "backend"), "device"), "x86");
    assert_string_not_equal(json_text(json_object_get(results, "backend"), "version"), "");
    assert_int_equal(verdicts(results, "timeout"), 0);

    static const char faulty[] =
        "max_pooling2d_nhwc_f32 max_pooling2d_nhwc_u8 convolution2d_nchw_f32 sigmoid_nc_f32";
    g_autoptr(GHashTable) passed = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(json_object_get(results, "cases")); i++) {
        const json_t *record = case_record(results, i);
        const char *kernel = json_text(record, "kernel");
        require(!verdict_is_failure(record_verdict(record)) ||
                    (*kernel && assay_has_word(faulty, kernel)),
                "%s: %s", json_text(record, "case"), json_text(record, "message"));
        if (record_verdict(record) == VERDICT_PASS) {
            g_hash_table_add(passed, (char *)kernel);
        }
    }
    /* The adapter calls 20 of the library's operators, and the suite may miss the two for NCHW. */
    assert_true(g_hash_table_size(passed) >= 18);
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
        g_autoptr(json_t) results = run_results(verdict_is_failure(row->verdict),
                                                "-b xnnpack --level %s --case '%s' --case '%s'",
                                                row->level, row->line, "relu f32 x=1");
        const json_t *record = case_record(results, 0);
        require(record_verdict(record) == (int32_t)row->verdict, "%s: %s", row->line,
                json_text(record, "verdict"));
        assert_contains(json_text(record, row->key), row->text);
    }
}

static void documented_faults_fail_with_their_clauses(void **state) {
    (void)state;
    static const Expectation rows[] = {
        {"max_pool f32 x=1x2x2x1 x.values=1,2,3,4 window=1,2 dilation=1,2 pad=0,0,2,1", "core",
         VERDICT_FAIL, "clause", "POOL-5"},
        {"max_pool f32 x=1x1x4x1 x.values=1,2,3,4 window=1,2 dilation=1,2 pad=0,0,4,0", "core",
         VERDICT_FAIL, "clause", "POOL-5"},
        {"max_pool f32 x=1x1x1x4 window=1,2 dilation=1,2 pad=0,0,2,2", "core", VERDICT_CRASH,
         "clause", "MEM-1"},
        {"depthwise_conv2d f32 x=1x1x1x1 w=3x3x1 stride=2,2 pad=1,1,1,1 layout=nchw", "core",
         VERDICT_CRASH, "clause", "MEM-1"},
        {"add f32 x=1 x.values=1e-40 y=1 y.values=0", "strict", VERDICT_FAIL, "clause", "NUM-1"},
        {"add f32 x=1 x.values=nan y=1 y.values=0 clamp=-1,1", "strict", VERDICT_FAIL, "clause",
         "NUM-4"},
        {"add qu8 x=1 x.values=1 x.scale=0.4999999 y=1 y.values=0 out.scale=1", "strict",
         VERDICT_FAIL, "clause", "ELT-3"},
    };
    check(rows, G_N_ELEMENTS(rows));
    g_autofree char *path = source_path("docs/xnnpack.md");
    g_autofree char *page = NULL;
    assert_true(g_file_get_contents(path, &page, NULL, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *cells = g_strdup_printf("| `%s` | %s |", rows[i].line, rows[i].text);
        assert_contains(page, cells);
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
        cmocka_unit_test(smoke_fails_only_in_kernels_with_known_faults),
        cmocka_unit_test(documented_faults_fail_with_their_clauses),
        cmocka_unit_test(cases_reach_their_kernels_and_schemes),
        cmocka_unit_test(declines_give_their_reasons),
        cmocka_unit_test(reshaped_kernels_compute_the_new_shapes),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
