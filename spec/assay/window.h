/** @file
 * Windows: regular grids of coordinates to iterate over and to split among threads.
 */
#ifndef ASSAY_WINDOW_H
#define ASSAY_WINDOW_H

#include "tensor.h"

/** @defgroup windows Iteration windows
 * @ingroup api
 * @code{.c}
 * assay_window whole, mine;
 * assay_cursor cursor;
 * assay_window_of(&tensor, 1, &whole, &error);
 * assay_window_split(&whole, 0, thread, threads, &mine, &error);
 * assay_cursor_start(&cursor, &mine, 0, assay_window_count(&mine), &error);
 * while (assay_cursor_next(&cursor)) {
 *     visit(assay_tensor_at(&tensor, cursor.at));
 * }
 * @endcode
 * @{
 */

/** The coordinates from `start` up to but not including `end`, `step` apart. */
typedef struct assay_range {
    int64_t start; /**< The first coordinate. It may be negative, to reach padding. */
    int64_t end;   /**< At least `start`, and a whole number of steps from it. */
    int64_t step;  /**< At least 1. In an operand's window, 0 repeats `start`. */
} assay_range;

/** A range on each axis. */
typedef struct assay_window {
    int32_t rank;                     /**< The number of axes, from 1. */
    assay_range axes[ASSAY_MAX_RANK]; /**< Outermost first. */
} assay_window;

/** A position in a walk through a window, with the last axis fastest. */
typedef struct assay_cursor {
    int64_t at[ASSAY_MAX_RANK]; /**< The coordinates of the current point. */
    assay_window window;        /**< Private. */
    int64_t remaining;          /**< Private. */
    bool started;               /**< Private. */
} assay_cursor;

/** The window over a tensor's valid region, in steps of `step` on the last axis. The last step may
 * cover more than the region has left, as a vector does.
 */
ASSAY_API bool assay_window_of(const assay_tensor *tensor, int64_t step, assay_window *window,
                               assay_error *error);

/** Checks a window that is to be walked. */
ASSAY_API bool assay_window_check(const assay_window *window, assay_error *error);

/** The number of its points, or -1 if it is invalid. */
ASSAY_API int64_t assay_window_count(const assay_window *window);

/** Part `part` of `parts` along an axis, from 0. The parts cover the window once, and their numbers of
 * steps differ by at most one.
 */
ASSAY_API bool assay_window_split(const assay_window *window, int32_t axis, int32_t part,
                                  int32_t parts, assay_window *result, assay_error *error);

/** Starts a walk through the `count` points from the one numbered `first`, so its first and last rows
 * may be partial. After an error the walk is empty.
 */
ASSAY_API bool assay_cursor_start(assay_cursor *cursor, const assay_window *window, int64_t first,
                                  int64_t count, assay_error *error);

/** Moves to the next point, which at first is the first. Returns false when none is left. */
ASSAY_API bool assay_cursor_next(assay_cursor *cursor);

/** The coordinates in an operand's window that are as many steps from its start as the cursor is from
 * its own. An axis whose step is 0 is broadcast.
 */
ASSAY_API bool assay_cursor_follow(const assay_cursor *cursor, const assay_window *operand,
                                   int64_t *coordinates, assay_error *error);

/** @} */
#endif
