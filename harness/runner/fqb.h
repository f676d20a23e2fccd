/* What an adapter may use from the harness. Every unit includes it first. C99 and C++. */
#ifndef FQB_H
#define FQB_H

#include <stddef.h>
#include <stdint.h>

enum { FQB_PRIME, FQB_BINARY, FQB_EXTENSION };

/* An element travels as `coefficients` little-endian integers of `words` 64-bit words each,
 * constant term first. A prime or binary field has one. The pointers stay valid. */
typedef struct {
  uint32_t kind;
  uint32_t degree;       /* over the prime field */
  uint32_t coefficients; /* the degree in an extension field, else 1 */
  uint32_t bits, words;  /* of one coefficient */
  const uint64_t *prime; /* the characteristic, in `words` words */
  /* Binary: the polynomial, leading term included, in degree / 64 + 1 words.
   * Extension: the `degree` lower coefficients of the monic modulus, laid out as an element. */
  const uint64_t *modulus;
} fqb_field;

#define FQB_INLINE static inline __attribute__((always_inline, unused))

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
