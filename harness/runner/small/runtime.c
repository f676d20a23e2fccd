/* What gcc expects of a C library and of libgcc, for the ARM7 and MIPS32 targets.
 *
 * The cross compilers' own libgcc is built for later cores: it links silently, and then crashes.
 * Thumb code gets Thumb helpers, so that its counts are those of a program in one state. */
#include <stdint.h>
#include <string.h>

typedef uint32_t __attribute__((may_alias)) any_word;

void *memcpy(void *to, const void *from, size_t size) {
  uint8_t *target = to;
  const uint8_t *source = from, *end = source + size;
  if (((uintptr_t)to | (uintptr_t)from | size) % 4 == 0) {
    for (; source != end; source += 4, target += 4) *(any_word *)target = *(any_word *)source;
  }
  while (source != end) *target++ = *source++;
  return to;
}

void *memmove(void *to, const void *from, size_t size) {
  if ((uintptr_t)to <= (uintptr_t)from) return memcpy(to, from, size); /* Ours copies upwards. */
  while (size--) ((uint8_t *)to)[size] = ((const uint8_t *)from)[size];
  return to;
}

void *memset(void *to, int value, size_t size) {
  uint8_t *target = to, *end = target + size;
  if (!value && ((uintptr_t)to | size) % 4 == 0) {
    for (; target != end; target += 4) *(any_word *)target = 0;
  }
  while (target != end) *target++ = value;
  return to;
}

int memcmp(const void *left, const void *right, size_t size) {
  const uint8_t *x = left, *y = right;
  for (; size; size--, x++, y++) {
    if (*x != *y) return *x - *y;
  }
  return 0;
}

static inline uint64_t join(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }

int __clzsi2(uint32_t x) {
  int count = 0;
  for (int step = 16; step; step /= 2) {
    if (!(x >> (32 - step))) count += step, x <<= step;
  }
  return count;
}

int __ctzsi2(uint32_t x) { return 31 - __clzsi2(x & -x); }
int __clzdi2(uint64_t x) { return x >> 32 ? __clzsi2(x >> 32) : 32 + __clzsi2(x); }
int __ctzdi2(uint64_t x) { return (uint32_t)x ? __ctzsi2(x) : 32 + __ctzsi2(x >> 32); }

uint64_t __ashldi3(uint64_t x, int count) {
  uint32_t low = x, high = x >> 32;
  if (count >= 32) return join(low << (count - 32), 0);
  return join(high << count | low >> 1 >> (31 - count), low << count);
}

uint64_t __lshrdi3(uint64_t x, int count) {
  uint32_t low = x, high = x >> 32;
  if (count >= 32) return high >> (count - 32);
  return join(high >> count, low >> count | high << 1 << (31 - count));
}

int64_t __ashrdi3(int64_t x, int count) {
  uint64_t sign = x >> 63;
  return __lshrdi3(x ^ sign, count) ^ sign;
}

/* Shift and subtract, one bit of the quotient at a time. */
#define DEFINE_DIVISION(name, type, bits)                                          \
  static type name(type dividend, type divisor, type *rest) {                      \
    type quotient = 0;                                                             \
    int steps = 1;                                                                 \
    if (!divisor) __builtin_trap();                                                \
    for (; divisor < dividend && !(divisor >> (bits - 1)); steps++) divisor <<= 1; \
    for (; steps; steps--, divisor >>= 1) {                                        \
      quotient <<= 1;                                                              \
      if (dividend >= divisor) dividend -= divisor, quotient++;                    \
    }                                                                              \
    *rest = dividend;                                                              \
    return quotient;                                                               \
  }
DEFINE_DIVISION(divide64, uint64_t, 64)

static inline uint64_t magnitude(int64_t x) { return x < 0 ? -(uint64_t)x : (uint64_t)x; }

uint64_t __udivmoddi4(uint64_t x, uint64_t y, uint64_t *rest) { return divide64(x, y, rest); }

int64_t __divmoddi4(int64_t x, int64_t y, int64_t *rest) {
  uint64_t left, quotient = divide64(magnitude(x), magnitude(y), &left);
  *rest = x < 0 ? -left : left;
  return (x ^ y) < 0 ? -quotient : quotient;
}

#ifdef __mips__

uint64_t __udivdi3(uint64_t x, uint64_t y) { return __udivmoddi4(x, y, &x); }
int64_t __divdi3(int64_t x, int64_t y) { return __divmoddi4(x, y, &x); }
uint64_t __umoddi3(uint64_t x, uint64_t y) { return __udivmoddi4(x, y, &x), x; }
int64_t __moddi3(int64_t x, int64_t y) { return __divmoddi4(x, y, &x), x; }

#else

DEFINE_DIVISION(divide32, uint32_t, 32)

/* The quotient goes in r0 and the remainder in r1. */
uint64_t __aeabi_uidivmod(uint32_t x, uint32_t y) {
  uint32_t rest, quotient = divide32(x, y, &rest);
  return join(rest, quotient);
}

uint64_t __aeabi_idivmod(int32_t x, int32_t y) {
  uint32_t rest, quotient = divide32(magnitude(x), magnitude(y), &rest);
  return join(x < 0 ? -rest : rest, (x ^ y) < 0 ? -quotient : quotient);
}

uint32_t __aeabi_uidiv(uint32_t x, uint32_t y) { return __aeabi_uidivmod(x, y); }
int32_t __aeabi_idiv(int32_t x, int32_t y) { return __aeabi_idivmod(x, y); }

/* The remainder goes in r2 and r3, which C cannot say. Good in both states. */
#define DEFINE_LONG_DIVISION(name, divide)                                          \
  __attribute__((naked)) void name(void) {                                          \
    __asm__("push {r4, lr}; sub sp, #16; add r4, sp, #8; str r4, [sp]; bl " #divide \
            ";"                                                                     \
            "add sp, #8; pop {r2, r3}; ldr r4, [sp, #4]; mov lr, r4; pop {r4};"     \
            "add sp, #4; bx lr");                                                   \
  }
DEFINE_LONG_DIVISION(__aeabi_uldivmod, __udivmoddi4)
DEFINE_LONG_DIVISION(__aeabi_ldivmod, __divmoddi4)

uint64_t __aeabi_llsl(uint64_t x, int count) __attribute__((alias("__ashldi3")));
uint64_t __aeabi_llsr(uint64_t x, int count) __attribute__((alias("__lshrdi3")));
int64_t __aeabi_lasr(int64_t x, int count) __attribute__((alias("__ashrdi3")));

/* Thumb has no long multiply, so this takes four products of halves. No sum below overflows:
 * 0xFFFF² + 2·0xFFFF < 2^32. */
uint64_t __aeabi_lmul(uint64_t x, uint64_t y) {
  uint32_t x0 = (uint16_t)x, x1 = (uint32_t)x >> 16, y0 = (uint16_t)y, y1 = (uint32_t)y >> 16;
  uint32_t cross = (uint32_t)(x >> 32) * (uint32_t)y + (uint32_t)(y >> 32) * (uint32_t)x;
  uint32_t low = x0 * y0, first = x1 * y0 + (low >> 16), second = x0 * y1 + (uint16_t)first;
  return join(x1 * y1 + (first >> 16) + (second >> 16) + cross, second << 16 | (uint16_t)low);
}

#endif
