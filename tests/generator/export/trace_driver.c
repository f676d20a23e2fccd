/* Answers each IN bytes of standard input with the OUT bytes of `compute`.
 *
 * With WATCHED, valgrind takes the input for undefined. With STEPPED, on x86-64, the registers and
 * the code before each instruction of `compute` go to standard error. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#ifdef WATCHED
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(start, size) 0
#define VALGRIND_MAKE_MEM_DEFINED(start, size) 0
#endif

void compute(uint8_t *out, const uint8_t *in);

#ifdef STEPPED
#include <stdio.h>
#include <ucontext.h>

static void step(int number, siginfo_t *cause, void *context) {
  const greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  (void)number, (void)cause;
  fwrite(registers, 8, REG_RIP + 1, stderr);
  fwrite((const void *)registers[REG_RIP], 8, 2, stderr);
}

/* The processor traps after each instruction while bit 8 of its flags is set. */
__attribute__((noinline)) static void toggle_steps(void) {
  static char buffer[1 << 16];
  static struct sigaction action;
  if (!action.sa_flags) {
    action.sa_sigaction = step;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGTRAP, &action, NULL);
    setvbuf(stderr, buffer, _IOFBF, sizeof buffer);
  }
  __asm__ volatile("sub $128, %%rsp; pushf; xorq $256, (%%rsp); popf; add $128, %%rsp" ::
                       : "memory");
}
#else
#define toggle_steps()
#endif

int main(void) {
  static uint8_t in[IN], out[OUT];
  while (read(0, in, IN) == IN) {
    (void)VALGRIND_MAKE_MEM_UNDEFINED(in, IN);
    toggle_steps();
    compute(out, in);
    toggle_steps();
    (void)VALGRIND_MAKE_MEM_DEFINED(out, OUT);
    if (write(1, out, OUT) != OUT) return 1;
  }
  return 0;
}
