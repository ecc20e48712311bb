/* The kinds of generated data. An element depends only on the source and its index. */
#ifndef VECTORS_DATA_H
#define VECTORS_DATA_H

#include "assay/tensor.h"

typedef struct {
    const assay_tensor *tensor;
    int32_t kind; /* a position in data_kind_names() */
    uint64_t seed;
    int32_t position; /* among the operator's inputs */
    double range[2];  /* of uniform data, in stored values */
    int64_t terms;    /* see assay_traits */
    bool is_bias;
} DataSource;

/* NULL-terminated; the first is the default, `uniform`. */
const char *const *data_kind_names(void);

/* Writes up to BLOCK_ELEMENTS elements of the source's tensor, which is dense. */
void data_fill(const DataSource *source, int64_t first, int64_t count);

/* The stored value whose bits are the low ones of `pattern`. */
double pattern_value(int32_t type, uint32_t pattern);

/* Memory for a tensor's elements, for g_free; NULL if there is not enough. */
void *data_allocate(size_t size);

#endif
