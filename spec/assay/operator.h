/** @file
 * The table of operators and the schemas of their parameters.
 */
#ifndef ASSAY_OPERATOR_H
#define ASSAY_OPERATOR_H

#include "problem.h"

/** @defgroup operators The operator table
 * @ingroup api
 * An operator's *signature* names the types of its tensors. It is one type, such as `f32`, if they
 * all agree, and otherwise lists them: `qu8,qs8->qu8`. A bias is left out: it is `s32` beside a
 * quantized first input and otherwise has that input's type.
 * @{
 */

/** The most bytes in a family's parameter struct. */
#define ASSAY_MAX_PARAMS_SIZE 128
/** Room for any operator's name or signature, with its terminator. */
#define ASSAY_NAME_SIZE 32

/** How a parameter is stored. Every value takes four bytes. */
typedef enum assay_field_kind {
    ASSAY_FIELD_INTEGER, /**< `count` values of `int32_t`. */
    ASSAY_FIELD_REAL,    /**< `count` values of `float`. */
    ASSAY_FIELD_CHOICE,  /**< One `int32_t`: a position in `choices`. */
    ASSAY_FIELD_LIST     /**< An `int32_t` length, then up to `count` values of `int32_t`. */
} assay_field_kind;

/** One member of a family's parameter struct. */
typedef struct assay_field {
    const char *key;            /**< Its key in a case line. */
    const char *help;           /**< What it means, in a few words. */
    int32_t kind;               /**< An #assay_field_kind. */
    int32_t offset;             /**< Its position in the struct, in bytes. */
    int32_t count;              /**< The number of values. */
    double lowest;              /**< The least valid integer or real. */
    double highest;             /**< The greatest valid integer or real. */
    const char *const *choices; /**< The names of a choice's values, ending in `NULL`. */
} assay_field;

/** Facts about an input. */
typedef enum assay_role_flag {
    ASSAY_ROLE_OPTIONAL = 1 << 0,   /**< It may be #ASSAY_ABSENT. */
    ASSAY_ROLE_CONSTANT = 1 << 1,   /**< A kernel gets its values when it is prepared. */
    ASSAY_ROLE_BIAS = 1 << 2,       /**< It is a bias, and so not in the signature. */
    ASSAY_ROLE_PER_CHANNEL = 1 << 3 /**< It may be quantized along `channel_axis`. */
} assay_role_flag;

/** One input of an operator. */
typedef struct assay_role {
    const char *name;     /**< Its key in a case line; `NULL` ends a list of roles. */
    const char *axes;     /**< A letter for each axis; `NULL` is `nhwc` at rank 4. */
    uint32_t flags;       /**< #assay_role_flag bits. */
    int32_t channel_axis; /**< The axis of per-channel scales. */
    double range[2];      /**< Where its `uniform` float data lies; two zeros are -1 to 1. */
} assay_role;

struct assay_family;
struct assay_method;

/** One row of the table. */
typedef struct assay_operator {
    const char *name;                  /**< As case lines write it. */
    const char *formula;               /**< What it computes, in one line. */
    const struct assay_family *family; /**< The family whose parameter struct it takes. */
    const assay_role *inputs;          /**< Its inputs. */
    const char *signatures;            /**< Its signatures, separated by spaces. */
    const char *keys;                  /**< The keys of the fields it reads, likewise. */
    const void *defaults;              /**< A parameter struct of default values. */
    const struct assay_method *method; /**< Private: its shape rule, value and bound. */
    const void *details;               /**< Private: what sets it apart within its method. */
} assay_operator;

/** Operators that share a parameter struct. */
typedef struct assay_family {
    const char *name;                /**< Such as "pooling". */
    int32_t params_size;             /**< The bytes of the parameter struct. */
    const assay_field *fields;       /**< Its schema, ending in a `NULL` key. */
    const assay_operator *operators; /**< The rows, ending in a `NULL` name. */
} assay_family;

/** The operator at a position in the table, or `NULL` past the end. */
ASSAY_API const assay_operator *assay_operator_at(int32_t position);

/** The operator with a name, or `NULL`. */
ASSAY_API const assay_operator *assay_operator_named(const char *name);

/** The field with a key, or `NULL` if the operator reads none such. */
ASSAY_API const assay_field *assay_operator_field(const assay_operator *op, const char *key);

/** The number of values that a field holds in a parameter struct. */
ASSAY_API int32_t assay_field_length(const assay_field *field, const void *params);

/** One value of a field, or NaN if `position` is not below assay_field_length(). */
ASSAY_API double assay_field_value(const assay_field *field, const void *params, int32_t position);

/** Sets all the values of a field, after checking their number and range. */
ASSAY_API bool assay_field_assign(const assay_field *field, void *params, const double *values,
                                  int32_t length, assay_error *error);

/** Fills in what a problem leaves open about `out`, then checks the whole problem.
 * A type of #ASSAY_ABSENT becomes that of the first signature that fits the inputs. A rank of 0
 * becomes the operator's output shape, dense. A scale of 0 becomes the operator's default
 * quantization. No tensor needs data yet.
 */
ASSAY_API bool assay_problem_complete(assay_problem *problem, assay_error *error);

/** What follows from a valid problem. */
typedef struct assay_traits {
    const assay_operator *op;        /**< Its operator. */
    char signature[ASSAY_NAME_SIZE]; /**< Its signature. */
    uint32_t needs;        /**< The #assay_capability bits that its values and parameters need. */
    int64_t terms;         /**< The most elements of the first input that one output depends on. */
    int64_t work;          /**< About how many of those the reference reads for each output. */
    bool may_run_in_place; /**< Whether `out` may be the memory of the first input. */
} assay_traits;

/** Checks that the types, shapes and parameters of a problem fit together, and describes it. */
ASSAY_API bool assay_problem_check(const assay_problem *problem, assay_traits *traits,
                                   assay_error *error);

/** @} */
#endif
