/* All that a trigger sees: shapes, parameters, addresses and values. */
#ifndef FAULTS_FACTS_H
#define FAULTS_FACTS_H

#include "conformance/faults/fault.h"

typedef struct {
    int64_t n, h, w, c; /* the last four extents, or 1 */
    int64_t rank;       /* 0 if the tensor is absent */
    int64_t count;
    int64_t span;
    int64_t address;
    int64_t zero;
    double scale;
    bool per_channel;
    bool dense;
    double value; /* at the output's coordinates, if the tensor broadcasts to them */
} View;

/* A parameter that the operator lacks is 0. */
typedef struct {
    int64_t window_h, window_w, stride_h, stride_w, dilation_h, dilation_w;
    int64_t top, bottom, left, right, adjust_h, adjust_w;
    int64_t groups, global, ceil, exclude_pad, multiplier, shift;
    int64_t overflow, round, block, norm, range, region, size, scaled, axis;
    double alpha, beta, min, max, epsilon, scale, low, high;
    int64_t reduced; /* a bit for each reduced axis, from the last */
    int64_t terms;
    int64_t threads;
    int64_t runs; /* before this one */
    bool reshaped, padded, clamped, nchw, inplace;
} Settings;

typedef struct {
    int64_t n, h, w, c, index;
} Position;

struct Facts {
    View x, y, bias, out;
    View old_x; /* as the kernel was prepared */
    Settings p;
    Position at; /* of the output element */
};

View view_of(const assay_tensor *tensor);

/* All but the kernel's history, the position and the values. */
Facts facts_of(const assay_problem *problem);

/* Moves to an output element of a dense problem whose `out` holds the right result. */
void facts_move(Facts *facts, const assay_problem *problem, int64_t index);

#endif
