/* What the elementwise cases about shapes and those about values share. */
#ifndef VECTORS_GENERATE_ELEMENTWISE_H
#define VECTORS_GENERATE_ELEMENTWISE_H

#include "vectors/factors.h"

/* How the magnitude of a result follows from those of the inputs. */
typedef enum {
    SUM,
    SELECTION,
    PRODUCT,
    SLOPE,
    SQUARE
} Growth;

typedef struct {
    const char *name;
    Growth growth;
    const char *float_clauses;
    const char *code_clauses;
    const char *integer_clauses;
    void (*own_cases)(Generator *g); /* optional */
} Plan;

static inline bool takes(const Generator *g, const char *key) {
    return assay_operator_field(g->op, key) != NULL;
}

static inline bool has_integers(const Generator *g) {
    return !g->is_float && !g->quantized;
}

/* The signatures that networks run most get the most cases. */
static inline bool is_main(const Generator *g) {
    return (g->types[0] == ASSAY_F32 || g->types[0] == ASSAY_QU8) &&
           g_strv_contains((const char *[]){"add", "mul", NULL}, g->op->name);
}

static inline int32_t share(const Generator *g, int32_t smoke, int32_t full, int32_t full_of_main) {
    return amount(g, smoke, is_main(g) ? full_of_main : full);
}

const Plan *elementwise_plan(const Generator *g);

/* Ends a case that aims at the operator's own clauses, and at `more`. */
void emit_elementwise(Generator *g, const char *more);

/* Turns 0 to 15 are powers of two, and the rest 1/255. Returns the scale. */
double put_pixelwise_scale(Generator *g, int32_t turn);

/* Puts the operator's choices, each in turn. */
void put_elementwise_choices(Generator *g, int32_t turn);

/* Inputs up to a magnitude, or as far as their types go. */
void put_both_ranges(Generator *g, double reach);

/* The magnitude of two equal integers whose product, times `factor`, just fits. */
double fitting_root(const Generator *g, double factor);

/* A power of two times the inputs' scales, at which few results saturate. */
double natural_scale(const Generator *g, double x_scale, double y_scale);

/* The values that every operator meets in its signature. */
void elementwise_values(Generator *g);

/* Every usual scale with every rounding, and then other scales. */
void pixelwise_factors(Generator *g);

void power_operands(Generator *g);

/* Slopes beyond 1 and below 0 break kernels that take a maximum, and equal extents those that put the
 * slope on another axis. */
void prelu_slopes(Generator *g);

/* Short vectors, and vectors close to each axis, where angles wrap and roots are nearly ties. */
void gradient_operands(Generator *g);

void bias_values(Generator *g);

#endif
