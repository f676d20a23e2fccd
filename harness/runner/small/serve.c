/* Obeys requests from standard input until it closes. fqbench/targets/simulator.py sends them. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "engine.h"

enum { LOAD_CODE, WRITE, READ, CALL };

typedef struct {
  uint32_t kind, address, size, unused;
  uint32_t arguments[ARGUMENTS], spans[SPANS][2];
  uint64_t limit;
} request;

static void call(const request *asked, FILE *replies) {
  tally count = {0};
  for (int i = 0; i < SPANS; i++) {
    count.spans[i].begin = asked->spans[i][0];
    count.spans[i].end = asked->spans[i][1];
  }
  engine_call(&count, asked->address, asked->arguments, asked->limit);
  fwrite(&count, sizeof count, 1, replies);
}

static int transfer(const request *asked, FILE *replies) {
  uint8_t *bytes = malloc(asked->size + 1);
  int done = bytes != NULL;
  if (done && asked->kind == READ) {
    done = engine_read(asked->address, bytes, asked->size);
    if (done) fwrite(bytes, 1, asked->size, replies);
  } else if (done) {
    done = fread(bytes, 1, asked->size, stdin) == asked->size &&
           (asked->kind == WRITE ? engine_write : engine_load_code)(asked->address, bytes,
                                                                    asked->size);
  }
  free(bytes);
  return done;
}

int main(int count, char **words) {
  /* The simulators print on standard output, so the replies get a descriptor of their own. */
  FILE *replies = fdopen(dup(STDOUT_FILENO), "wb");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  if (count != 2 || !replies || !engine_open(words[1])) {
    fputs("the simulator could not be set up\n", stderr);
    return 1;
  }
  request asked;
  while (fread(&asked, sizeof asked, 1, stdin) == 1) {
    if (asked.kind == CALL) {
      call(&asked, replies);
    } else if (!transfer(&asked, replies)) {
      fprintf(stderr, "the processor has no %u bytes at %#x\n", asked.size, asked.address);
      return 1;
    }
    fflush(replies);
  }
  return 0;
}
