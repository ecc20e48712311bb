/* What the fuzz targets share. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include "conformance/report/results.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

/* A custom mutator for JSON. `repair` is NULL, or gets the changed value. */
size_t mutate_json(uint8_t *data, size_t size, size_t room, unsigned seed,
                   void (*repair)(json_t *));

/* Aborts with a message, which libFuzzer takes for a finding. */
#define EXPECT(condition, ...)                                                                     \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            g_printerr("Not as expected: " __VA_ARGS__);                                           \
            g_printerr("\n");                                                                      \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* Returns `done`, after checking that there is an error with a message exactly if it is false. */
bool succeeded(bool done, GError **error);

/* A path in a folder that lasts as long as the process. */
char *scratch_path(const char *name);

/* Writes a file there, and returns its path. */
char *scratch_file(const char *name, const void *bytes, size_t size);

/* The case of a line, or NULL if it is invalid or could name a file outside the working folder. */
Case *parse_local_line(const char *line);

/* Whether a case is quick to load and to judge. */
bool is_small(const Case *c);

/* The results must print as plain text, and load as they were saved. */
void check_results(const json_t *results);

#endif
