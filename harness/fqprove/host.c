/* Holds a shared object in a process of its own, for process.py to read and to run.
 *
 * A request is eight 64-bit words, the first of which says what to do; some have bytes after them.
 * Each is answered by one word; some have bytes after that. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

enum { SYMBOL, ALLOCATE, READ, WRITE, CALL, OWNER, THREAD };
enum { PAGE = 4096, CALL_SECONDS = 2 };

typedef uint64_t (*function)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

static FILE *requests, *answers;

static void receive(void *to, size_t size) {
  if (fread(to, 1, size, requests) != size) _exit(0);
}

static void answer(uint64_t word, const void *bytes, size_t size) {
  fwrite(&word, sizeof word, 1, answers);
  if (size) fwrite(bytes, 1, size, answers);
  fflush(answers);
}

static jmp_buf before_call;
static uint64_t result;

/* The jump restores the registers that a faulty function should have kept. */
__attribute__((noinline)) static void leave_call(uint64_t returned) {
  result = returned;
  longjmp(before_call, 1);
}

static uint64_t call(const uint64_t *w) {
  struct itimerval limit = {{0, 0}, {CALL_SECONDS, 0}};
  setitimer(ITIMER_PROF, &limit, NULL);
  if (!setjmp(before_call)) leave_call(((function)w[0])(w[1], w[2], w[3], w[4], w[5], w[6]));
  return result;
}

int main(int count, char **words) {
  /* What a library prints or reads stays out of the exchange. */
  requests = fdopen(dup(0), "r"), answers = fdopen(dup(1), "w");
  int probe[2];
  if (count != 2 || !freopen("/dev/null", "r", stdin) || dup2(2, 1) < 0 || pipe(probe)) return 2;
  struct rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  void *object = dlopen(words[1], RTLD_NOW);
  if (!object) return fputs(dlerror(), stderr), 2;

  for (;;) {
    uint64_t w[8];
    char bytes[PAGE + 1] = {0};
    Dl_info owner;
    receive(w, sizeof w);
    void *place = (void *)w[1];
    size_t size = w[2];
    switch (w[0]) {
      case SYMBOL:
        receive(bytes, size);
        answer((uint64_t)dlsym(object, bytes), NULL, 0);
        break;
      case ALLOCATE:
        answer((uint64_t)memset(aligned_alloc(PAGE, size), 0, size), NULL, 0);
        break;
      case READ: /* Through a pipe, where memory that is not there gives an error and no signal. */
        if (write(probe[1], place, size) != (ssize_t)size || read(probe[0], bytes, size) < 0)
          size = 0;
        answer(size, bytes, size);
        break;
      case WRITE:
        receive(place, size);
        answer(0, NULL, 0);
        break;
      case CALL:
        answer(call(w + 1), NULL, 0);
        break;
      case OWNER: /* The address of the object's first byte, and its file. */
        if (!dladdr(place, &owner)) owner.dli_fbase = NULL, owner.dli_fname = "";
        strncpy(bytes, owner.dli_fname, PAGE);
        answer((uint64_t)owner.dli_fbase, bytes, PAGE);
        break;
      case THREAD:
        answer((uint64_t)__builtin_thread_pointer(), NULL, 0);
        break;
    }
  }
}
