/* What an adapter may use from the harness. Every unit includes it first. C99 and C++. */
#ifndef FQB_H
#define FQB_H

#include <stddef.h>
#include <stdint.h>

enum { FQB_PRIME, FQB_BINARY, FQB_EXTENSION };

/* An element travels as `coefficients` little-endian integers of `words` 64-bit words each,
 * constant term first. A prime or binary field has one. The pointers stay valid. */
typedef struct {
  uint32_t kind;         /* FQB_EXTENSION in a tower too */
  uint32_t degree;       /* over the prime field */
  uint32_t coefficients; /* the degree in an extension field, else 1 */
  uint32_t bits, words;  /* of one coefficient */
  const uint64_t *prime; /* the characteristic, in `words` words */
  /* Binary: the polynomial, leading term included, in degree / 64 + 1 words.
   * Extension: the `degree` lower coefficients of the monic modulus, laid out as an element.
   * Tower: the same for each level from the bottom, each laid out as an element of that level. */
  const uint64_t *modulus;
  /* Each level's degree over the one below, and then 0. Only a tower has more than one. */
  const uint64_t *levels;
} fqb_field;

#define FQB_INLINE static inline __attribute__((always_inline, unused))

/* The array tasks, as in fqcore/tasks.py. A unit for one of them defines FQB_TASK as its kind. */
#define FQB_VEC_ADD 1
#define FQB_VEC_MUL 2
#define FQB_AXPY 3
#define FQB_BATCH_INV 4
#define FQB_DOT 5
#define FQB_NTT 6
#define FQB_INTT 7
#define FQB_POLYMUL 8
#define FQB_MATMUL 9

/* The task and its root stay valid. */
typedef struct {
  uint32_t kind;
  size_t n;            /* the task's size */
  size_t elements;     /* of a, and of b: n, or n * n for matrices */
  size_t results;      /* of c */
  size_t bytes;        /* of one element as it travels */
  const uint8_t *root; /* for ntt and intt alike, the w of order n that the ntt uses; else NULL */
} fqb_task;

/* i with its log2(n) bits in reverse order. n is a power of 2. */
FQB_INLINE size_t fqb_bit_reversed(size_t i, size_t n) {
  size_t reversed = 0;
  for (; n > 1; n >>= 1, i >>= 1) reversed = reversed << 1 | (i & 1);
  return reversed;
}

/* For fqb_pin: the compiler must hold the value in a register and forget what it knew of it. */
#define FQB_PIN_WORD(x) __asm__ volatile("" : "+r"(x))
#if defined(__x86_64__)
#define FQB_PIN_VECTOR(x) __asm__ volatile("" : "+v"(x))
#elif defined(__aarch64__)
#define FQB_PIN_VECTOR(x) __asm__ volatile("" : "+w"(x))
#else
#define FQB_PIN_VECTOR(x) __asm__ volatile("" : "+m"(x))
#endif

#endif
