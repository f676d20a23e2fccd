/* The runner's side of its talk with the parent, and the state that all its files share.
 * fqbench/targets/protocol.py is the other end. */
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "runner.h"

Unit unit;
Settings settings;
FILE *reply;

void fail(const char *message) {
  fprintf(stderr, "%s\n", message);
  exit(1);
}

static const uint64_t *input;

/* All of it at once, so that no turn on a quiet core is spent waiting for the parent. */
void read_input(void) {
  uint64_t size, *words;
  if (fread(&size, 8, 1, stdin) != 1 || !(words = calloc(1, size + 8)) ||
      fread(words, 1, size, stdin) != size)
    fail("the runner's input ends early");
  input = words;
}

uint64_t read_word(void) { return *input++; }

const void *read_blob(size_t *size) {
  size_t length = read_word();
  const void *blob = input;
  input += (length + 7) / 8;
  if (size) *size = length;
  return blob;
}

/* A field that repeats keeps its address, which tells the unit to keep its set-up. */
const fqb_field *read_field(void) {
  static const uint64_t *last;
  static size_t last_size;
  static fqb_field *field;
  size_t size;
  const uint64_t *words = read_blob(&size);
  if (size != last_size || memcmp(words, last, size) != 0) {
    last = words, last_size = size, field = malloc(sizeof *field);
    const uint64_t *levels = words + 5, *prime = levels;
    while (*prime++) continue;
    *field = (fqb_field){(uint32_t)words[0], (uint32_t)words[1],
                         (uint32_t)words[2], (uint32_t)words[3],
                         (uint32_t)words[4], prime,
                         prime + words[4],   levels};
  }
  return field;
}

/* In CPU time, so that a loaded machine times nothing out. The wall clock catches a sleeper. */
void renew_time_limit(void) {
  double seconds = settings.time_limit + (settings.patience > 0 ? settings.patience : 0);
  long micro = (long)(1e6 * seconds);
  setitimer(ITIMER_PROF, &(struct itimerval){{0, 0}, {micro / 1000000, micro % 1000000}}, NULL);
  alarm(1 + (unsigned)(12 * seconds));
}

void reply_list(const char *name, const uint64_t *values, size_t count) {
  fprintf(reply, "\"%s\":[", name);
  for (size_t i = 0; i < count; i++) fprintf(reply, i ? ",%lu" : "%lu", values[i]);
  fputs("],", reply);
}
