/* .npy files as users save them. */
#include "vectors/tests/support.h"

static void save(const char *path, int version, const char *header, const void *elements,
                 size_t size) {
    g_autoptr(GString) file = g_string_new("\x93NUMPY");
    const char prefix[] = {(char)version, 0, (char)strlen(header), 0, 0, 0};
    g_string_append_len(file, prefix, version == 1 ? 4 : 6);
    g_string_append_len(g_string_append(file, header), elements, (gssize)size);
    put_file(path, file->str, (gssize)file->len);
}

static void save_as(const char *description, const char *shape, const void *elements, size_t size) {
    g_autofree char *header = g_strdup_printf(
        "{'descr': '%s', 'fortran_order': False, 'shape': %s, }\n", description, shape);
    save("a.npy", 1, header, elements, size);
}

static void assert_reads(const char *line, const double *expected, int64_t count) {
    g_autoptr(Case) c = loaded_case("%s", line);
    double values[8];
    assert_int_equal(assay_tensor_count(&c->problem.in[0]), count);
    assert_true(assay_tensor_read(&c->problem.in[0], 0, count, values, NULL));
    for (int64_t i = 0; i < count; i++) {
        assert_same(values[i], expected[i]);
    }
}

TEST(every_numeric_type_is_read_in_both_byte_orders) {
    static const struct {
        const char *code;
        uint8_t little_endian[8];
        double value;
    } elements[] = {
        {"f2", {0x00, 0xc1}, -2.5},
        {"f4", {0, 0, 0x20, 0xc0}, -2.5},
        {"f8", {0x9a, 0x99, 0x99, 0x99, 0x99, 0x99, 0xb9, 0x3f}, 0.1F},
        {"i1", {0xfe}, -2},
        {"i2", {0xfe, 0xff}, -2},
        {"i4", {0xfe, 0xff, 0xff, 0xff}, -2},
        {"i8", {0xfe, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff}, -2},
        {"u1", {0xfe}, 254},
        {"u2", {0xfe, 0xff}, 65534},
        {"u4", {0, 0, 0, 0x80}, 0x1p31},
        {"u8", {0, 0, 0, 0, 0, 0, 0, 0x80}, 0x1p63},
        {"b1", {1}, 1},
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(elements); i++) {
        const size_t size = (size_t)(elements[i / 2].code[1] - '0');
        uint8_t bytes[8];
        for (size_t k = 0; k < size; k++) {
            bytes[k] = elements[i / 2].little_endian[i % 2 ? size - 1 - k : k];
        }
        g_autofree char *description = g_strconcat(i % 2 ? ">" : "<", elements[i / 2].code, NULL);
        save_as(description, "()", bytes, size);
        assert_reads("relu f32 x=a.npy", &elements[i / 2].value, 1);
    }
}

TEST(every_version_and_order_is_read) {
    for (int version = 1; version <= 3; version++) {
        save("a.npy", version, "{\"shape\":(2L,3L),\"fortran_order\":True,\"descr\":\"|u1\"}",
             "\1\4\2\5\3\6", 6);
        assert_reads("relu qu8 x=a.npy", (double[]){1, 2, 3, 4, 5, 6}, 6);
    }
}

TEST(axes_and_raw_dumps_come_out_in_logical_order) {
    put_file("dump", "\1\2\3\4\5\6", 6);
    assert_reads("relu qu8 x=dump x.shape=1x2x1x3 x.axes=nchw", (double[]){1, 4, 2, 5, 3, 6}, 6);
    assert_reads("relu qu8 x=dump x.shape=2x1x3 x.axes=chw", (double[]){1, 4, 2, 5, 3, 6}, 6);
    g_autoptr(Case) c =
        loaded_case("depthwise_conv2d qu8 x=1x1x3x2 w=dump w.shape=2x1x1x3 w.axes=oihw");
    assert_memory_equal(c->problem.in[1].data, "\1\4\2\5\3\6", 6);
    assert_refused("relu qu8 x=dump", "x.shape=1x8x8x3");
    assert_refused("relu qu8 x=dump x.shape=z", "x.shape: ");
    assert_refused("relu qu8 x=dump x.shape=5",
                   "too long: the shape 5 takes 5 bytes, and it holds 6");
    assert_refused("relu qu8 x=dump x.shape=2x3 x.axes=nchw", "names 4 axes");
    assert_refused("relu qu8 x=dump x.shape=2x3 x.axes=cc", "twice");
    assert_refused("relu qu8 x=dump x.shape=2x3 x.axes=oc", "'o' of 'oc' is not among 'nhwc'");
}

