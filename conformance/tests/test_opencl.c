/* The `opencl` backend through the command line, and its host layer with faulty kernels. */
#include <sys/resource.h>

#include "assay/words.h"
#include "conformance/backends/common/opencl.h"
#include "conformance/tests/support.h"

#define ONE_CASE "--case 'relu f32 x=3'"

/* All operators but these are promised, in every signature that has no 16-bit float. */
#define LEFT_OUT                                                                                   \
    "layer_norm rms_norm batch_norm reduce_sum reduce_mean reduce_max copy transpose pad "         \
    "channel_shuffle"

static bool is_promised(const json_t *record) {
    return !assay_has_word(LEFT_OUT, json_text(record, "op")) &&
           !strstr(json_text(record, "signature"), "f16");
}

static void assert_promised_signatures_conform(const json_t *results) {
    const json_t *operators = json_object_get(results, "operators");
    assert_true(json_array_size(operators) > 0);
    for (size_t i = 0; i < json_array_size(operators); i++) {
        const json_t *row = json_array_get(operators, i);
        const char *status = json_text(row, "status");
        require(strcmp(status, is_promised(row) ? "conformant" : "absent") == 0, "%s %s is %s",
                json_text(row, "op"), json_text(row, "signature"), status);
    }
}

/* Optional cases too, since the backend accepts every capability. */
static void assert_smoke_passes_with_every_kernel(const json_t *results) {
    static const char *const families[][2] = {
        {"f32 max_pool,qu8 max_pool,f32 avg_pool,qu8 avg_pool,f32 l2_pool",
         "any 3x3_stride1 3x3_stride2 3x3_stride3"},
        {"f32 conv2d,qu8 conv2d,f32 depthwise_conv2d,qu8 depthwise_conv2d", "1x1 4x1 4x3 8x2"},
    };
    g_autoptr(GHashTable) met = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < json_array_size(json_object_get(results, "cases")); i++) {
        const json_t *record = case_record(results, i);
        const bool passed = strcmp(json_text(record, "verdict"), "pass") == 0;
        require(passed || !is_promised(record), "%s: %s", json_text(record, "case"),
                json_text(record, "reason"));
        g_hash_table_add(
            met, g_strjoin(" ", json_text(record, "signature"), json_text(record, "kernel"), NULL));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        g_auto(GStrv) operators = g_strsplit(families[i][0], ",", -1);
        g_auto(GStrv) variants = g_strsplit(families[i][1], " ", -1);
        for (char **op = operators; *op; op++) {
            for (char **variant = variants; *variant; variant++) {
                g_autofree char *kernel = g_strjoin("_", *op, *variant, NULL);
                require(g_hash_table_contains(met, kernel), "no case reaches %s", kernel);
            }
        }
    }
}

TEST(smoke_passes_and_meets_every_kernel) {
    json_t *results = run_results(0, "-b opencl --suite smoke");
    assert_smoke_passes_with_every_kernel(results);
    assert_promised_signatures_conform(results);
    json_decref(results);
}

TEST(weights_may_be_quantized_per_channel) {
    json_t *results = run_results(
        0, "-b opencl:platform=0,device=0 "
           "--case 'conv2d qu8 x=1x3x5x2 w=3x2x2x2 bias=3 w.scale=0.5,0.25,1 w.zero=100,128,150' "
           "--case 'depthwise_conv2d qu8 x=1x3x5x3 w=2x2x3 w.scale=0.5,0.25,1 w.zero=128'");
    assert_int_equal(verdicts(results, "pass"), 2);
    json_decref(results);
}

TEST(multipliers_survive_an_overflow_among_the_scales) {
    json_t *results = run_results(
        0,
        "-b opencl --case 'leaky_relu qs8 x=99 x.scale=1e30 out.scale=1e-10 alpha=1e-40' "
        "--case 'fully_connected qs8 x=3x9 w=2x9 x.scale=1e20 w.scale=1e19,1e17 out.scale=3e38'");
    assert_int_equal(verdicts(results, "pass"), 2);
    json_decref(results);
}

