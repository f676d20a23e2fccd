/* Right arithmetic, but for the one fault that $FAULT names. One build serves them all. */
#include <stdlib.h>
#include <string.h>

typedef unsigned __int128 u128;

static const char *chosen_fault = "";

static void choose_fault(void) {
  if (getenv("FAULT")) chosen_fault = getenv("FAULT");
}

static __attribute__((noinline)) int fault(const char *name) {
  size_t i = 0; /* The prover follows this loop, but not every C library's strcmp. */
  while (name[i] && name[i] == chosen_fault[i]) i++;
  return name[i] == chosen_fault[i];
}

/* The members are called, which keeps the build short. */
#undef FQB_INLINE
#define FQB_INLINE static __attribute__((noinline, unused))
