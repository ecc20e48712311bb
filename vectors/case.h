/* A case: one line that names a test completely. */
#ifndef VECTORS_CASE_H
#define VECTORS_CASE_H

#include "assay/operator.h"
#include "vectors/array_file.h"

#define LONGEST_LINE 65536
#define MOST_ELEMENTS (INT64_C(1) << 30) /* in all the tensors of a case */
#define MOST_WORK (INT64_C(1) << 42)     /* outputs times terms */
#define LARGEST_SPAN (INT64_C(1) << 35)  /* the bytes of a tensor as a backend gets it */
#define MOST_THREADS 256
#define MISALIGN_MODULUS 64

/* A slot is the position of an input, or this for the output. */
#define OUT_SLOT ASSAY_MAX_INPUTS
#define SLOT_COUNT (ASSAY_MAX_INPUTS + 1)

/* The keys of a tensor T: T itself, T.shape, T.axes and so on, in the order that lines print them. */
typedef enum {
    KEY_TENSOR,
    KEY_SHAPE,
    KEY_AXES,
    KEY_TYPE,
    KEY_SCALE,
    KEY_ZERO,
    KEY_VALUES,
    KEY_DATA,
    KEY_RANGE,
    KEY_SEED,
    KEY_PAD,
    KEY_STRIDES,
    KEY_MISALIGN,
    TENSOR_KEY_COUNT
} TensorKey;

extern const char *const tensor_key_suffixes[TENSOR_KEY_COUNT];

typedef struct {
    char *given[TENSOR_KEY_COUNT]; /* the text of each key, or NULL */
    ArrayFile *file;               /* in logical order */
    GArray *values;                /* doubles, from T.values */
    bool drawn;                    /* generated, from the three members below */
    int32_t data;
    int64_t seed;
    double range[2];
    float *scales; /* per channel, or NULL */
    int32_t *zeros;
    int64_t strides[ASSAY_MAX_RANK]; /* as a backend gets the tensor */
    int32_t misalign;                /* its address modulo MISALIGN_MODULUS, or -1 for any */
} Slot;

typedef struct {
    assay_problem
        problem; /* dense; `needs` includes the layout; the inputs have data once loaded */
    assay_traits traits;
    int32_t type; /* the line's TYPE */
    int32_t data;
    int64_t seed;
    bool nchw;
    bool inplace;
    bool sealed; /* its line may not name a file */
    Slot slots[SLOT_COUNT];
    ASSAY_ALIGN(4) char params[ASSAY_MAX_PARAMS_SIZE];
} Case;

Case *case_parse(const char *line, GError **error);

/* The same for a line that is already split into at least one word. */
Case *case_from_words(char *const *words, GError **error);

/* The same for words that came from elsewhere, and so may not name a file. */
Case *case_without_files(char *const *words, GError **error);

void case_free(Case *c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Case, case_free)

/* The canonical line: keys in one order, scales spelled out, default parameters left out. */
char *case_format(const Case *c);

/* "3,3": the value of a parameter as a line gives it. */
char *field_text(const assay_field *field, const void *params);

/* The operator with a name in any letter case, or NULL and an error. */
const assay_operator *parse_operator(const char *word, GError **error);

/* Gives the inputs their elements. */
bool case_load(Case *c, int32_t threads, GError **error);

/* The role of an input's slot; NULL for the output and for slots that the operator lacks. */
const assay_role *case_role(const Case *c, int32_t slot);

/* "x", "out"; NULL for slots that the operator lacks. */
const char *case_tensor_name(const Case *c, int32_t slot);

/* The letters of a tensor's logical axes, or NULL if they have none. */
const char *case_tensor_axes(const Case *c, int32_t slot);

/* The elements in all the tensors. */
int64_t case_size(const Case *c);

static inline const assay_tensor *case_tensor(const Case *c, int32_t slot) {
    return slot == OUT_SLOT ? &c->problem.out : &c->problem.in[slot];
}

/* The steps of case_parse, once `given` is filled in. */
bool case_read_tensors(Case *c, GError **error);
bool case_lay_out(Case *c, GError **error);

/* Adds "T.key: " to an error, and returns false. */
bool case_blame(const Case *c, int32_t slot, TensorKey key, GError **error);

#endif
