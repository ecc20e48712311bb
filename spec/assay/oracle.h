/** @file
 * Acceptance intervals: the rules that all operators share, and the calls that apply them.
 */
#ifndef ASSAY_ORACLE_H
#define ASSAY_ORACLE_H

#include "problem.h"

/** @defgroup numerics Accuracy rules
 * @ingroup spec
 * The rules that every operator shares. @ref accuracy explains the ideas behind them.
 *
 * Here u is the unit roundoff of the declared accumulator, 2⁻²⁴ by default, eps is 2u, and
 * @f$\gamma_n = nu / (1 - nu)@f$. The sign of a zero and the payload of a NaN are never judged.
 *
 * @clause{NUM-1,Float arithmetic} Intermediate results have the precision of the accumulator or
 * more. One addition or multiplication is within u|y| of its exact result y at `core`, and
 * correctly rounded at `strict`. An output narrower than the accumulator is one more rounding to
 * nearest away.
 *
 * @clause{NUM-2,Sums} A sum of n non-zero terms is within @f$\gamma_n \sum |t_i|@f$ of its exact
 * value, which covers every order of summation, with or without FMA. Each term adds the smallest
 * normal number to that at `core`, and half the smallest subnormal at `strict`, for underflow. For
 * products, n is the lesser of the counts of non-zero factors on the two sides.
 *
 * @clause{NUM-3,Exact sums} If every term is a multiple of a normal power of two g, and
 * @f$\sum |t_i| \le g / u@f$, then no partial sum needs rounding and the result is exact. For
 * products, g is the product of the largest powers of two that divide all factors on each side.
 *
 * @clause{NUM-4,NaN and infinity} At `core`, an output that depends on a NaN or an infinity may be
 * anything, and all other outputs are judged as usual. At `strict` the formula is evaluated as IEEE
 * 754 does, and a minimum, maximum or clamp passes NaN on.
 *
 * @clause{NUM-5,Subnormals} At `core`, a subnormal input stands for anything from zero to the
 * smallest normal number of its sign, and a subnormal result may be flushed to zero. A comparison
 * may read a first input below 2⁻¹²⁶ as zero and then select it, so it may come out unchanged where zero
 * gives zero. At `strict` subnormals are kept.
 *
 * @clause{NUM-6,Overflow} A result beyond the output's range is infinite or, as a code, saturated.
 * Where an intermediate that the operator lists overflows the accumulator, the output may be
 * anything.
 *
 * @clause{NUM-7,Fused clamp} `clamp=LO,HI` limits the real result to that range. For a quantized
 * output the limits are quantized like the output, by the scheme's **quantize** form. Limits that are
 * equal, or at most one code apart, need the capability `one_value`.
 *
 * @clause{NUM-8,A narrow accumulator} A kernel that declares f16 or bf16 may round each float input,
 * each limit and a float result to that type, since it must before it can compute with them. The
 * interval of a function of elements takes in those of the rounded inputs. A sum counts a rounding
 * for each factor, and its underflow. A normalization lets each input move by its rounding error. If
 * a finite input rounds to infinity, an output that depends on it may be anything, and a result that
 * does may be infinite.
 *
 * @clause{QUANT-1,Half a code} At `core`, a quantized output lies within half a code of the real
 * result. The half code grows by the error of a binary32 evaluation, @f$\gamma_8@f$ times the
 * magnitudes of the scaled codes and zero points involved, and by the terms that the operator
 * lists. So a tie may go either way, and truncation fails.
 *
 * @clause{QUANT-2,The declared scheme} At `strict`, a quantized output equals the result of the
 * declared scheme of @ref rounding, wherever the element sits in the tensor. Each operator says
 * which form applies, and how its multiplier is computed. If that computation gives a σ that is not a
 * normal binary32, σ is the exact ratio of the scales, limited to the normal range and rounded. That
 * applies to the final σ only. If a formula in binary32 overflows into NaN, the output may be anything.
 *
 * @clause{QUANT-3,Double rounding} Where an operator lists this term, a multiplier
 * @f$M \cdot 2^{-(31+n)}@f$ with n ≥ 1 adds @f$2^{-(n+1)}@f$ of a code at `core`: the error of
 * rounding before the shift as well as after it. The second rounding sends ties upward or away from
 * zero, so the term extends the interval downward only for a negative result.
 *
 * Overflow, then a sum whose interval is one value because no order of summation could round:
 * @code{.case}
 * mul f32 x=2 x.values=0x1p100,-0x1p100 y=1 y.values=0x1p100
 * out: inf -inf
 *
 * matmul f32 x=1x3 x.values=1,2,3 y=3x1 y.values=4,5,6
 * out: 32
 * lo: 32
 * hi: 32
 * @endcode
 */

/** @defgroup oracle The oracle
 * @ingroup api
 * Gives the acceptance interval of any output element, and judges outputs against them.
 * @{
 */

/** How much may differ between two conforming implementations. */
typedef enum assay_level {
    ASSAY_CORE,  /**< Safe to ship. */
    ASSAY_STRICT /**< Interchangeable. */
} assay_level;

