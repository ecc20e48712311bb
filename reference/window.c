#include "assay/window.h"

#include "assay/layout.h"
#include "reference/fail.h"
#include "reference/rows.h"

static int64_t steps_of(const assay_range *range) {
    return (range->end - range->start) / range->step;
}

bool assay_window_of(const assay_tensor *tensor, int64_t step, assay_window *window,
                     assay_error *error) {
    if (!assay_tensor_check(tensor, error)) {
        return false;
    }
    if (!window || step < 1 || step > LARGEST_SIZE) {
        return FAIL(error, "the window is NULL, or %" PRId64 " is no step", step);
    }
    const assay_region valid = assay_tensor_valid_region(tensor);
    *window = (assay_window){.rank = tensor->rank};
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        const int64_t own = axis == tensor->rank - 1 ? step : 1;
        const int64_t steps = (valid.shape[axis] + own - 1) / own;
        window->axes[axis] =
            (assay_range){valid.anchor[axis], valid.anchor[axis] + steps * own, own};
    }
    return true;
}

static bool check_ranges(const assay_window *window, int64_t least_step, assay_error *error) {
    if (!window || window->rank < 1 || window->rank > ASSAY_MAX_RANK) {
        return FAIL(error, "a window has 1 to %d axes", ASSAY_MAX_RANK);
    }
    int64_t count = 1;
    for (int32_t axis = 0; axis < window->rank; axis++) {
        const assay_range *range = &window->axes[axis];
        if (range->start < -LARGEST_SIZE || range->end > LARGEST_SIZE ||
            range->end < range->start || range->step < least_step ||
            (range->step && (range->end - range->start) % range->step)) {
            return FAIL(error,
                        "on axis %" PRId32 ", steps of %" PRId64 " do not lead from %" PRId64
                        " to %" PRId64,
                        axis, range->step, range->start, range->end);
        }
        const int64_t steps = range->step ? steps_of(range) : 1;
        if (steps > LARGEST_SIZE / count) {
            return FAIL(error, "the number of points overflows");
        }
        count *= steps ? steps : 1;
    }
    return true;
}

bool assay_window_check(const assay_window *window, assay_error *error) {
    return check_ranges(window, 1, error);
}

int64_t assay_window_count(const assay_window *window) {
    if (!assay_window_check(window, NULL)) {
        return -1;
    }
    int64_t count = 1;
    for (int32_t axis = 0; axis < window->rank; axis++) {
        count *= steps_of(&window->axes[axis]);
    }
    return count;
}

bool assay_window_split(const assay_window *window, int32_t axis, int32_t part, int32_t parts,
                        assay_window *result, assay_error *error) {
    if (!assay_window_check(window, error)) {
        return false;
    }
    if (!result || axis < 0 || axis >= window->rank || part < 0 || part >= parts) {
        return FAIL(error,
                    "there is no part %" PRId32 " of %" PRId32 " on axis %" PRId32
                    ", or the result is NULL",
                    part, parts, axis);
    }
    const assay_range range = window->axes[axis];
    const int64_t each = steps_of(&range) / parts;
    const int64_t left_over = steps_of(&range) % parts;
    const int64_t start = range.start + (part * each + lesser_count(part, left_over)) * range.step;
    *result = *window;
    result->axes[axis] =
        (assay_range){start, start + (each + (part < left_over)) * range.step, range.step};
    return true;
}

bool assay_cursor_start(assay_cursor *cursor, const assay_window *window, int64_t first,
                        int64_t count, assay_error *error) {
    if (!cursor) {
        return FAIL(error, "the cursor is NULL");
    }
    *cursor = (assay_cursor){.remaining = 0};
    if (!assay_window_check(window, error)) {
        return false;
    }
    if (first < 0 || count < 0 || count > assay_window_count(window) - first) {
        return FAIL(error, "%" PRId64 " points from %" PRId64 " are not in the window", count,
                    first);
    }
    *cursor = (assay_cursor){.window = *window, .remaining = count};
    for (int32_t axis = window->rank - 1; axis >= 0 && count > 0; axis--) {
        const assay_range *range = &window->axes[axis];
        cursor->at[axis] = range->start + first % steps_of(range) * range->step;
        first /= steps_of(range);
    }
    return true;
}

bool assay_cursor_next(assay_cursor *cursor) {
    if (!cursor || cursor->remaining <= 0) {
        return false;
    }
    for (int32_t axis = cursor->window.rank - 1; axis >= 0 && cursor->started; axis--) {
        const assay_range *range = &cursor->window.axes[axis];
        cursor->at[axis] += range->step;
        if (cursor->at[axis] < range->end) {
            break;
        }
        cursor->at[axis] = range->start;
    }
    cursor->started = true;
    cursor->remaining--;
    return true;
}

bool assay_cursor_follow(const assay_cursor *cursor, const assay_window *operand,
                         int64_t *coordinates, assay_error *error) {
    if (!check_ranges(operand, 0, error)) {
        return false;
    }
    if (!cursor || !cursor->started || !coordinates || operand->rank != cursor->window.rank) {
        return FAIL(error, "the cursor must be at a point, of a window with the operand's rank");
    }
    for (int32_t axis = 0; axis < operand->rank; axis++) {
        const assay_range *own = &cursor->window.axes[axis];
        const assay_range *range = &operand->axes[axis];
        const int64_t steps = (cursor->at[axis] - own->start) / own->step;
        if (range->step && steps >= steps_of(range)) {
            return FAIL(error, "on axis %" PRId32 " the operand's window has too few steps", axis);
        }
        coordinates[axis] = range->start + steps * range->step;
    }
    return true;
}
