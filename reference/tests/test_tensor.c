/* The tensor library. */
#include "reference/tests/support.h"

static assay_error error;

static assay_tensor dense(int32_t type, int32_t rank, const int64_t *shape, void *data) {
    assay_tensor tensor;
    assert_true(assay_tensor_init(&tensor, type, rank, shape, data, NULL));
    return tensor;
}

static void assert_prints(const assay_tensor *tensor, assay_print_format format,
                          const char *expected) {
    char text[512] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    assert_true(assay_tensor_print(tensor, &format, stream, NULL));
    fclose(stream);
    assert_string_equal(text, expected);
}

TEST(padding_surrounds_each_plane) {
    assay_tensor tensor = dense(ASSAY_S16, 3, (int64_t[]){2, 3, 4}, NULL);
    assert_true(assay_tensor_lay_out(&tensor, 3, (assay_padding){1, 0, 2, 5}, NULL));
    assert_true(assay_tensor_lay_out(&tensor, 3, (assay_padding){0, 2, 1, 0}, NULL));
    assert_memory_equal(tensor.strides, ((int64_t[]){396, 66, 6}), 3 * sizeof(int64_t));
    assert_int_equal(assay_tensor_buffer_size(&tensor), 792);
    char buffer[792];
    assert_fails(assay_tensor_attach(&tensor, buffer, 791, &error), "792 bytes");
    assert_true(assay_tensor_attach(&tensor, buffer, 792, NULL));
    assert_ptr_equal(tensor.data, buffer + 66 + 12);
    assert_fails(assay_tensor_lay_out(&tensor, 1, (assay_padding){0}, &error), "has data");
}

TEST(components_are_interleaved) {
    uint8_t pixels[] = {1, 2, 3, 0, 0, 0, 4, 5, 6, 0, 0, 0};
    assay_tensor image = dense(ASSAY_U8, 2, (int64_t[]){2, 1}, NULL);
    assert_true(assay_tensor_lay_out(&image, 3, (assay_padding){.right = 1}, NULL));
    assert_true(assay_tensor_attach(&image, pixels, sizeof pixels, NULL));
    assert_true(assay_tensor_write(&image, 1, 1, (double[]){7, 8, 9}, NULL));
    double values[6];
    assert_true(assay_tensor_read(&image, 0, 2, values, NULL));
    assert_memory_equal(values, ((double[]){1, 2, 3, 7, 8, 9}), sizeof values);
    assert_prints(&image, (assay_print_format){.region = ASSAY_PRINT_FULL},
                  "1 2 3 0 0 0\n7 8 9 0 0 0\n");
    assay_problem problem = {.op = "copy", .in = {image}};
    assert_fails(assay_problem_complete(&problem, &error), "one component");
    assay_tensor grey = dense(ASSAY_U8, 2, (int64_t[]){2, 3}, pixels);
    assert_fails(assay_tensor_copy(&grey, &image, &error), "components");
}

TEST(a_copy_into_a_larger_tensor_carries_the_valid_region_and_touches_nothing_else) {
    int8_t small[] = {1, 2, 3, -4};
    int8_t large[40];
    memset(large, 9, sizeof large);
    assay_tensor source = dense(ASSAY_S8, 2, (int64_t[]){2, 2}, small);
    assay_tensor target = dense(ASSAY_S8, 3, (int64_t[]){2, 2, 3}, NULL);
    assert_true(assay_tensor_lay_out(&target, 1, (assay_padding){.top = 1, .left = 1}, NULL));
    assert_true(assay_tensor_attach(&target, large, sizeof large, NULL));
    assert_true(assay_tensor_copy(&target, &source, NULL));
    assert_prints(&target, (assay_print_format){0}, " 1  2\n 3 -4\n");
    assert_prints(&target, (assay_print_format){ASSAY_PRINT_NO_PADDING, 0, true, ",", ";"},
                  "1,2,9;3,-4,9;;9,9,9;9,9,9;");
    assert_prints(&target, (assay_print_format){ASSAY_PRINT_FULL, 0, true, "", "/"},
                  "9999/9129/93-49//9999/9999/9999/");
    assert_true(assay_tensor_set_valid_region(&source, &(assay_region){{1, 0}, {1, 2}}, NULL));
    assert_true(assay_tensor_copy(&target, &source, NULL));
    assert_true(assay_tensor_copy(&target, &target, NULL));
    assert_prints(&target, (assay_print_format){0}, " 3 -4\n");
    assert_fails(assay_tensor_copy(&source, &target, &error), "s8 2x2x3 does not fit in s8 2x2");
    source.type = ASSAY_U8;
    assert_fails(assay_tensor_copy(&target, &source, &error), "does not fit");
}

