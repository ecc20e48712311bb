/* assay run --save */
#ifndef CLI_SAVE_H
#define CLI_SAVE_H

#include "conformance/runner/run.h"

/* Checks before the run that the folder could take a bundle. */
bool check_save(const char *folder, GError **error);

/* Writes nothing if no case failed. `error` may be set already, and then names both causes. */
void save_failures(const json_t *results, const RunPlan *plan, const char *folder, GError **error);

#endif
