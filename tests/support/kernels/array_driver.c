/* Runs the array functions of the tag k, which come before this, on requests from standard input.
 *
 * A request is a line "FUNCTION N OPERANDS RESULTS IN_PLACE THRESHOLD...", and then the bytes of s,
 * a and b. Every buffer has just the size that the header states, and ends at a page that faults.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
  void *start;
  size_t size;
} mapped[8];
static int buffers;

static void *guarded(size_t size) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE), room = (size + page - 1) / page * page;
  char *start = (char *)mmap(NULL, room + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED || (room && mprotect(start + page, room, PROT_READ | PROT_WRITE)))
    abort();
  mapped[buffers].start = start;
  mapped[buffers++].size = room + 2 * page;
  memset(start + page, 0xa5, room);
  return start + page + room - size;
}

static fq_k_elt *elements(size_t count) {
  fq_k_elt *array = (fq_k_elt *)guarded(count * sizeof *array);
  uint8_t bytes[FQ_K_BYTES];
  for (size_t i = 0; i < count; i++) {
    if (fread(bytes, sizeof bytes, 1, stdin) != 1) abort();
    fq_k_from_bytes(&array[i], bytes);
  }
  return array;
}

#ifdef SECRETS
#include <valgrind/memcheck.h>
#define HIDE(array, count) VALGRIND_MAKE_MEM_UNDEFINED(array, (count) * sizeof(fq_k_elt))
#define REVEAL(array, count) VALGRIND_MAKE_MEM_DEFINED(array, (count) * sizeof(fq_k_elt))
#else
#define HIDE(array, count) (void)0
#define REVEAL(array, count) (void)0
#endif

#define IS(function) (strcmp(name, #function) == 0)

int main(void) {
  char name[32];
  size_t n, operands, results;
  int in_place;
  while (scanf("%31s %zu %zu %zu %d", name, &n, &operands, &results, &in_place) == 5) {
    for (size_t i = 0; i < sizeof thresholds / sizeof *thresholds; i++)
      if (scanf("%zu", &thresholds[i]) != 1) abort();
    if (getchar() != '\n') abort();
    fq_k_elt *s = elements(1), *a = elements(operands), *b = elements(operands);
    fq_k_elt *r = in_place ? a : (fq_k_elt *)guarded(results * sizeof *r);
    HIDE(s, 1), HIDE(a, operands), HIDE(b, operands);
    if (IS(add_array)) fq_k_add_array(r, a, b, n);
    if (IS(sub_array)) fq_k_sub_array(r, a, b, n);
    if (IS(mul_array)) fq_k_mul_array(r, a, b, n);
    if (IS(scale_array)) fq_k_scale_array(r, s, a, n);
    if (IS(axpy)) fq_k_axpy(r, s, a, b, n);
    if (IS(inv_array)) fq_k_inv_array(r, a, n);
    if (IS(dot)) fq_k_dot(r, a, b, n);
    if (IS(matmul)) fq_k_matmul(r, a, b, n, guarded(fq_k_matmul_scratch_size(n)));
    if (IS(polymul)) {
      void *plan = guarded(fq_k_polymul_plan_size(n));
      fq_k_polymul_plan(plan, n);
      fq_k_polymul(r, a, b, n, plan, guarded(fq_k_polymul_scratch_size(n)));
    }
#ifdef FQ_K_NTT_BITS
    if (IS(ntt) || IS(intt)) {
      void *plan = guarded(fq_k_ntt_plan_size(n)), *scratch = guarded(fq_k_ntt_scratch_size(n));
      fq_k_ntt_plan(plan, n);
      if (IS(intt)) fq_k_bit_reverse(a, n), fq_k_intt(r, a, n, plan, scratch);
      if (IS(ntt)) fq_k_ntt(r, a, n, plan, scratch), fq_k_bit_reverse(r, n);
    }
#endif
    REVEAL(r, results);
    for (size_t i = 0; i < results; i++) {
      uint8_t bytes[FQ_K_BYTES];
      fq_k_elt again;
      fq_k_to_bytes(bytes, &r[i]);
      fwrite(bytes, sizeof bytes, 1, stdout);
#ifndef REDUNDANT /* A result that is not fully reduced would spoil the next sum. */
      fq_k_from_bytes(&again, bytes);
      if (memcmp(&again, &r[i], sizeof again))
        return fprintf(stderr, "%s %zu: unreduced\n", name, n);
#endif
      (void)again;
    }
    while (buffers) buffers--, munmap(mapped[buffers].start, mapped[buffers].size);
  }
  return 0;
}