TEST(precision_affects_floats_only) {
    const assay_tensor real = dense(ASSAY_F32, 1, (int64_t[]){2}, (float[]){1 / 3.0F, -NAN});
    assert_prints(&real, (assay_print_format){0}, "0.333333      nan\n");
    assert_prints(&real, (assay_print_format){.precision = 2}, "0.33  nan\n");
    assert_prints(&real, (assay_print_format){.precision = ASSAY_PRECISION_FULL, .unaligned = true},
                  "0.333333343 nan\n");
    const assay_tensor whole = dense(ASSAY_S32, 1, (int64_t[]){1}, (int32_t[]){INT32_MIN});
    assert_prints(&whole, (assay_print_format){.precision = 2}, "-2147483648\n");
    assert_fails(assay_tensor_print(&whole, &(assay_print_format){.region = 3}, stdout, &error),
                 "out of range");
    assert_fails(assay_tensor_print(NULL, NULL, stdout, &error), "NULL");
    assert_fails(assay_tensor_print(&whole, NULL, stdin, &error), "cannot be written");
}

TEST(a_view_shares_memory_and_takes_its_part_of_everything) {
    uint8_t codes[] = {0, 0, 0, 0, 0, 1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9};
    assay_tensor parent = dense(ASSAY_QU8, 2, (int64_t[]){3, 3}, NULL);
    parent.quantization = (assay_quantization){0, 0, (float[]){1, 2, 3}, (int32_t[]){4, 5, 6}, 0};
    assert_true(assay_tensor_lay_out(&parent, 1, (assay_padding){.top = 1, .left = 1}, NULL));
    assert_true(assay_tensor_attach(&parent, codes, sizeof codes, NULL));
    assert_true(assay_tensor_set_valid_region(&parent, &(assay_region){{0, 1}, {2, 2}}, NULL));
    assay_tensor view;
    assert_true(assay_tensor_view(&parent, &(assay_region){{1, 0}, {2, 2}}, &view, NULL));
    assert_prints(&view, (assay_print_format){0}, "5\n");
    assert_prints(&view, (assay_print_format){.region = ASSAY_PRINT_FULL}, "0 4 5\n0 7 8\n");
    assert_same(assay_tensor_scale(&view, 0), 2);
    assert_int_equal(assay_tensor_zero(&view, 1), 6);
    assert_true(assay_tensor_view(&parent, &(assay_region){{2, 0}, {1, 1}}, &view, NULL));
    assert_prints(&view, (assay_print_format){0}, "");
    assert_true(assay_tensor_write(&view, 0, 1, (double[]){70}, NULL));
    assert_int_equal(codes[13], 70);
    assert_fails(assay_tensor_view(&parent, &(assay_region){{2, 0}, {2, 1}}, &view, &error),
                 "on axis 0");
    assert_fails(assay_tensor_view(&parent, &(assay_region){{3, 0}, {0, 1}}, &view, &error),
                 "empty");
    assert_fails(assay_tensor_set_valid_region(&parent, NULL, &error), "NULL");
    assert_true(assay_tensor_is_used(&parent));
    assay_tensor_mark_as_unused(&parent);
    assert_false(assay_tensor_is_used(&parent));
}

