/* A binding is what the library's host code would make of a problem: a kernel, its build options, and
 * each tensor's padding and window. An operator is a function that makes one, and a row of a table. */
#ifndef BACKENDS_ACL_OPENCL_BINDING_H
#define BACKENDS_ACL_OPENCL_BINDING_H

#include "conformance/backends/common/opencl.h"

#define MOST_OPERANDS 6
#define MOST_SCALARS 4
/* The library counts axes from the innermost. */
#define AXIS_X (ASSAY_MAX_RANK - 1)
#define AXIS_Y (ASSAY_MAX_RANK - 2)
#define AXIS_Z (ASSAY_MAX_RANK - 3)
#define AXIS_W (ASSAY_MAX_RANK - 4)

typedef struct {
    assay_tensor tensor; /* the runner's, with every axis, in the library's order */
    int32_t dimensions;  /* the axes that the kernel takes strides for */
    int64_t steps[4];    /* the elements between work-items on x, y, z and w */
    assay_padding padding;
    assay_padding border; /* the part of the padding that is filled */
    bool replicates;      /* the border repeats the edge, in place of `constant` */
    double constant;
    bool starts_in_border; /* the first window begins at the border's corner */
    bool whole;            /* every launch sees all of it, like weights */
} Operand;

typedef union {
    cl_int integer;
    cl_float real;
} Scalar;

typedef struct {
    const char *marker; /* text that only the kernel's program has; NULL for the kernel's name */
    char kernel[64];
    char options[1024];
    Operand operands[MOST_OPERANDS];
    size_t operand_count;
    Operand *out; /* its steps give the work-items */
    Scalar scalars[MOST_SCALARS];
    size_t scalar_count;
    int32_t rounding;
} Binding;

/* The `data` of a row. A message from `bind` declines the problem. */
typedef struct {
    const char *(*bind)(const assay_problem *problem, const char *function, Binding *binding);
    const char *function; /* the library's name for the operator */
} Binder;

extern const assay_steps bound_steps;
extern const assay_kernel acl_activations[], acl_elementwise[], acl_pooling[], acl_normalization[],
    acl_convolutions[];

/* Tensors are copied into padded memory, so every row takes any strides. */
#define BOUND_ROW(op, signatures, accepts, bind, function)                                         \
    {                                                                                              \
        op, signatures, ASSAY_CAN_STRIDES | ASSAY_CAN_NCHW | (accepts), &bound_steps,              \
            &(const Binder){bind, function},                                                       \
    }

void name_kernel(Binding *binding, const char *format, ...) ASSAY_PRINTF(2, 3);

/* Adds a macro, NAME or NAME=VALUE, to the build options. */
void define(Binding *binding, const char *format, ...) ASSAY_PRINTF(2, 3);
void define_real(Binding *binding, const char *name, float value);

/* SCALE_SUFFIX and OFFSET_SUFFIX. */
void define_quantization(Binding *binding, const char *suffix, const assay_tensor *tensor);

/* The activation that limits a float output, if the limits are not infinite. */
const char *define_clamp(Binding *binding, const assay_tensor *out, const float *clamp);

/* Adds an argument whose work-items take `vector` elements of a row each, and pads its rows to that. */
Operand *add_operand(Binding *binding, const assay_tensor *tensor, int32_t dimensions,
                     int64_t vector);

/* The work-items on an axis, counted from x. */
int64_t items_on(const Operand *out, int32_t dimension);

/* Slides windows over the planes of `in`, from the corner of `pad`, and pads it for work-items that
 * read `columns` by `rows` elements. Pairs and `pad` are in the specification's order. */
void slide_over(Operand *in, const Operand *out, const int32_t *stride, const int32_t *pad,
                int64_t columns, int64_t rows);

/* An image with its axes in the order of the case's layout. */
assay_tensor in_layout(const assay_problem *problem, const assay_tensor *image);

const char *cl_type(const assay_tensor *tensor);
bool same_quantization(const assay_tensor *a, const assay_tensor *b);
bool is_clamped(const float *clamp);

/* The code nearest to a real, as the library's host code finds it. */
int32_t code_of(const assay_tensor *tensor, float real);

/* Reads the library's file, whose texts last until close_library(). */
const char *open_library(const char *path, const char **version);
void close_library(void);

/* The shortest program that has the marker, or NULL. Programs contain those that they include. */
const char *find_program(const char *marker);

/* The bytes of an operand with its padding. */
int64_t padded_size(const Operand *operand);

/* Copies the operands into padded memory, runs the kernel on each slice and copies the output back. */
const char *run_binding(const Binding *binding, const OpenclKernel *kernel);

#endif
