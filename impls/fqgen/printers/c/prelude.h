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
static const volatile int64_t fq0_zero = 0;
#define FQ_HIDE(word) ((void)((word) ^= fq0_zero))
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

/* A file may also hold headers that have only the part above. */
#ifndef FQ_PRELUDE_2
#define FQ_PRELUDE_2

#define FQ_FOURTH(a, b, c, d, ...) d

#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && !defined(__clang__) && __GNUC__ >= 8
#define FQ_UNROLL _Pragma("GCC unroll 80")
#else
#define FQ_UNROLL
#endif

/* The compiler must put an object in memory, and then forgets its value. */
#ifdef __GNUC__
#define FQ_FORGET(object) __asm__ volatile("" : "+m"(object))
#else
static inline void fq0_ignore(void *object) { (void)object; }
static void (*const volatile fq0_unknown)(void *) = fq0_ignore;
#define FQ_FORGET(object) fq0_unknown(&(object))
#endif

/* Vector instructions. Without them, a vector is an array. */
#if defined(__GNUC__) && !defined(FQ_PORTABLE)
#if defined(__x86_64__) && defined(__AVX2__)
#define FQ_VECTORS_256 1
#endif
#if defined(__x86_64__) && defined(__AVX512F__)
#define FQ_VECTORS_512 1
#endif
#if (defined(__x86_64__) && defined(__PCLMUL__)) || \
    (defined(__AARCH64EL__) && (defined(__ARM_FEATURE_AES) || defined(__ARM_FEATURE_CRYPTO)))
#define FQ_CARRYLESS 1
#endif
#if defined(FQ_CARRYLESS) || defined(FQ_VECTORS_256) || \
    (defined(__AARCH64EL__) && defined(__ARM_NEON))
#define FQ_VECTORS_128 1
#endif
#ifdef __x86_64__
#define FQ_VECTOR_REGISTER "v"
#else
#define FQ_VECTOR_REGISTER "w"
#endif
#endif

/* What whole routines need. Their text is longer than the C standard lets a string be. */
#if defined(FQ_X86_64_ADX) && defined(__AVX2__)
#define FQ_X86_64_AVX2 1
#if defined(__AVX512IFMA__) && defined(__AVX512VL__) && defined(__AVX512DQ__)
#define FQ_X86_64_IFMA 1
#endif
#endif
#define FQ_LONG_TEXT \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Woverlength-strings\"")
#define FQ_LONG_TEXT_ENDS _Pragma("GCC diagnostic pop")

/* Doubles need instructions that convert 64-bit integers, and sums in the order written. Anywhere
 * else they could branch or round. */
#if ((defined(__x86_64__) && defined(__SSE2_MATH__)) || \
     (defined(__aarch64__) && defined(__ARM_FP))) &&    \
    !defined(__FAST_MATH__) && !defined(__ASSOCIATIVE_MATH__)
#define FQ_DOUBLES 1
#endif

/* The vector units of array functions. They need products that are fused with a sum. */
#if defined(FQ_DOUBLES) && defined(FQ_VECTORS_256) && defined(__FMA__)
#define FQ_AVX2 1
#define FQ_FUSED 1
#define FQ_FMA_256 __builtin_ia32_vfmaddpd256
#define FQ_FMA_512(x, y, z) __builtin_ia32_vfmaddpd512_mask(x, y, z, (unsigned char)-1, 4)
#if defined(__AVX512IFMA__)
#define FQ_AVX512 1
#endif
#elif defined(FQ_DOUBLES) && defined(FQ_VECTORS_128) && defined(__aarch64__) && \
    (defined(__clang__) || __GNUC__ >= 9)
#define FQ_NEON 1
#define FQ_FMA_128(x, y, z)                                           \
  __extension__({                                                     \
    __typeof__(x + y) sum = z;                                        \
    __asm__("fmla %0.2d, %1.2d, %2.2d" : "+w"(sum) : "w"(x), "w"(y)); \
    sum;                                                              \
  })
#endif

/* FQ_AS_WRITTEN opens a block whose sums keep their order. No macro tells of clang's
 * -fassociative-math. */
#if defined(__clang__) && __clang_major__ >= 13
#define FQ_AS_WRITTEN _Pragma("clang fp reassociate(off)")
#else
#define FQ_AS_WRITTEN
#endif
#define FQ_FMA __builtin_fma

