#include "assay/print.h"

#include "assay/layout.h"
#include "assay/window.h"
#include "reference/fail.h"
#include "reference/rows.h"

typedef struct {
    const assay_tensor *tensor;
    assay_print_format format; /* with the defaults filled in */
    FILE *stream;
} Printer;

static assay_window printed_window(const assay_tensor *tensor, int32_t region) {
    assay_tensor part = *tensor;
    assay_padding padding = {0};
    switch (region) {
    case ASSAY_PRINT_VALID:
        break;
    case ASSAY_PRINT_FULL:
        padding = tensor->padding;
        /* fall through */
    case ASSAY_PRINT_NO_PADDING:
        part.partly_valid = false;
        break;
    default:
        ASSAY_UNREACHABLE();
    }
    assay_window window;
    assay_window_of(&part, 1, &window, NULL);
    assay_range *columns = &window.axes[window.rank - 1];
    *columns = (assay_range){columns->start - padding.left, columns->end + padding.right, 1};
    if (window.rank > 1) {
        assay_range *rows = columns - 1;
        *rows = (assay_range){rows->start - padding.top, rows->end + padding.bottom, 1};
    }
    return window;
}

/* Prints the points of a plane at a width, or only measures them if that is negative. Returns the
 * width of the widest value. */
static int visit_plane(const Printer *printer, assay_cursor cursor, int width) {
    const assay_tensor *tensor = printer->tensor;
    const assay_range *columns = &cursor.window.axes[tensor->rank - 1];
    const int64_t size = assay_type_size(tensor->type);
    int widest = 0;
    while (assay_cursor_next(&cursor)) {
        for (int32_t component = 0; component < assay_tensor_components(tensor); component++) {
            double value;
            char text[ASSAY_MAX_PRECISION + 16];
            assay_load(tensor->type,
                       (const char *)assay_tensor_at(tensor, cursor.at) + component * size, 0, 1,
                       &value);
            const int length = snprintf(text, sizeof text, "%.*g", (int)printer->format.precision,
                                        isnan(value) ? NAN : value);
            const bool ends_row = cursor.at[tensor->rank - 1] == columns->end - 1 &&
                                  component == assay_tensor_components(tensor) - 1;
            widest = length > widest ? length : widest;
            if (width >= 0) {
                fprintf(printer->stream, "%*s%s", width, text,
                        ends_row ? printer->format.row_delimiter
                                 : printer->format.element_delimiter);
            }
        }
    }
    return widest;
}

static assay_print_format with_defaults(assay_print_format format, int32_t type) {
    const int32_t digits = format.precision == ASSAY_PRECISION_FULL ? 9
                           : format.precision                       ? format.precision
                                                                    : 6;
    format.precision = assay_type_is_float(type) ? digits : 10;
    format.element_delimiter = format.element_delimiter ? format.element_delimiter : " ";
    format.row_delimiter = format.row_delimiter ? format.row_delimiter : "\n";
    return format;
}

bool assay_tensor_print(const assay_tensor *tensor, const assay_print_format *format, FILE *stream,
                        assay_error *error) {
    const assay_print_format given = format ? *format : (assay_print_format){0};
    if (!assay_check_data(tensor, error)) {
        return false;
    }
    if (!stream || given.region < ASSAY_PRINT_VALID || given.region > ASSAY_PRINT_FULL ||
        given.precision < ASSAY_PRECISION_FULL || given.precision > ASSAY_MAX_PRECISION) {
        return FAIL(error, "the stream is NULL, or the region or the precision is out of range");
    }
    const Printer printer = {tensor, with_defaults(given, tensor->type), stream};
    const assay_window window = printed_window(tensor, given.region);
    if (!assay_window_check(&window, error)) {
        return false;
    }
    int64_t plane = 1;
    for (int32_t axis = window.rank - 1; axis >= 0 && axis >= window.rank - 2; axis--) {
        plane *= window.axes[axis].end - window.axes[axis].start;
    }
    for (int64_t first = 0; first < assay_window_count(&window) && !ferror(stream);
         first += plane) {
        assay_cursor cursor;
        assay_cursor_start(&cursor, &window, first, plane, NULL);
        fputs(first > 0 ? printer.format.row_delimiter : "", stream);
        visit_plane(&printer, cursor, given.unaligned ? 0 : visit_plane(&printer, cursor, -1));
    }
    return !ferror(stream) || FAIL(error, "the stream cannot be written");
}
