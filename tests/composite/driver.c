/* Reads lines "kernel op k alias x y", with x and y as little-endian hex, and prints each result.
 * With SECRET, Valgrind is told that the operands are secret, and reports any branch on them. */
#include <stdio.h>
#ifdef SECRET
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(start, size) (void)0
#define VALGRIND_MAKE_MEM_DEFINED(start, size) (void)0
#endif

static unsigned digit(char c) { return (unsigned)(c <= '9' ? c - '0' : c - 'a' + 10); }

static void parse(uint8_t *bytes, const char *hex) {
  for (; *hex; hex += 2) *bytes++ = (uint8_t)(digit(hex[0]) << 4 | digit(hex[1]));
}

int main(void) {
  static int (*const entries[])(const char *, uint8_t *, const uint8_t *, const uint8_t *, unsigned,
                                int) = {ENTRIES};
  static char op[32], x_hex[4096], y_hex[4096];
  static uint8_t x[2048], y[2048], out[2048];
  unsigned kernel, k;
  int alias;
  while (scanf("%u %31s %u %d %4095s %4095s", &kernel, op, &k, &alias, x_hex, y_hex) == 6) {
    parse(x, x_hex);
    parse(y, y_hex);
    VALGRIND_MAKE_MEM_UNDEFINED(x, sizeof x);
    VALGRIND_MAKE_MEM_UNDEFINED(y, sizeof y);
    if (!strcmp(op, "cswap") || !strcmp(op, "select") || !strcmp(op, "mul_small")) {
      VALGRIND_MAKE_MEM_UNDEFINED(&k, sizeof k);
    }
    const int size = entries[kernel](op, out, x, y, k, alias);
    VALGRIND_MAKE_MEM_DEFINED(out, sizeof out);
    for (int i = 0; i < size; i++) printf("%02x", out[i]);
    printf("\n");
  }
  return 0;
}
