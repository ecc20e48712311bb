/* FAULT(name, class, clause, operator, signature,
 *       description,
 *       witness,
 *       trigger, mechanism, its arguments...) */
#include "conformance/faults/rows_shapes.inc"
#include "conformance/faults/rows_values.inc"
#include "conformance/faults/rows_memory.inc"
#include "conformance/faults/rows_conduct.inc"