TEST(shapes_give_strides_and_offsets) {
    const int64_t shape[] = {2, 3, 4, 5};
    int64_t strides[4];
    int64_t value;
    assert_true(assay_shape_strides(4, shape, strides, &value, NULL));
    assert_memory_equal(strides, ((int64_t[]){60, 20, 5, 1}), sizeof strides);
    assert_int_equal(value, 120);
    assert_true(assay_shape_offset(4, shape, (int64_t[]){1, 2, 3, 4}, &value, NULL));
    assert_int_equal(value, 119);
    assert_fails(assay_shape_offset(4, shape, (int64_t[]){1, 3, 0, 0}, &value, &error),
                 "outside axis 1");
    assert_fails(assay_shape_offset(4, shape, NULL, &value, &error), "NULL");
    assert_fails(assay_shape_offset(0, shape, shape, &value, &error), "1 to 6 axes");
    assert_fails(assay_shape_strides(2, (int64_t[]){INT64_MAX, 2}, strides, &value, &error),
                 "overflows");
    assert_fails(assay_shape_strides(4, shape, NULL, &value, &error), "NULL");
}

static void assert_invalid(assay_tensor tensor, const char *cause) {
    assay_window window;
    assert_fails(assay_tensor_check(&tensor, &error), cause);
    assert_false(assay_tensor_lay_out(&tensor, 1, (assay_padding){0}, NULL));
    assert_false(assay_tensor_attach(&tensor, &window, 1, NULL));
    assert_false(assay_window_of(&tensor, 1, &window, NULL));
    assert_int_equal(assay_tensor_buffer_size(&tensor), 0);
    assert_int_equal(assay_tensor_valid_region(&tensor).shape[0], 0);
}

TEST(invalid_tensors_are_errors) {
#define ROW(element_type, ...)                                                                     \
    (assay_tensor){.type = element_type, .rank = 1, .shape = {4}, __VA_ARGS__}
    assert_invalid((assay_tensor){.type = 99}, "not a type");
    assert_invalid((assay_tensor){.type = ASSAY_U8, .rank = 1}, "at least 1");
    assert_invalid(ROW(ASSAY_U8, .strides = {-1}), "stride is at least 0");
    assert_invalid(ROW(ASSAY_U8, .strides = {INT64_MAX}), "overflows");
    assert_invalid(ROW(ASSAY_U8, .components = -1), "components");
    assert_invalid(ROW(ASSAY_U8, .padding = {.top = 1}), "no top or bottom");
    assert_invalid(ROW(ASSAY_U8, .partly_valid = true, .valid = {{INT64_MAX}, {INT64_MAX}}),
                   "not inside");
    assert_invalid(
        ROW(ASSAY_QU8, .quantization = {.channel_zeros = (int32_t[4]){0}, .channel_axis = 1}),
        "channel axis");
    assay_tensor matrix = dense(ASSAY_U8, 2, (int64_t[]){1 << 20, 1 << 20}, NULL);
    assert_fails(assay_tensor_lay_out(&matrix, 0, (assay_padding){0}, &error), "at least 1");
    assert_fails(
        assay_tensor_lay_out(&matrix, 1, (assay_padding){INT32_MAX, 0, INT32_MAX, 0}, &error),
        "overflows");
    assay_tensor row = ROW(ASSAY_U8, .strides = {1});
    assert_fails(assay_tensor_lay_out(&row, 1, (assay_padding){.top = 1}, &error),
                 "no top or bottom");
    matrix.padding.left = 1;
    assert_invalid(matrix, "no room");
    assert_fails(assay_tensor_init(NULL, ASSAY_U8, 1, matrix.shape, NULL, &error), "NULL");
}

static assay_window random_window(uint64_t *random) {
    assay_window window = {.rank = 1 + (int32_t)(next_random(random) % ASSAY_MAX_RANK)};
    for (int32_t axis = 0; axis < window.rank; axis++) {
        const int64_t start = (int64_t)(next_random(random) % 5) - 2;
        const int64_t step = 1 + (int64_t)(next_random(random) % 3);
        const int64_t steps = (int64_t)(next_random(random) % 25 + 7) / 8;
        window.axes[axis] = (assay_range){start, start + step * steps, step};
    }
    return window;
}

/* The number of a point in its window, worked out from its coordinates. */
static int64_t number_of(const assay_window *window, const int64_t *at) {
    int64_t number = 0;
    for (int32_t axis = 0; axis < window->rank; axis++) {
        const assay_range *range = &window->axes[axis];
        assert_true(at[axis] >= range->start && at[axis] < range->end &&
                    (at[axis] - range->start) % range->step == 0);
        number = number * ((range->end - range->start) / range->step) +
                 (at[axis] - range->start) / range->step;
    }
    return number;
}

