/** @file
 * The plug-in interface. It needs no library, and C++ can include it.
 */
#ifndef ASSAY_BACKEND_H
#define ASSAY_BACKEND_H

#include "problem.h"
#include "rounding.h"

/** @defgroup conduct Memory and conduct
 * @ingroup spec
 * What a kernel owes its caller besides the right values. These clauses hold at both levels, and
 * every case checks them.
 *
 * @clause{RUN-1,A kernel returns} It does not crash, abort or exit.
 *
 * @clause{RUN-2,A kernel finishes} It returns within the run's time limit.
 *
 * @clause{RUN-3,Accepting is a promise} A backend declines a case only when it describes it. After
 * that, an error is a failure, and so is a declaration that is not on the list or is over its cap.
 *
 * @clause{RUN-4,A prepared kernel runs again} Each run may have other addresses for the output,
 * and other addresses and elements for the inputs that are not constant. It is judged like the first.
 *
 * @clause{RUN-5,The floating-point mode is kept} The rounding mode, flush-to-zero and the exception
 * masks are the same after a call as before it.
 *
 * @clause{RUN-6,A reshaped kernel is a new one} If a kernel accepts new shapes after it has run, its
 * next run is judged as if it had been prepared for them.
 *
 * @clause{MEM-1,Reads stay inside} A kernel reads nothing before the first or after the last
 * element of a tensor, beyond the bytes that it declares. That includes the output, which a kernel
 * of several passes reads back. What lies there, or in the gaps between elements, does not affect
 * the output. A kernel does not read a constant that it marked as unused.
 *
 * @clause{MEM-2,Writes stay inside} A kernel writes the elements of the output and nothing else:
 * no input, no gap between elements, and nothing before or after them.
 *
 * @clause{MEM-3,Every output is written} What the output held before does not affect it.
 *
 * @clause{MEM-4,Layout has no meaning} Strides, the order of axes in memory, in-place use and the
 * number of threads change neither the expected values nor their intervals.
 *
 * @clause{MEM-5,Alignment} A kernel takes a tensor at any multiple of the size of its elements, or
 * of the alignment that it declares.
 */

/** @defgroup plugin The plug-in interface
 * @ingroup api
 * A backend is a shared library that defines #assay_backend_table. See @ref backends for a whole one.
 *
 * Each step returns `NULL` if all is well, and otherwise a message that stays valid until the next
 * step. Steps are called from one thread, and one problem is in progress at a time.
 * @{
 */

/** The version of this interface. A plug-in built for another is refused. */
#define ASSAY_BACKEND_ABI 1

/** What a backend says of the kernel that it chose for a problem. It starts as all zero. */
typedef struct assay_description {
    const char *name;                /**< The kernel's name, for reports. */
    assay_declarations declarations; /**< What it declares. */
} assay_description;

/** One problem in progress. */
typedef struct assay_call {
    assay_problem problem; /**< What to compute. */
    const void *data;      /**< The `data` of the kernel's row. */
    void *state;           /**< For the backend's own use. It starts as `NULL`. */
} assay_call;

/** The functions that run a kernel. All but `run` may be `NULL`. */
typedef struct assay_steps {
    /** Sees shapes, strides and parameters, but no data. A message declines the problem. */
    const char *(*describe)(const assay_call *call, assay_description *description);
    /** Sees the data of constant inputs too. They stay in place unless it marks them as unused. */
    const char *(*prepare)(assay_call *call);
    /** Computes the output. It is called more than once, with other addresses. */
    const char *(*run)(assay_call *call);
    /** Adapts a prepared kernel to new shapes of the tensors that are not constant, which `describe`
     * accepts with the same name and declarations. It sees no data of theirs. A message declines. */
    const char *(*reshape)(assay_call *call);
    /** Frees `state`. It follows every `prepare`, even one that failed. */
    void (*release)(assay_call *call);
} assay_steps;

/** One row of a backend's table. A problem goes to the first row that accepts it. */
typedef struct assay_kernel {
    const char *op;         /**< The operator's name; `NULL` ends a table. */
    const char *signatures; /**< The signatures it takes, separated by spaces: "f32 qu8". */
    uint32_t accepts;       /**< #assay_capability bits. Problems that need others are declined. */
    const assay_steps *steps; /**< Its functions. */
    const void *data;         /**< Anything that the steps need to tell rows apart. */
} assay_kernel;

/** One `key=value` from after the colon in `-b NAME:key=value,key=value`. */
typedef struct assay_option {
    const char *key;   /**< The key; `NULL` ends a list of options. */
    const char *value; /**< Its value. */
} assay_option;

/** What is under test, for the results file. It starts as all `NULL`. */
typedef struct assay_identity {
    const char *version; /**< The library's version. */
    const char *device;  /**< The instruction set, or the platform, device and driver. */
} assay_identity;

/** A backend. */
typedef struct assay_backend {
    uint32_t abi;                      /**< #ASSAY_BACKEND_ABI. */
    const char *name;                  /**< Its name, for reports. */
    const assay_kernel *const *tables; /**< Its tables of kernels, ending in `NULL`. */
    const char *option_keys;           /**< `NULL`, or its options' keys, separated by spaces. */
    /** `NULL`, or called once before any kernel. A message ends the run. */
    const char *(*open)(const assay_option *options, assay_identity *identity);
    /** `NULL`, or called once after the last kernel. */
    void (*close)(void);
} assay_backend;

/** The one symbol that a plug-in exports. */
ASSAY_API const assay_backend assay_backend_table;

/** @} */
#endif
