/* The cases of the linear family: generate_linear.c chooses sizes, and generate_linear_values.c values. */
#ifndef VECTORS_GENERATE_LINEAR_H
#define VECTORS_GENERATE_LINEAR_H

#include "vectors/factors.h"

/* The sizes of one problem, whichever operator it is for. */
typedef struct {
    Sliding sliding; /* a matrix product takes its rows from the image's pixels */
    int32_t batch;
    int32_t inputs;  /* the channels of x */
    int32_t outputs; /* for a depthwise convolution, those of each input */
    int32_t groups;
} Sizes;

typedef struct {
    int32_t terms;    /* of a typical sum */
    int32_t channels; /* of the output */
} Sums;

/* Puts the tensors and the geometry of the generator's operator. */
Sums put_linear_tensors(Generator *g, const Sizes *sizes);

/* The clauses that any case of the signature aims at. */
const char *linear_clauses(const Generator *g);

/* Puts a kind of data, and scales to suit it. Returns the size of a typical result, in real units. */
double put_linear_data(Generator *g, int32_t terms, const char *kind);

/* A case with one of the `kinds` of data, and sometimes a clamp. */
void add_linear_case(Generator *g, const Sizes *sizes, const char *kinds, const char *clauses);

/* The factors of add_combined_values(). */
Factor linear_values_factor(const Generator *g);
Factor linear_clamp_factor(const Generator *g);

/* A case with the values and the clamp of the current row. */
void add_combined_values(Generator *g, const Sizes *sizes, const char *clauses);

/* Each main kind of data, and codes at the ends of their range. */
void add_long_sums(Generator *g, const Sizes *sizes);

/* Special floats, or each way of giving scales and zero points. */
void add_linear_values(Generator *g, const Sizes *sizes);

#endif
