/* The memory that a backend's tensors lie in: between guard pages, and surrounded by a fill byte. */
#ifndef WORKER_MEMORY_H
#define WORKER_MEMORY_H

#include "conformance/worker/protocol.h"

/* Gives the tensor of a slot new, writable memory, and revokes what the slot had. `before` and
 * `after` are bytes that stay accessible on each side. False if there is not enough memory. */
bool memory_place(int32_t slot, assay_tensor *tensor, const WirePlacement *placement,
                  int32_t before, int32_t after, int32_t alignment);

void memory_make_read_only(int32_t slot);

/* Makes any access to the slot's memory a fault. */
void memory_revoke(int32_t slot);

/* Looks for a byte around or between the tensor's elements that is no longer the fill. It may
 * overwrite those of a tensor that is not dense. */
bool memory_find_damage(int32_t slot, const assay_tensor *tensor, WireAccess *access);

/* Which tensor an address is in or near. Safe in a signal handler. */
WireAccess memory_locate(const void *address);

#endif
