/* The `opencl` backend through the command line, and its host layer with faulty kernels. */
#include "conformance/backends/common/opencl.h"
#include "conformance/tests/support.h"

#define ONE_CASE "--case 'relu f32 x=3'"

static void assert_smoke_passes_with_every_kernel(const json_t *results) {
    static const char *const families[][2] = {
        {"max_pool avg_pool", "any 3x3_stride1 3x3_stride2 3x3_stride3"},
        {"conv2d depthwise_conv2d", "1x1 4x1 4x3 8x2"},
    };
    g_autoptr(GHashTable) met = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(json_object_get(results, "cases")); i++) {
        const json_t *record = case_record(results, i);
        const bool passed = strcmp(json_text(record, "verdict"), "pass") == 0;
        require(passed || *json_text(record, "needs"), "%s: %s", json_text(record, "case"),
                json_text(record, "reason"));
        g_hash_table_add(met, (char *)json_text(record, "kernel"));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        g_auto(GStrv) operators = g_strsplit(families[i][0], " ", -1);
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

static const char *move(uint8_t *x, uint8_t *out, cl_int from, cl_int to, cl_int into_x) {
    OpenclKernel kernel;
    assert_null(
        opencl_kernel(move_program, "-DMARGIN=" G_STRINGIFY(OPENCL_MARGIN), "move", &kernel));
    const OpenclArgument arguments[] = {
        {OPENCL_INPUT, x, LENGTH},
        {OPENCL_OUTPUT, out, LENGTH},
        {OPENCL_VALUE, &from, sizeof from},
        {OPENCL_VALUE, &to, sizeof to},
        {OPENCL_VALUE, &into_x, sizeof into_x},
    };
    const OpenclRange range = opencl_line(&kernel, 1);
    return opencl_launch(&kernel, &range, arguments, G_N_ELEMENTS(arguments));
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
        cmocka_unit_test(without_a_platform_it_says_what_to_install),
        cmocka_unit_test(bad_options_are_named),
        cmocka_unit_test(unwritten_elements_and_poison_reach_the_host),
        cmocka_unit_test(in_place_use_has_one_buffer),
        cmocka_unit_test(stray_writes_are_errors),
        cmocka_unit_test(driver_errors_become_messages),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