TEST(the_parts_of_a_window_visit_each_point_once) {
    uint64_t random = 3;
    for (int32_t round = 0; round < 300; round++) {
        const assay_window window = random_window(&random);
        const int32_t axis = (int32_t)(next_random(&random) % (uint64_t)window.rank);
        const int32_t parts = 1 + round % 5;
        uint8_t visits[729] = {0};
        assay_cursor cursor;
        for (int32_t part = 0; part < parts; part++) {
            assay_window own;
            assert_true(assay_window_split(&window, axis, part, parts, &own, NULL));
            assert_true(assay_cursor_start(&cursor, &own, 0, assay_window_count(&own), NULL));
            while (assay_cursor_next(&cursor)) {
                visits[number_of(&window, cursor.at)]++;
            }
        }
        const int64_t count = assay_window_count(&window);
        for (int64_t i = 0; i < count; i++) {
            assert_int_equal(visits[i], 1);
        }
        int64_t expected = count / 3;
        assert_true(assay_cursor_start(&cursor, &window, expected, count / 2, NULL));
        while (assay_cursor_next(&cursor)) {
            assert_int_equal(number_of(&window, cursor.at), expected++);
        }
        assert_int_equal(expected, count / 3 + count / 2);
    }
}

TEST(an_operand_follows_the_cursor_and_may_be_broadcast) {
    const assay_tensor tensor = dense(ASSAY_F32, 2, (int64_t[]){3, 10}, NULL);
    assay_window window;
    assay_cursor cursor;
    int64_t at[2];
    assert_true(assay_window_of(&tensor, 4, &window, NULL));
    assert_int_equal(window.axes[1].end, 12);
    assert_true(assay_cursor_start(&cursor, &window, 8, 1, NULL));
    assert_fails(assay_cursor_follow(&cursor, &window, at, &error), "at a point");
    assert_true(assay_cursor_next(&cursor));
    assert_true(
        assay_cursor_follow(&cursor, &(assay_window){2, {{5, 5, 0}, {1, 25, 8}}}, at, NULL));
    assert_memory_equal(at, ((int64_t[]){5, 17}), sizeof at);
    assert_fails(
        assay_cursor_follow(&cursor, &(assay_window){2, {{0, 2, 1}, {0, 3, 1}}}, at, &error),
        "too few steps");
    assert_fails(assay_cursor_follow(&cursor, NULL, at, &error), "1 to 6 axes");
    assert_fails(assay_window_of(&tensor, 0, &window, &error), "no step");
    assert_fails(assay_window_split(&window, 0, 2, 2, &window, &error), "no part 2 of 2");
    assert_fails(assay_cursor_start(&cursor, &window, 8, 2, &error), "not in the window");
    assert_fails(assay_cursor_start(NULL, &window, 0, 0, &error), "NULL");
    const assay_window uneven = {1, {{0, 5, 2}}};
    assert_fails(assay_cursor_start(&cursor, &uneven, 0, 1, &error), "do not lead");
    assert_false(assay_cursor_next(&cursor));
    assert_false(assay_window_split(&uneven, 0, 0, 1, &window, NULL));
    assert_int_equal(assay_window_count(
                         &(assay_window){2, {{0, INT64_C(1) << 40, 1}, {0, INT64_C(1) << 40, 1}}}),
                     -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(padding_surrounds_each_plane),
        cmocka_unit_test(components_are_interleaved),
        cmocka_unit_test(
            a_copy_into_a_larger_tensor_carries_the_valid_region_and_touches_nothing_else),
        cmocka_unit_test(precision_affects_floats_only),
        cmocka_unit_test(a_view_shares_memory_and_takes_its_part_of_everything),
        cmocka_unit_test(shapes_give_strides_and_offsets),
        cmocka_unit_test(invalid_tensors_are_errors),
        cmocka_unit_test(the_parts_of_a_window_visit_each_point_once),
        cmocka_unit_test(an_operand_follows_the_cursor_and_may_be_broadcast),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
