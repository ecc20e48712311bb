/* Planted faults: kernels that are the reference, except where a trigger holds. */
#ifndef FAULTS_FAULT_H
#define FAULTS_FAULT_H

#include "assay/backend.h"
#include "assay/oracle.h"

typedef enum {
    TAIL,
    GEOMETRY,
    FLOAT_RANGE,
    INTEGER_RANGE,
    ROUNDING,
    BOUNDS,
    LAYOUT,
    STATE,
    THREADS,
    PLATFORM,
    SIZE,
    CLASS_COUNT
} FaultClass;

extern const char *const class_names[CLASS_COUNT];

/* The tensor that a mechanism acts on. */
enum {
    ON_X,
    ON_Y,
    ON_W = ON_Y,
    ON_BIAS,
    ON_OUT = ASSAY_MAX_INPUTS
};

/* Axes count from the last, so that a matrix's columns are C and its rows are W. */
enum {
    AXIS_C,
    AXIS_W,
    AXIS_H,
    AXIS_N,
    AXIS_FLAT /* all but the first, as one */
};

typedef struct Facts Facts;
typedef struct Work Work;

typedef struct {
    const char *name; /* NULL ends the table */
    const char *clause;
    const char *op;
    const char *signature;
    const char *summary;
    const char *witness; /* a case line, after the operator, on which it fails */
    FaultClass kind;
    assay_level level; /* the lowest that forbids it */
    bool reported;     /* modelled on a public report */
    bool in_prepare;   /* it strikes there, and not in `run` */

    bool (*trigger)(const Facts *facts); /* whether one output element is affected */
    const char *trigger_text;
    void (*mechanism)(Work *work);
    const char *mechanism_name;
    assay_declarations declarations;

    /* The mechanism's arguments. */
    int32_t slot;
    int32_t axis;
    int64_t n;
    double value;
    const char *key;
    double (*formula)(double x, double y);
} Fault;

extern const Fault faults[];

/* NULL if there is none. */
const Fault *fault_named(const char *name);

/* A kernel for the fault's operator and signature. Unless `planted`, it is correct. */
assay_kernel fault_kernel(const Fault *fault, bool planted);

#endif
