/* assay show */
#include "assay/print.h"
#include "conformance/cli/command.h"

typedef struct {
    char *type;
    char *shape;
    char *precision;
    char *delimiter;
    gboolean unaligned;
} Options;

static int32_t natural_type(const ArrayFile *file) {
    if (file->kind == 'f') {
        return file->size == 2 ? ASSAY_F16 : ASSAY_F32;
    }
    return file->size == 1                        ? (file->kind == 'i' ? ASSAY_S8 : ASSAY_U8)
           : file->size == 2 && file->kind == 'i' ? ASSAY_S16
                                                  : ASSAY_S32;
}

static ArrayFile *open_file(const char *path, const Options *options, int32_t *type,
                            GError **error) {
    assay_tensor raw = {0};
    *type = options->type ? parse_type(options->type, error) : ASSAY_ABSENT;
    if ((options->type && *type == ASSAY_ABSENT) ||
        (options->shape &&
         !((options->type || REJECT(error, "a raw dump needs --type as well as --shape")) &&
           parse_shape(options->shape, &raw, error)))) {
        return NULL;
    }
    ArrayFile *file = array_open(path, *type, options->shape ? &raw : NULL, error);
    *type = file && !options->type ? natural_type(file) : *type;
    return file;
}

static bool convert(const ArrayFile *file, const assay_tensor *tensor, GError **error) {
    for (int64_t index = 0; index < assay_tensor_count(tensor); index++) {
        double value;
        array_read(file, index, 1, &value);
        if (!type_holds(tensor->type, value)) {
            return REJECT(error, "%s holds %s, which %s cannot hold", file->path,
                          number_text(value).text, assay_format_of(tensor->type)->name);
        }
        assay_store(tensor->type, (char *)tensor->data + index * assay_type_size(tensor->type), 0,
                    1, &value);
    }
    return true;
}

static bool show_file(const char *path, const Options *options, GError **error) {
    int64_t precision = ASSAY_PRECISION_DEFAULT;
    if (g_strcmp0(options->precision, "full") == 0) {
        precision = ASSAY_PRECISION_FULL;
    } else if (options->precision &&
               !parse_integer(options->precision, 1, ASSAY_MAX_PRECISION, &precision, NULL)) {
        return REJECT(error, "--precision is 1 to %d digits, or full", ASSAY_MAX_PRECISION);
    }
    int32_t type;
    g_autoptr(ArrayFile) file = open_file(path, options, &type, error);
    if (!file) {
        return false;
    }
    assay_tensor tensor = file->view;
    tensor.type = type;
    g_autoptr(GBytes) memory = npy_new(&tensor, error);
    if (!memory || !convert(file, &tensor, error)) {
        return false;
    }
    const assay_print_format format = {.precision = (int32_t)precision,
                                       .unaligned = options->unaligned,
                                       .element_delimiter = options->delimiter};
    assay_error cause;
    fprintf(stderr, "%s %s%s\n", assay_format_of(type)->name, shape_text(&tensor).text,
            file->kind == 'f' && file->size > assay_type_size(type) ? ", rounded from a wider type"
                                                                    : "");
    return assay_tensor_print(&tensor, &format, stdout, &cause) ||
           REJECT(error, "%s", cause.message);
}

static ExitStatus show(Invocation *invocation, GError **error) {
    Options options = {0};
    const GOptionEntry entries[] = {
        TEXT_OPTION("precision", 0, &options.precision, "N",
                    "Significant digits, or full; 6 by default"),
        TEXT_OPTION("delimiter", 0, &options.delimiter, "TEXT",
                    "Between values; a space by default"),
        {"no-align", 0, 0, G_OPTION_ARG_NONE, &options.unaligned, "Does not align the columns",
         NULL},
        TEXT_OPTION("type", 0, &options.type, "T", "The type of a raw dump, or bf16 for bits"),
        TEXT_OPTION("shape", 0, &options.shape, "SHAPE", "The shape of a raw dump"),
        G_OPTION_ENTRY_NULL,
    };
    char **operands = parse_options(invocation, entries, NULL, error);
    const bool shown = operands &&
                       (g_strv_length(operands) == 1 || REJECT(error, "show takes one file")) &&
                       show_file(*operands, &options, error);
    return shown ? EXIT_NOTHING_FAILED : EXIT_BAD_INPUT;
}

const Command show_command = {"show", "FILE", "Prints an array",
                              "assay show out.npy --precision full", show};
