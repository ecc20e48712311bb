#include "vectors/generator.h"

void generate_reduction(Generator *g) {
    (void)g;
}
