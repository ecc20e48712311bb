#include "vectors/generator.h"

void generate_conversion(Generator *g) {
    (void)g;
}
