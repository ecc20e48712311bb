/* Arrays in files: NumPy's .npy, and raw dumps. */
#ifndef VECTORS_ARRAY_FILE_H
#define VECTORS_ARRAY_FILE_H

#include "vectors/text.h"

typedef struct {
    char *path;
    GBytes *bytes;     /* the whole file */
    assay_tensor view; /* the shape, and strides in bytes; it has no type */
    char kind;         /* NumPy's f, i, u or b, or B for the bits of a bf16 */
    int32_t size;      /* of an element */
    bool swapped;      /* in the other byte order */
} ArrayFile;

/* Opens a .npy file or, if `raw_shape` is given and the file is not one, a dump of that shape with
 * elements of `type`. For bf16, 16-bit integers are read as bits. */
ArrayFile *array_open(const char *path, int32_t type, const assay_tensor *raw_shape,
                      GError **error);

/* The same for a file's contents, of which it takes a reference. `path` is only its name. */
ArrayFile *array_parse(GBytes *bytes, const char *path, int32_t type, const assay_tensor *raw_shape,
                       GError **error);

/* A .npy file in memory, as npy_new makes it. */
ArrayFile *array_new(assay_tensor *tensor, GError **error);

/* Whether the elements are stored as a type's are, in either byte order. */
bool array_has_type(const ArrayFile *array, int32_t type);

/* NumPy's name for the elements, such as "float32". */
ShortText array_type_text(const ArrayFile *array);

void array_close(ArrayFile *array);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ArrayFile, array_close)

/* Reads the `count` elements from index `first` of the view, exactly as they are. */
void array_read(const ArrayFile *array, int64_t first, int64_t count, double *values);

/* Whether a given value may be converted: a float may be rounded, but not to infinity. */
bool type_holds(int32_t type, double value);

/* Reorders the axes of a view from the letters `from` to the letters `to`. An axis of extent 1 may
 * be in only one of them. */
bool reorder_axes(assay_tensor *view, const char *from, const char *to, GError **error);

/* A whole .npy file in memory, with room for the elements of `tensor`, which is made a dense view
 * of them. */
GBytes *npy_new(assay_tensor *tensor, GError **error);

#endif
