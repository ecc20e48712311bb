/* Numbers and names as users type them, and errors that name the cause. */
#ifndef VECTORS_TEXT_H
#define VECTORS_TEXT_H

#include <glib.h>
#include <inttypes.h>
#include <stdbool.h>

#include "assay/tensor.h"

void set_input_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A macro so that compilers and analyzers see that the result is false. */
#define REJECT(error, ...) (set_input_error(error, __VA_ARGS__), false)

/* Sets "unknown KIND 'WORD'", with the nearest of `names` or, if none is near, all of them. */
void set_unknown_error(GError **error, const char *kind, const char *word,
                       const char *const *names);

/* The position of a word in a NULL-terminated list, in any letter case, or -1 and an error. */
int32_t parse_name(const char *kind, const char *word, const char *const *names, GError **error);

/* An assay_type, or ASSAY_ABSENT and an error. */
int32_t parse_type(const char *word, GError **error);

bool parse_integer(const char *text, int64_t lowest, int64_t highest, int64_t *value,
                   GError **error);

/* Values separated by commas, as an array of doubles. Each is 0.1, 1/255, 0x1p-7, inf or nan, and
 * is rounded to binary32 if `single`. */
GArray *parse_numbers(const char *text, bool single, GError **error);

/* "1x8x8x3": sets the tensor's rank and shape. */
bool parse_shape(const char *text, assay_tensor *tensor, GError **error);

typedef struct {
    char text[160];
} ShortText;

/* A whole number in full, or else the shortest text that reads back as the same binary32, or as
 * the same double if no binary32 has the value. */
ShortText number_text(double value);

ShortText integers_text(const int64_t *values, int32_t count, const char *separator);

ShortText shape_text(const assay_tensor *tensor);

/* Valid UTF-8 with no control characters but newline and tab, so that it can't steer a terminal. */
char *printable(const char *text, gssize length);

/* A word for a shell or a case line, quoted only if it has to be. */
char *quoted(const char *word);

/* Adds a line to a digest of cases. */
void digest_line(GChecksum *digest, const char *line);

#endif
