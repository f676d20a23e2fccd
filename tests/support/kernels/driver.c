/* Runs scripts from standard input. Each is a kernel's number, a count, and so many commands.
 * rig.py puts the kernels before this file, and `call` after it.
 *
 * With WATCHED, valgrind takes every secret for undefined. For each call in which one steered a
 * branch or an address, the numbers of the script and the function go to standard error. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WATCHED
#include <valgrind/memcheck.h>
#define SECRET(start, size) (void)VALGRIND_MAKE_MEM_UNDEFINED(start, size)
#define PUBLIC(start, size) (void)VALGRIND_MAKE_MEM_DEFINED(start, size)
#define LEAKS() VALGRIND_COUNT_ERRORS
#else
#define SECRET(start, size) (void)(start)
#define PUBLIC(start, size) (void)0
#define LEAKS() 0u
#endif

/* `input_size` bytes follow it. */
static struct {
  uint32_t function, numbers[4], input_size, output_size;
} command;
static uint32_t secrets[4]; /* The same numbers, for an argument that is secret. */
static uint8_t *input, *output;

static void call(uint32_t kernel);

static void take(void *data, size_t size) {
  if (fread(data, 1, size, stdin) != size) abort();
}

static void give(void *data, size_t size) {
  PUBLIC(data, size);
  if (fwrite(data, 1, size, stdout) != size) abort();
}

__attribute__((unused)) static const uint8_t *secret_input(void) {
  SECRET(input, command.input_size);
  return input;
}

__attribute__((unused)) static uint64_t secret_word(void) {
  uint64_t word = 0;
  for (int i = 8; i--;) word = word << 8 | secret_input()[i];
  return word;
}

__attribute__((unused)) static void answer(int32_t value) { give(&value, sizeof value); }

__attribute__((unused)) static void hold(void *element, size_t size) {
  if (size != command.input_size) abort();
  memcpy(element, input, size);
}

/* Of the exact size, so that a sanitizer sees an overrun, and not of zeros. */
static uint8_t *buffer(size_t size) {
  void *start = malloc(size ? size : 1);
  if (!start) abort();
  return (uint8_t *)memset(start, 0xA5, size);
}

int main(void) {
  uint32_t kernel, count;
  for (unsigned script = 0; fread(&kernel, sizeof kernel, 1, stdin); script++) {
    for (take(&count, sizeof count); count; count--) {
      take(&command, sizeof command);
      input = buffer(command.input_size);
      output = buffer(command.output_size);
      take(input, command.input_size);
      memcpy(secrets, command.numbers, sizeof secrets);
      SECRET(secrets, sizeof secrets);
      const unsigned before = LEAKS();
      call(kernel);
      if (LEAKS() != before) fprintf(stderr, "%u %u\n", script, (unsigned)command.function);
      give(output, command.output_size);
      free(input);
      free(output);
    }
  }
  return 0;
}
