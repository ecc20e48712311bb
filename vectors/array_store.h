/* The arrays of a bundle, each in a file that is named by the digest of its contents. So equal arrays
 * share a file, damage shows, and a new bundle never changes a file that the earlier one needs. */
#ifndef VECTORS_ARRAY_STORE_H
#define VECTORS_ARRAY_STORE_H

#include "vectors/text.h"

typedef struct ArrayStore ArrayStore;

/* Takes a folder that exists, and keeps other writers out of it. */
ArrayStore *store_open(const char *folder, GError **error);

/* Returns the file's path inside the folder, which the store owns. Any thread may call it. */
const char *store_put(ArrayStore *store, GBytes *bytes, GError **error);

/* Waits until all that was written in the folder is on its disk. */
bool store_sync(const ArrayStore *store, GError **error);

/* With `keep`, removes the arrays that were not put. Without, removes those that were added. */
void store_close(ArrayStore *store, bool keep);

/* Fails if a file is named by a digest that its contents do not have. */
bool check_stored(const char *path, GBytes *bytes, GError **error);

#endif
