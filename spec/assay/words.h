/** @file
 * Lists of words separated by spaces, as operators and kernels give their signatures and keys.
 */
#ifndef ASSAY_WORDS_H
#define ASSAY_WORDS_H

#include <stdbool.h>
#include <string.h>

/** Whether a list, which may be `NULL`, holds a word.
 * @ingroup api
 */
static inline bool assay_has_word(const char *list, const char *word) {
    while (list && *list) {
        const size_t length = strcspn(list, " ");
        if (length > 0 && strncmp(list, word, length) == 0 && word[length] == '\0') {
            return true;
        }
        list += length + (list[length] == ' ');
    }
    return false;
}

#endif
