#include "reference/fail.h"

#include <stdarg.h>
#include <stdio.h>

void assay_set_error(assay_error *error, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
}

ShapeText assay_shape_text(const assay_tensor *tensor) {
    ShapeText shape = {""};
    size_t length = 0;
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        length += (size_t)snprintf(shape.text + length, sizeof shape.text - length, "%s%" PRId64,
                                   axis ? "x" : "", tensor->shape[axis]);
    }
    return shape;
}
