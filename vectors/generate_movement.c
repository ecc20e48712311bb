#include "vectors/generator.h"

void generate_movement(Generator *g) {
    (void)g;
}