/* FQ_BLUR hides a word from clang alone, which turns bit tricks into comparisons and shifts into
 * products. On small processors those are branches and calls. */
#if defined(__clang__) && !defined(__x86_64__) && !defined(__aarch64__)
#define FQ_BLUR(word)                                          \
  do {                                                         \
    if (!__builtin_constant_p(word)) __asm__("" : "+r"(word)); \
  } while (0)
#else
#define FQ_BLUR(word) ((void)0)
#endif

/* How many bits of a product one instruction gives; 64 stands for at least that. For more, a
 * compiler calls its run-time library, whose products branch on their operands. */
#if (defined(__riscv) && !defined(__riscv_mul) && !defined(__riscv_zmmul)) || \
    (defined(__AVR__) && !defined(__AVR_HAVE_MUL__)) || defined(__MSP430__)
#define FQ_PRODUCT_BITS 0
#elif defined(__LP64__) || defined(_WIN64) || defined(__x86_64__) || defined(__i386__) ||    \
    defined(__aarch64__) || defined(__riscv) || defined(__powerpc__) || defined(__wasm__) || \
    (defined(__mips__) && !defined(__mips16)) ||                                             \
    (defined(__arm__) && (defined(__thumb2__) || !defined(__thumb__) || __ARM_ARCH < 6))
#define FQ_PRODUCT_BITS 64
#else
#define FQ_PRODUCT_BITS 32
#endif

/* FQ_TIMES is a*b in an integer type. Every product of a secret is written with it. */
#if FQ_PRODUCT_BITS == 64 && defined(__clang__) && defined(__mips__) && !defined(__mips64)
/* Clang 14 compiles a*b - c to msubu, which is c - a*b. */
FQ_INLINE uint64_t fq0_apart(uint64_t product) {
  FQ_BLUR(product);
  return product;
}
#define FQ_TIMES(type, a, b) ((type)fq0_apart((uint64_t)((type)(a) * (b))))
#elif FQ_PRODUCT_BITS == 64
#define FQ_TIMES(type, a, b) ((type)(a) * (b))
#else
#if FQ_PRODUCT_BITS == 32
#define FQ_LOW(a, b, bits) ((a) * (b))
#else
#define FQ_LOW(a, b, bits) fq0_low((uint32_t)(a), (uint32_t)(b), bits)

/* a*b mod 2^32, for b below 2^bits. */
FQ_CALLED uint32_t fq0_low(uint32_t a, uint32_t b, int bits) {
  uint32_t sum = 0;
  for (; bits > 0; bits--, a <<= 1, b >>= 1) {
    uint32_t mask = 0 - (b & 1);
    FQ_HIDE(mask);
    sum += a & mask;
  }
  return sum;
}
#endif

FQ_STATIC uint64_t fq0_wide(uint32_t a, uint32_t b) {
  const uint32_t a0 = a & 0xffffu, a1 = a >> 16, b0 = b & 0xffffu, b1 = b >> 16;
  const uint32_t low = FQ_LOW(a0, b0, 16);
  uint32_t left = FQ_LOW(a1, b0, 16) + (low >> 16);
  FQ_HIDE(left); /* Else a compiler may see the one product that these four make. */
  const uint32_t right = FQ_LOW(a0, b1, 16) + (left & 0xffffu);
  const uint32_t high = FQ_LOW(a1, b1, 16) + (left >> 16) + (right >> 16);
  return (uint64_t)high << 32 | right << 16 | (low & 0xffffu);
}

FQ_INLINE uint64_t fq0_long(uint64_t a, uint64_t b) {
  const uint32_t a0 = (uint32_t)a, a1 = (uint32_t)(a >> 32);
  const uint32_t b0 = (uint32_t)b, b1 = (uint32_t)(b >> 32);
  const uint64_t crossed = FQ_LOW(a0, b1, 32) + FQ_LOW(a1, b0, 32);
  uint64_t product = fq0_wide(a0, b0) + (crossed << 32);
  FQ_BLUR(product);
  return product;
}

#define FQ_TIMES(type, a, b)                                  \
  (sizeof(type) <= 4 ? (type)FQ_LOW((type)(a), (type)(b), 32) \
                     : (type)fq0_long((uint64_t)(a), (uint64_t)(b)))
#endif

#endif

#undef FQ_INT128
#if defined(__SIZEOF_INT128__) && !defined(FQ_NO_INT128) && FQ_PRODUCT_BITS == 64
#define FQ_INT128 1
#endif