TEST(per_channel_scales_may_be_a_file) {
    save_as("<f8", "(2,)", (double[]){0.5, 0.1}, 16);
    g_autoptr(Case) c = loaded_case("conv2d qu8 x=1x1x1x1 w=2x1x1x1 w.scale=a.npy w.zero=3,4");
    assert_same(assay_tensor_scale(&c->problem.in[1], 1), 0.1F);
    assert_int_equal(assay_tensor_zero(&c->problem.in[1], 1), 4);
    assert_refused("relu qu8 x=1 x.scale=absent.npy", "no such file");
}

TEST(sixteen_bit_integers_are_the_bits_of_a_bf16) {
    static const char *const descriptions[] = {"<u2", "<i2", "|V2"};
    for (size_t i = 0; i < G_N_ELEMENTS(descriptions); i++) {
        save_as(descriptions[i], "(1,)", "\x20\xc0", 2);
        g_autoptr(ArrayFile) file = array_open("a.npy", ASSAY_BF16, NULL, NULL);
        double value;
        array_read(file, 0, 1, &value);
        assert_same(value, -2.5);
    }
    save_as("<u2", "(1,)", "\x00\xc1", 2);
    assert_refused("relu f16 x=a.npy", "save it as float16");
}

TEST(a_bad_file_names_its_cause) {
    static const char *const headers[][3] = {
        {"|O", "(1,)", "Python objects"},
        {"<c8", "(1,)", "another kind of element"},
        {"<f4", "(3,)", "cut off: the shape 3 takes 12 bytes, and it holds 8"},
        {"<f4", "(0, 2)", "empty"},
        {"<f4", "(1,1,1,1,1,1,2)", "more than 6 axes"},
        {"<f4", "(4294967296, 4294967296)", "overflows"},
        {"<f4", "2", "does not describe"},
        {"<f8", "(1,)", "1e+300, which f32 cannot hold"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        save_as(headers[i][0], headers[i][1], (double[]){1e300}, 8);
        assert_refused("relu f32 x=a.npy", headers[i][2]);
    }
    assert_refused("relu f32 x=a.npy x.shape=2", "a.npy has the shape 1");
    save("a.npy", 4, "{}", "", 0);
    assert_refused("relu f32 x=a.npy", "format version is 4");
    put_file("a.npy", "PK\3\4", 4);
    assert_refused("relu f32 x=a.npy", ".npz");
}

TEST(a_written_file_reads_back_and_no_part_of_it_does) {
    assay_tensor tensor = {.type = ASSAY_S16, .rank = 2, .shape = {1, 2}};
    g_autoptr(GBytes) file = npy_new(&tensor, NULL);
    assert_true(assay_tensor_write(&tensor, 0, 2, (double[]){-300, 7}, NULL));
    const gssize size = (gssize)g_bytes_get_size(file);
    assert_int_equal(size, 128 + 4);
    for (gssize cut = 0; cut < size; cut += 5) {
        put_file("a.npy", g_bytes_get_data(file, NULL), cut);
        assert_refused("relu f32 x=a.npy", cut < 6 ? "not in the .npy format" : "cut off");
    }
    put_file("a.npy", g_bytes_get_data(file, NULL), size);
    assert_reads("relu f32 x=a.npy", (double[]){-300, 7}, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_numeric_type_is_read_in_both_byte_orders),
        cmocka_unit_test(every_version_and_order_is_read),
        cmocka_unit_test(axes_and_raw_dumps_come_out_in_logical_order),
        cmocka_unit_test(per_channel_scales_may_be_a_file),
        cmocka_unit_test(sixteen_bit_integers_are_the_bits_of_a_bf16),
        cmocka_unit_test(a_bad_file_names_its_cause),
        cmocka_unit_test(a_written_file_reads_back_and_no_part_of_it_does),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
