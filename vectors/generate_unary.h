/* The shapes and layouts of every operator that maps one element to one element. */
#ifndef VECTORS_GENERATE_UNARY_H
#define VECTORS_GENERATE_UNARY_H

#include "vectors/generator.h"

/* Emits each length, then lengths, values and layouts combined, and a large tensor. `put_keys` adds what else a case
 * needs. All aim at `clauses`. */
void generate_unary_shapes(Generator *g, void (*put_keys)(Generator *g), const char *clauses);

#endif
