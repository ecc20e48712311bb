/** @file
 * Compiler features under one name each.
 */
#ifndef ASSAY_PORTABILITY_H
#define ASSAY_PORTABILITY_H

/** @defgroup portability Portability macros
 * @ingroup api
 * Each macro has a plain C11 meaning on compilers other than GCC and Clang.
 * @{
 */

/** The number of elements of an array. */
#define ASSAY_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__GNUC__) || defined(DOXYGEN)
/** Marks a place that control never reaches. Reaching it is undefined behaviour. */
#define ASSAY_UNREACHABLE() __builtin_unreachable()
/** The truth value of a condition, 0 or 1, with a hint that it usually holds. */
#define ASSAY_LIKELY(condition) __builtin_expect(!!(condition), 1)
/** The truth value of a condition, 0 or 1, with a hint that it rarely holds. */
#define ASSAY_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/** Forces a function to be inlined. */
#define ASSAY_INLINE inline __attribute__((always_inline))
/** Exports a symbol from a shared library. */
#define ASSAY_PUBLIC __attribute__((visibility("default")))
/** Hides a symbol from other modules, which may still call it through a pointer. */
#define ASSAY_PRIVATE __attribute__((visibility("hidden")))
/** Hides a symbol that other modules never call, even through a pointer. */
#define ASSAY_INTERNAL __attribute__((visibility("internal")))
/** Checks the arguments of a function against its printf format. */
#define ASSAY_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define ASSAY_UNREACHABLE() ((void)0)
#define ASSAY_LIKELY(condition) (!!(condition))
#define ASSAY_UNLIKELY(condition) (!!(condition))
#define ASSAY_INLINE inline
#define ASSAY_PUBLIC
#define ASSAY_PRIVATE
#define ASSAY_INTERNAL
#define ASSAY_PRINTF(text, first)
#endif

#ifndef __cplusplus
/** Aligns a variable to a number of bytes. */
#define ASSAY_ALIGN(bytes) _Alignas(bytes)
/** Declares an array parameter unaliased and of a least length: `x[ASSAY_RESTRICT_STATIC(4)]`. */
#define ASSAY_RESTRICT_STATIC(length) restrict static length
/** Declares a symbol that is exported with C linkage. */
#define ASSAY_API extern ASSAY_PUBLIC
#else
#define ASSAY_ALIGN(bytes) alignas(bytes)
#define ASSAY_RESTRICT_STATIC(length) length
#define ASSAY_API extern "C" ASSAY_PUBLIC
#endif

/** @} */
#endif
