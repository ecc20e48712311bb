#include "vectors/generator.h"

void generate_normalization(Generator *g) {
    (void)g;
}
