/* Loading the backend. */
#ifndef WORKER_PLUGIN_H
#define WORKER_PLUGIN_H

#include "assay/backend.h"
#include "conformance/worker/protocol.h"

/* Loads and opens a backend, and replies. Returns NULL if it could not. */
const assay_backend *plugin_open(WireOpen *request);

/* Replies with the paths of the shared libraries in this process. */
void plugin_list_libraries(void);

#endif
