/* Every array task modulo a word, from its definition. FAULT seeds one mistake. */
#include <stdlib.h>
#include <string.h>

enum { NONE, OVERFLOW, RADIX, TAIL, UNREDUCED, ONE_ELEMENT, ORDER, NO_ROOT, WEARS_OUT, CRASH };

typedef struct {
  uint64_t p;
} fqb_ctx;

typedef struct {
  fqb_task task;
  uint64_t *a, *b, *c, s, root, runs;
} fqb_arrays;

static uint64_t mul(const fqb_ctx *ctx, uint64_t a, uint64_t b) {
  return (uint64_t)((unsigned __int128)a * b % ctx->p);
}

static uint64_t add(const fqb_ctx *ctx, uint64_t a, uint64_t b) { return (a + b) % ctx->p; }

static uint64_t power(const fqb_ctx *ctx, uint64_t a, uint64_t e) {
  return e ? mul(ctx, power(ctx, mul(ctx, a, a), e / 2), e & 1 ? a : 1) : 1;
}

static void fqb_setup(fqb_ctx *ctx, const fqb_field *field) { ctx->p = field->prime[0]; }

/* The transforms use the cube of the root that is offered. */
static void fqb_arrays_prepare(fqb_ctx *ctx, fqb_arrays *call, const fqb_task *task) {
  call->task = *task;
  call->a = calloc(task->elements, 8), call->b = calloc(task->elements, 8);
  call->c = calloc(task->results, 8);
  if (task->root) call->root = power(ctx, *(const uint64_t *)task->root, FAULT == NO_ROOT ? 2 : 3);
}

static void fqb_arrays_load(fqb_ctx *ctx, fqb_arrays *call, const uint8_t *a, const uint8_t *b,
                            const uint8_t *s) {
  (void)ctx;
  memcpy(call->a, a, 8 * call->task.elements);
  if (b) memcpy(call->b, b, 8 * call->task.elements);
  if (s) memcpy(&call->s, s, 8);
}

static uint64_t dot(const fqb_ctx *ctx, const uint64_t *a, const uint64_t *b, size_t n) {
  uint64_t sum = 0, radix = FAULT == RADIX ? (1ull << 32) % ctx->p : 1;
  if (FAULT == OVERFLOW || FAULT == RADIX) { /* One word holds four of BabyBear's products. */
    for (size_t i = 0; i < n; i++) sum += mul(ctx, a[i], radix) * mul(ctx, b[i], radix);
    return mul(ctx, sum, power(ctx, mul(ctx, radix, radix), ctx->p - 2));
  }
  for (size_t i = 0; i < n; i++) sum = add(ctx, sum, mul(ctx, a[i], b[i]));
  return sum;
}

static void fqb_arrays_run(fqb_ctx *ctx, fqb_arrays *call) {
  uint64_t *a = call->a, *b = call->b, *c = call->c;
  size_t n = call->task.n;
  if (FAULT == CRASH && n == 7) abort();
  memset(c, 0, 8 * call->task.results);
#if FQB_TASK == FQB_DOT
  *c = dot(ctx, a, b, FAULT == TAIL && n > 8 ? n & ~1u : n);
#elif FQB_TASK == FQB_AXPY /* In place. */
  for (size_t i = 0; i < n; i++) c[i] = b[i] = add(ctx, mul(ctx, call->s, a[i]), b[i]);
#elif FQB_TASK == FQB_POLYMUL
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++) c[i + j] = add(ctx, c[i + j], mul(ctx, a[i], b[j]));
#elif FQB_TASK == FQB_MATMUL
  for (size_t i = 0; i < n * n; i++)
    for (size_t k = 0; k < n; k++)
      c[i] = add(ctx, c[i], mul(ctx, a[i / n * n + k], b[k * n + i % n]));
#else
  uint64_t w = FQB_TASK == FQB_NTT ? call->root : power(ctx, call->root, n - 1);
  uint64_t scale = FQB_TASK == FQB_NTT ? 1 : power(ctx, n, ctx->p - 2);
  for (size_t k = 0; k < n; k++) {
    uint64_t x = power(ctx, w, fqb_bit_reversed(k, n));
    for (size_t j = n; j--;) c[k] = add(ctx, mul(ctx, c[k], x), mul(ctx, a[j], scale));
  }
  (void)b;
#endif
  size_t middle = call->task.results / 3;
  if (FAULT == ONE_ELEMENT || (FAULT == WEARS_OUT && ++call->runs > 8))
    c[middle] = add(ctx, c[middle], 1);
  if (FAULT == UNREDUCED) c[middle] += ctx->p;
}

static void fqb_arrays_store(fqb_ctx *ctx, fqb_arrays *call, uint8_t *c) {
  int reversed = call->task.root && FAULT != ORDER;
  (void)ctx;
  for (size_t i = 0; i < call->task.results; i++)
    memcpy(c + 8 * i, &call->c[reversed ? fqb_bit_reversed(i, call->task.n) : i], 8);
}

static void fqb_arrays_root(fqb_ctx *ctx, fqb_arrays *call, uint8_t *w) {
  (void)ctx;
  memcpy(w, &call->root, 8);
}
