/* Shared by all generated headers. */
#ifndef FQ_PRELUDE_1
#define FQ_PRELUDE_1

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef FQ_VERIFY
#include <assert.h>
#define FQ_ASSERT(condition) assert(condition)
#else
#define FQ_ASSERT(condition) ((void)sizeof(condition))
#endif

#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define FQ_INLINE static inline __attribute__((always_inline, unused))
#else
#define FQ_INLINE FQ_STATIC
#endif

/* FQ_HIDE makes the compiler forget a word's value, so that it cannot turn a mask into a branch. */
#ifdef __GNUC__
#define FQ_STATIC static inline __attribute__((unused))
#define FQ_CALLED static __attribute__((noinline, unused))
#define FQ_HIDE(word) __asm__ volatile("" : "+r"(word))
#else
#define FQ_STATIC static inline
#define FQ_CALLED static inline
#define FQ_HIDE(word) ((void)(word))
#endif

/* Clang's sanitizers spend a register on each operand in memory, and cannot see into assembly. */
#if defined(__clang__) && !defined(FQ_PORTABLE)
#if __has_feature(address_sanitizer) || __has_feature(memory_sanitizer) || __has_feature(safe_stack)
#define FQ_PORTABLE 1
#endif
#endif

#if defined(__GNUC__) && defined(__LP64__) && !defined(FQ_PORTABLE)
#if defined(__x86_64__)
#define FQ_X86_64 1
#if defined(__ADX__) && defined(__BMI2__)
#define FQ_X86_64_ADX 1
#endif
#elif defined(__aarch64__)
#define FQ_AARCH64 1
#endif
#endif

/* An assembly operand in a register or in memory. Given that choice, clang always spills. */
#ifdef __clang__
#define FQ_RM "r"
#else
#define FQ_RM "rm"
#endif

#endif