TEST(tensors_may_have_wide_gaps) {
    json_t *results =
        run_results(0, "-b opencl --case 'relu f32 x=3x5 x.pad=50000 out.pad=70000' "
                       "--case 'relu qu8 x=2x3x5 x.pad=2,70000 inplace=1' "
                       "--case 'add f32 x=3x5 x.strides=4,100000 y=3x5 y.strides=999996,200000'");
    assert_int_equal(verdicts(results, "pass"), 3);
    json_decref(results);
}

TEST(without_a_platform_it_says_what_to_install) {
    assert_bad_input("mkdir -p empty; unset OCL_ICD_FILENAMES; "
                     "OCL_ICD_VENDORS=$PWD/empty assay run -b opencl " ONE_CASE,
                     "install pocl-opencl-icd");
}

TEST(bad_options_are_named) {
    static const char *const rows[][2] = {
        {"platform=99", "no OpenCL platform '99'; the choices are: 0 ("},
        {"device=99", "no OpenCL device '99'; the choices are: 0 ("},
        {"device=-1", "no OpenCL device '-1'"},
        {"device=0x", "no OpenCL device '0x'"},
        {"platform=", "no OpenCL platform ''"},
        {"platform=4294967296", "no OpenCL platform '4294967296'"},
        {"gpu=1", "unknown option 'gpu'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *command = g_strdup_printf("assay run -b opencl:%s " ONE_CASE, rows[i][0]);
        assert_bad_input(command, rows[i][1]);
    }
}

enum {
    LENGTH = 4
};

/* Copies x[from] to out[to], or to x[to]. */
static const char move_program[] =
    "kernel void move(global uchar *x, global uchar *out, int from, int to, int into_x) {"
    "    if (get_global_id(0) == 0) (into_x ? x : out)[MARGIN + to] = x[MARGIN + from];"
    "}";

static const char *move_between(OpenclArgument x, OpenclArgument out, cl_int from, cl_int to,
                                cl_int into_x) {
    OpenclKernel kernel;
    assert_null(
        opencl_kernel(move_program, "-DMARGIN=" G_STRINGIFY(OPENCL_MARGIN), "move", &kernel));
    const OpenclArgument arguments[] = {
        x,
        out,
        opencl_bytes(OPENCL_VALUE, &from, sizeof from),
        opencl_bytes(OPENCL_VALUE, &to, sizeof to),
        opencl_bytes(OPENCL_VALUE, &into_x, sizeof into_x),
    };
    const OpenclRange range = opencl_line(&kernel, 1);
    return opencl_launch(&kernel, &range, arguments, G_N_ELEMENTS(arguments));
}

static const char *move(uint8_t *x, uint8_t *out, cl_int from, cl_int to, cl_int into_x) {
    return move_between(opencl_bytes(OPENCL_INPUT, x, LENGTH),
                        opencl_bytes(OPENCL_OUTPUT, out, LENGTH), from, to, into_x);
}

TEST(unwritten_elements_and_poison_reach_the_host) {
    uint8_t x[LENGTH] = {1, 2, 3, 4};
    uint8_t out[LENGTH] = {5, 6, 7, 8};
    assert_null(move(x, out, 3, 1, false));
    assert_memory_equal(out, ((uint8_t[]){5, 4, 7, 8}), LENGTH);
    assert_null(move(x, out, -1, 0, false));
    assert_null(move(x, out, LENGTH, 1, false));
    assert_int_equal(MAX(out[0], out[1]), 0xff);
    assert_int_equal(MIN(out[0], out[1]), 0x7f);
}

TEST(in_place_use_has_one_buffer) {
    uint8_t x[LENGTH] = {1, 2, 3, 4};
    assert_null(move(x, x, 0, 2, true));
    assert_memory_equal(x, ((uint8_t[]){1, 2, 1, 4}), LENGTH);
}

TEST(stray_writes_are_errors) {
    uint8_t x[LENGTH] = {1, 2, 3, 4};
    uint8_t out[LENGTH] = {0};
    assert_contains(move(x, out, 0, LENGTH, false), "byte 1 after the output");
    assert_contains(move(x, out, LENGTH, LENGTH, false), "byte 1 after the output");
    assert_contains(move(x, out, 0, -OPENCL_MARGIN, false), "byte 1024 before the output");
    assert_contains(move(x, out, 0, LENGTH + 2, true), "byte 3 after an input");
    assert_contains(move(x, out, 0, 1, true), "changed an input");
    assert_null(move(x, out, 0, 0, false));
}

static assay_tensor two_rows(int64_t stride, int64_t step) {
    return (assay_tensor){
        .type = ASSAY_U8, .rank = 2, .shape = {2, LENGTH}, .strides = {stride, step}};
}

static int64_t peak_bytes(void) {
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    return (int64_t)usage.ru_maxrss * 1024;
}

TEST(only_the_rows_of_a_sparse_tensor_are_copied) {
    const cl_int stride = 300 << 20;
    assay_tensor rows = two_rows(stride, 1);
    g_autofree uint8_t *memory = g_malloc0((size_t)assay_tensor_span(&rows));
    rows.data = memory;
    assert_null(opencl_check_room(&rows));
    uint8_t values[LENGTH] = {1, 2, 3, 4};
    assert_null(
        move(values, values, 0, 0, false)); /* so that the compiler's memory is not counted */
    const int64_t before = peak_bytes();

    const OpenclArgument x = opencl_bytes(OPENCL_INPUT, values, LENGTH);
    const OpenclArgument out = opencl_tensor(OPENCL_OUTPUT, &rows);
    assert_null(move_between(x, out, 2, stride + 1, false));
    assert_memory_equal(memory + stride, ((uint8_t[]){0, 3, 0, 0}), LENGTH);
    assert_contains(move_between(x, out, 0, LENGTH, false), "byte 1 after a row of the output");
    assert_contains(move_between(x, out, 0, stride - 2, false),
                    "byte 2 before a row of the output");
    assert_in_range(peak_bytes() - before, 0, stride / 2);
}

TEST(spans_that_cannot_be_served_are_declined) {
    const assay_tensor vast = two_rows((int64_t)1 << 50, 1);
    assert_contains(opencl_check_room(&vast), "largest allocation");
    /* A device whose largest allocation is smaller gives the first reason again. */
    const assay_tensor interleaved = two_rows((1 << 28) + 8, 1 << 28);
    assert_non_null(opencl_check_room(&interleaved));
}

TEST(driver_errors_become_messages) {
    static const char broken[] = "kernel void broken(void) { undeclared_name = 1; }";
    OpenclKernel kernel;
    assert_contains(opencl_kernel(broken, "", "broken", &kernel), "undeclared_name");
    assert_contains(opencl_kernel(broken, "", "broken", &kernel), "undeclared_name");
    assert_contains(opencl_kernel(move_program, "-DMARGIN=0", "other", &kernel),
                    "CL_INVALID_KERNEL_NAME");
    assert_null(opencl_kernel(move_program, "-DMARGIN=0", "move", &kernel));
    const OpenclRange range = opencl_line(&kernel, 1);
    const OpenclArgument none[OPENCL_MOST_ARGUMENTS + 1] = {0};
    assert_contains(opencl_launch(&kernel, &range, none, 0), "CL_INVALID_KERNEL_ARGS");
    assert_contains(opencl_launch(&kernel, &range, none, G_N_ELEMENTS(none)), "not 65");
}

/* PoCL leaks C++ objects when it compiles a kernel. Assay's own code in this program is all C. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
ASSAY_API const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:operator new\nleak:libstdc++\n";
}
/* NOLINTEND(bugprone-reserved-identifier) */

static int set_up(void **state) {
    const char *message = opencl_open(&(assay_option){0}, &(assay_identity){0});
    require(!message, "%s", message);
    return enter_scratch_folder(state);
}

static int tear_down(void **state) {
    opencl_close();
    return leave_scratch_folder(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smoke_passes_and_meets_every_kernel),
        cmocka_unit_test(weights_may_be_quantized_per_channel),
        cmocka_unit_test(multipliers_survive_an_overflow_among_the_scales),
        cmocka_unit_test(tensors_may_have_wide_gaps),
        cmocka_unit_test(without_a_platform_it_says_what_to_install),
        cmocka_unit_test(bad_options_are_named),
        cmocka_unit_test(unwritten_elements_and_poison_reach_the_host),
        cmocka_unit_test(in_place_use_has_one_buffer),
        cmocka_unit_test(stray_writes_are_errors),
        cmocka_unit_test(only_the_rows_of_a_sparse_tensor_are_copied),
        cmocka_unit_test(spans_that_cannot_be_served_are_declined),
        cmocka_unit_test(driver_errors_become_messages),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