/** Does the `count` items of some work from item `first`. */
typedef void (*assay_task)(void *context, int64_t first, int64_t count);

/** Calls `task` on ranges that cover 0 to `count` once, on up to `threads` threads, and waits for them.
 * One item takes about as long as `cost` multiply-adds.
 */
typedef void (*assay_for_each)(int64_t count, int64_t cost, int32_t threads, assay_task task,
                               void *context);

/** All that a bound depends on besides the problem, and how to compute it. All zero is `core` with
 * nothing declared.
 */
typedef struct assay_policy {
    int32_t level;                   /**< An #assay_level. */
    assay_declarations declarations; /**< What the kernel declares. */
    /** `NULL`, or the value that every element of `out` had before the kernel ran. */
    const double *prior;
    /** Lets the oracle use the widest vectors of the processor and the C library's vector math, which
     * is several times faster. Their error is within that of ACT-4, but the last bits of an interval
     * then depend on the machine.
     */
    bool vector_math;
    int32_t threads;         /**< Passed to `for_each`. */
    assay_for_each for_each; /**< `NULL`, or what shares out the work of assay_oracle_new(). */
} assay_policy;

/** What an output element must be. */
typedef enum assay_rule {
    ASSAY_RULE_WITHIN, /**< From `lo` to `hi`, both included. */
    ASSAY_RULE_NAN,    /**< A NaN. */
    ASSAY_RULE_ANY,    /**< Anything. */
    ASSAY_RULE_WRAPS,  /**< At least `lo` or at most `hi`: a range of angles across 0. */
    ASSAY_RULE_KEPT    /**< What it was before. Judged only if the policy gives `prior`. */
} assay_rule;

/** The acceptance interval of one output element. Quantized values are codes. */
typedef struct assay_interval {
    double expected;    /**< The reference's result, a value of the output's type. */
    double lo;          /**< The lower end. */
    double hi;          /**< The upper end. */
    const char *clause; /**< The clause that settles this element, such as "POOL-3". */
    int32_t rule;       /**< An #assay_rule. */
} assay_interval;

/** How far one element is from its expected value. All zero stands for no element. Only elements
 * under #ASSAY_RULE_WITHIN are measured, and of floats only those whose expected value is a normal
 * number. A NaN is infinitely far away, and an infinity that the interval accepts is left out.
 */
typedef struct assay_deviation {
    double error;    /**< The distance, in ULP of the expected value or in codes. */
    double share;    /**< The same over the interval's reach on that side, or over 1 ULP if more. */
    int64_t index;   /**< The element; the lowest index among equals. */
    double got;      /**< Its value. */
    double expected; /**< The reference's result. */
} assay_deviation;

/** The outcome of judging some output elements. Start from all zero. */
typedef struct assay_judgement {
    int64_t judged;          /**< The elements that could have been wrong. */
    int64_t wrong;           /**< Those that break their rule. */
    int64_t index;           /**< The lowest index of a wrong element, if there is one. */
    double got;              /**< Its value. */
    assay_interval interval; /**< What it should have been. */
    int64_t last_index;      /**< The highest index of a wrong element, if there is one. */
    assay_deviation worst;   /**< The element with the greatest `share`, right or wrong. */
    assay_deviation largest; /**< The element with the greatest `error`, right or wrong. */
} assay_judgement;

/** A problem made ready to evaluate. Many threads may use one at once. */
typedef struct assay_oracle assay_oracle;

/** Checks a problem and makes its oracle, or returns `NULL`. The inputs' elements must outlive it;
 * `out` needs none. `policy` may be `NULL` for the default.
 */
ASSAY_API assay_oracle *assay_oracle_new(const assay_problem *problem, const assay_policy *policy,
                                         assay_error *error);

/** Frees an oracle. Does nothing with `NULL`. */
ASSAY_API void assay_oracle_free(assay_oracle *oracle);

/** Computes the intervals of the `count` output elements from index `first`. */
ASSAY_API bool assay_oracle_evaluate(const assay_oracle *oracle, int64_t first, int64_t count,
                                     assay_interval *intervals, assay_error *error);

/** Judges the values of the `count` output elements from index `first`, and adds the outcome to
 * `judgement`. The values are not rounded, and a fraction is wrong for an integer or a code.
 */
ASSAY_API bool assay_oracle_judge(const assay_oracle *oracle, int64_t first, int64_t count,
                                  const double *actual, assay_judgement *judgement,
                                  assay_error *error);

/** Whether a value obeys an interval's rule. */
ASSAY_API bool assay_interval_accepts(const assay_interval *interval, double value);

/** Adds the outcome of one range of elements to that of others. */
ASSAY_API void assay_judgement_merge(assay_judgement *total, const assay_judgement *part);

/** Writes the reference's result to the problem's `out`, which must not overlap an input. */
ASSAY_API bool assay_compute(const assay_problem *problem, const assay_policy *policy,
                             assay_error *error);

/** Judges all of the problem's `out`. Returns whether that could be done; the output is right if
 * `judgement->wrong` is then 0.
 */
ASSAY_API bool assay_judge(const assay_problem *problem, const assay_policy *policy,
                           assay_judgement *judgement, assay_error *error);

/** @} */
#endif
