/* Case lines. */
#include "vectors/policy.h"
#include "vectors/tests/support.h"

TEST(a_malformed_line_names_its_cause) {
    static const char *const refusals[][2] = {
        {"", "OP TYPE key=value"},
        {"x=4", "OP TYPE key=value"},
        {"relu f32 x='4", "unmatched quote"},
        {"conv2 f32", "did you mean 'conv2d'"},
        {"zzzzzz f32", "there are: relu"},
        {"relu x=4", "a type must follow relu"},
        {"relu fp32 x=4", "did you mean 'f32'"},
        {"relu s16 x=4", "relu has no signature s16"},
        {"relu f32", "needs the tensor x"},
        {"relu f32 x = 4", "no space on either side"},
        {"relu f32 x=4 x=5", "x is given twice"},
        {"relu f32 x=4 max=6", "unknown relu key 'max'"},
        {"relu qu8 x=4 x_scale=1", "did you mean 'x.scale'"},
        {"relu f32 x=4 out.values=1", "unknown relu key"},
        {"max_pool f32 x=1x4x4x1 strides=2,2", "did you mean 'stride'"},
        {"relu f32 x=4x", "'' is not a whole number"},
        {"relu f32 x=0", "'0' is not a whole number from 1"},
        {"relu f32 x=1,2", "neither a shape"},
        {"relu f32 x=1x1x1x1x1x1x1", "1 to 6 extents"},
        {"relu f32 x=4294967296x4294967296", "x: the number of elements overflows"},
        {"relu f32 x=99999999999999999999", "not a whole number"},
        {"relu f32 x=1000000000", "the limit is 1073741824"},
        {"add f32 x=4294967296x1 y=1x4294967296", "out: the number of elements overflows"},
        {"matmul f32 x=17000x17000 y=17000x17000", "over the limit of 2^42"},
        {"relu f32 x=4 out=5", "out has the shape 4, not 5"},
        {"relu f32 x=4 x.type=g", "x.type: unknown type"},
        {"relu f32 x=4 x.axes=nchw", "describes a file"},
        {"relu f32 x=4 x.scale=2", "x.scale: f32 is not a quantized type"},
        {"relu qu8 x=4 x.scale=0", "0 is not a positive number"},
        {"relu qu8 x=4 x.scale=1e-40", "positive normal"},
        {"relu qu8 x=4 x.scale=1e40", "too large"},
        {"relu qu8 x=4 x.scale=1/0", "not a number"},
        {"relu qu8 x=4 x.scale=0,5", "takes one value, not 2"},
        {"relu qu8 x=4 x.zero=1.5", "1.5 is not a code"},
        {"relu qu8 x=4 out.zero=256", "not a code of qu8"},
        {"conv2d qu8 x=1x1x1x1 w=3x1x1x1 w.scale=1,2", "each of 3 channels, not 2"},
        {"conv2d f32 x=1x1x1x1 w=1x1x1x1 bias.values=1", "without bias=SHAPE"},
        {"conv2d f32 x=1x1x1x1 w=1x1x1x1 bias=1 bias.type=s32", "bias is f32 beside"},
        {"conv2d f32 x=1x1x1 w=1x1x1x1", "has the 4 axes nhwc"},
        {"relu f32 x=4 x.values=1,2", "takes 4 values, or one for all, not 2"},
        {"relu f32 x=4 x.values=a", "x.values: 'a' is not a number"},
        {"relu f32 x=1 x.values=1 x.data=exact", "only one of"},
        {"relu qu8 x=2 x.values=1,0.5", "x[1] is 0.5, which qu8 cannot hold"},
        {"relu f32 x=4 data=unifrom", "did you mean 'uniform'"},
        {"relu f32 x=4 x.data=z", "x.data: unknown kind"},
        {"relu f32 x=4 x.range=2,1", "LO,HI"},
        {"relu f32 x=4 x.range=z", "not a number"},
        {"relu f32 x=4 seed=-1", "seed: "},
        {"relu f32 x=4 threads=0", "threads: "},
        {"relu f32 x=4 layout=nchw", "4 axes"},
        {"relu f32 x=4 x.pad=1,1", "2 values for 1 axes"},
        {"relu f32 x=4x4 x.pad=32000000000", "would span more"},
        {"relu f32 x=4x4 x.strides=32000000000,4", "would span more"},
        {"relu f32 x=4x4 x.strides=16", "one stride for each"},
        {"relu f32 x=4x4 x.strides=12,4", "overlap"},
        {"relu f32 x=4x4 x.strides=17,4", "whole number of f32 elements"},
        {"relu f32 x=4 x.strides=4 x.pad=1", "not both"},
        {"relu f32 x=4 x.misalign=2", "multiple of the 4"},
        {"relu f32 x=4 inplace out.pad=1", "no layout of its own"},
        {"add f32 x=1 y=4 inplace=1", "cannot be the memory of x"},
        {"add f32 x=2x3 y=2", "do not broadcast: 3 meets 2"},
        {"add f32 x=1 y=1 clamp=1,0", "1 is above 0"},
        {"add f32 x=1 y=1 clamp=nan,0", "clamp is from"},
        {"add f32 x=1 y=1 clamp=z", "clamp: 'z'"},
        {"lu_brelu f32 x=1 min=2 max=1", "below the lower limit"},
        {"max_pool f32 x=1x4x4x1 window=3", "window takes 2 values, not 1"},
        {"max_pool f32 x=1x4x4x1 stride=0,1", "stride is from 1"},
        {"max_pool f32 x=1x4x4x1 stride=1.5,1", "whole number"},
        {"max_pool f32 x=1x4x4x1 window=5,1", "the window does not fit"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        assert_refused(refusals[i][0], refusals[i][1]);
    }
    g_autofree char *long_line = g_strnfill(LONGEST_LINE + 1, ' ');
    assert_refused(long_line, "the limit is 65536");
}

static void assert_canonical(const char *line, const char *expected) {
    g_autoptr(Case) c = loaded_case("%s", line);
    g_autofree char *canonical = case_format(c);
    assert_string_equal(canonical, expected);
}

TEST(lines_have_one_canonical_form) {
    assert_canonical("MAX_POOL F32 seed=3 Stride=2,2 dilation=1,1 x=1X4x4x1 layout=NCHW threads=2",
                     "max_pool f32 x=1x4x4x1 stride=2,2 layout=nchw threads=2 data=uniform seed=3");
    assert_canonical("logistic qu8 inplace x.scale=0x1p-7 x=1 x.values=3",
                     "logistic qu8 x=1 x.scale=0.0078125 x.zero=0 x.values=3 out.scale=0.00390625 "
                     "out.zero=0 inplace=1");
    assert_canonical(
        "relu qu8 x=1 x.values=3 x.scale=1/255 x.zero=9 out.zero=0",
        "relu qu8 x=1 x.scale=0.003921569 x.zero=9 x.values=3 out.scale=0.003921569 out.zero=0");
}

TEST(a_real_is_rounded_once) {
    /* Just above the midpoint of 1 and the next binary32, by less than a double can tell. */
    g_autoptr(Case) c = loaded_case("relu qu8 x=1 x.scale=1.00000005960464477539062500000001");
    assert_same(c->problem.in[0].quantization.scale, 1 + 0x1p-23);
}

static void assert_layout(const char *keys, const char *strides, const char *needs) {
    g_autoptr(Case) c = loaded_case("relu f32 x=2x3x4x5 %s", keys);
    g_autofree char *needed = capabilities_text(c->problem.needs);
    assert_string_equal(integers_text(c->slots[0].strides, 4, ",").text, strides);
    assert_string_equal(needed, needs);
}

TEST(layout_keys_give_strides_and_need_capabilities) {
    assert_layout("x.misalign=4", "240,80,20,4", "");
    assert_layout("x.pad=1,3", "480,160,32,4", "strides");
    assert_layout("layout=nchw", "240,16,4,48", "nchw");
    assert_layout("layout=nchw x.pad=2", "360,24,4,72", "strides nchw");
    assert_layout("x.strides=4,8,24,96 inplace=1", "4,8,24,96", "strides inplace");
}

/* The first elements come from a separate implementation of SplitMix64. */
TEST(generated_data_is_fixed_by_the_seed_the_tensor_and_the_index) {
    g_autoptr(Case) c = loaded_case("add qu8 x=4 y=4 seed=7");
    assert_memory_equal(c->problem.in[0].data, ((uint8_t[]){156, 104, 255, 25}), 4);
    assert_memory_equal(c->problem.in[1].data, ((uint8_t[]){43, 13, 59, 79}), 4);
    g_autoptr(Case) longer = loaded_case("add qu8 x=3x5000 y=1 seed=7");
    assert_memory_equal(longer->problem.in[0].data, c->problem.in[0].data, 4);
}

TEST(the_kind_all_meets_every_pair_of_codes) {
    g_autoptr(Case) c = loaded_case("add qu8 x=65536 y=65536 data=all");
    g_autofree bool *seen = g_new0(bool, 65536);
    for (size_t i = 0; i < 65536; i++) {
        const size_t pair =
            ((uint8_t *)c->problem.in[0].data)[i] * 256U + ((uint8_t *)c->problem.in[1].data)[i];
        assert_false(seen[pair]);
        seen[pair] = true;
    }
}

static void assert_data_spans(const char *line, double lowest, double highest) {
    g_autoptr(Case) c = loaded_case("%s x=4096", line);
    double values[4096];
    double least = INFINITY;
    double most = -INFINITY;
    assert_true(assay_tensor_read(&c->problem.in[0], 0, 4096, values, NULL));
    for (size_t i = 0; i < 4096; i++) {
        least = fmin(least, values[i]);
        most = fmax(most, values[i]);
    }
    const double slack = (highest - lowest) / 200;
    require(least >= lowest && least <= lowest + slack && most <= highest &&
                most >= highest - slack,
            "%s spans %g to %g", line, least, most);
}

TEST(each_kind_spans_its_range) {
    assert_data_spans("relu f32", -8, 8);
    assert_data_spans("relu f32 x.range=2,3", 2, 3);
    assert_data_spans("relu f32 data=exact", -4, 4);
    assert_data_spans("relu f32 data=positive", 0, 8);
    assert_data_spans("relu f32 data=offset", 4095, 4097);
    assert_data_spans("relu f32 data=ties", -140.5, 140.5);
    assert_data_spans("relu f32 data=subnormal", -0x1p-125, 0x1p-125);
    assert_data_spans("relu qu8 x.zero=100 data=negative", 0, 99);
    assert_data_spans("relu qu8 x.zero=255 data=exact", 251, 254);
    assert_data_spans("relu qu8 x.zero=100 data=special", 0, 255);
    assert_data_spans("relu qu8 data=highest", 255, 255);
}

/* Whatever is done to a valid line, it is refused with a message or has a canonical form. */
TEST(mutated_lines_never_break_the_parser) {
    static const char alphabet[] = "0123456789x,.=-/ e'#";
    uint64_t random = 1;
    for (int32_t round = 0; round < 4000; round++) {
        char line[] =
            "conv2d qu8 x=1x5x5x4 x.pad=1,2 w=2x3x3x2 w.scale=0.5,1/4 w.zero=1,2 bias=2 groups=2 "
            "stride=1,2 pad=1,0,1,0 clamp=-1,9 out.strides=64,16,4,1";
        for (uint64_t edits = next_random(&random) % 3; edits < 3; edits++) {
            const size_t place = 10 + next_random(&random) % (sizeof line - 11);
            line[place] = alphabet[next_random(&random) % (sizeof alphabet - 1)];
        }
        g_autoptr(GError) error = NULL;
        g_autoptr(Case) c = case_parse(line, &error);
        g_autofree char *canonical = c ? case_format(c) : NULL;
        g_autoptr(Case) again = c ? case_parse(canonical, NULL) : NULL;
        require(c ? again && !error : error && *error->message, "%s", line);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_malformed_line_names_its_cause),
        cmocka_unit_test(lines_have_one_canonical_form),
        cmocka_unit_test(a_real_is_rounded_once),
        cmocka_unit_test(layout_keys_give_strides_and_need_capabilities),
        cmocka_unit_test(generated_data_is_fixed_by_the_seed_the_tensor_and_the_index),
        cmocka_unit_test(the_kind_all_meets_every_pair_of_codes),
        cmocka_unit_test(each_kind_spans_its_range),
        cmocka_unit_test(mutated_lines_never_break_the_parser),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
