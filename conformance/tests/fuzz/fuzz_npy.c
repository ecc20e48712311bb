/* A .npy file. Its view stays inside it, and as an input it gives its values or a message. */
#include <math.h>

#include "conformance/tests/fuzz/harness.h"

/* ASan does not watch a mapped file. */
static void check_view(const ArrayFile *array) {
    gsize size;
    const char *start = g_bytes_get_data(array->bytes, &size);
    const assay_tensor *view = &array->view;
    int64_t end = (const char *)view->data - start + array->size;
    EXPECT(view->rank >= 1 && view->rank <= ASSAY_MAX_RANK && end > array->size, "a valid view");
    for (int32_t axis = 0; axis < view->rank; axis++) {
        EXPECT(view->shape[axis] > 0 && view->strides[axis] > 0, "a valid axis %d", axis);
        end += (view->shape[axis] - 1) * view->strides[axis];
    }
    EXPECT(end == (int64_t)size, "a view that ends with the file");
}

static void use_as_input(const char *path, const char *type) {
    g_autofree char *key = g_strconcat("x=", path, NULL);
    GError *error = NULL;
    g_autoptr(Case) c = case_from_words((char *[]){"copy", (char *)type, key, NULL}, &error);
    if (!succeeded(c, &error)) {
        return;
    }
    const ArrayFile *array = c->slots[0].file;
    check_view(array);
    const assay_tensor *x = &c->problem.in[0];
    const int64_t count = assay_tensor_count(x);
    g_autofree double *saved = g_new(double, count);
    g_autofree double *loaded = g_new(double, count);
    array_read(array, 0, count, saved);
    if (!succeeded(case_load(c, 1, &error), &error)) {
        return;
    }
    assay_tensor_read(x, 0, count, loaded, NULL);
    for (int64_t i = 0; i < count; i++) {
        const double wanted =
            assay_type_is_float(x->type) ? assay_round_to(x->type, saved[i]) : saved[i];
        EXPECT(loaded[i] == wanted || (isnan(loaded[i]) && isnan(wanted)),
               "element %" PRId64 " as %s is %.17g, not %.17g", i, type, wanted, loaded[i]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const types[] = {"f32", "f16", "bf16", "s32", "u8"};
    g_autofree char *path = scratch_file("input.npy", data, size);
    /* The last byte is an element's, so it can choose the type without spoiling the file. */
    use_as_input(path, types[size ? data[size - 1] % G_N_ELEMENTS(types) : 0]);
    return 0;
}
