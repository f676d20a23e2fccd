/* The array members of a variant that has only scalar ones: every task, as a careful user of the
 * library would write it. rust/array_loops.rs is the same in Rust. */
#include "array_shape.h"
#include "unit_memory.h"

#define FQB_UNIT_LOOPS

#ifdef FQB_UNIT_CALLS
#define FQB_STEP static __attribute__((noinline, unused))
#else
#define FQB_STEP FQB_INLINE
#endif

/* The harness runs no task that needs a member which the variant lacks. */
#ifndef FQB_UNIT_HAS_ADD
#define fqb_add(ctx, r, a, b) __builtin_trap()
#endif
#ifndef FQB_UNIT_HAS_SUB
#define fqb_sub(ctx, r, a, b) __builtin_trap()
#endif
#ifndef FQB_UNIT_HAS_MUL
#define fqb_mul(ctx, r, a, b) __builtin_trap()
#endif
#ifndef FQB_UNIT_HAS_COPY
#define fqb_copy(ctx, r, a) (*(r) = *(a))
#endif

/* Plain data may live in registers. Anything else has its place in the call. */
#ifdef FQB_UNIT_HAS_PIN
#define FQB_LOCAL(name, place) fqb_elt name[1]
#else
#define FQB_LOCAL(name, place) fqb_elt *name = &call->spare[place]
#endif
#ifdef FQB_UNIT_HAS_PIN_WIDE
#define FQB_LOCAL_WIDE(name, place) fqb_wide name[1]
#else
#define FQB_LOCAL_WIDE(name, place) fqb_wide *name = &call->wides[place]
#endif

FQB_STEP void fqb_loop_add(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  fqb_add(ctx, r, a, b);
  FQB_AFTER_ADD(r);
}

FQB_STEP void fqb_loop_sub(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  fqb_sub(ctx, r, a, b);
  FQB_AFTER_SUB(r);
}

FQB_STEP void fqb_loop_mul(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  fqb_mul(ctx, r, a, b);
  FQB_AFTER_MUL(r);
}

static fqb_elt *fqb_loop_elements(fqb_ctx *ctx, size_t count) {
  fqb_elt *elements = FQB_NEW(fqb_elt, count + 1);
  (void)ctx;
#ifdef FQB_UNIT_HAS_INIT
  for (size_t i = 0; i < count; i++) fqb_init(ctx, &elements[i]);
#endif
  return elements;
}

/* A factor that many products share. */
#ifdef FQB_UNIT_HAS_MUL_FIXED
typedef fqb_fixed fqb_factor;
#define fqb_loop_factors(ctx, count) FQB_NEW(fqb_fixed, count)
#define fqb_loop_fix fqb_fix
FQB_STEP void fqb_loop_scale(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_fixed *f) {
  fqb_mul_fixed(ctx, r, a, f);
  FQB_AFTER_MUL_FIXED(r);
}
#else
typedef fqb_elt fqb_factor;
#define fqb_loop_factors fqb_loop_elements
#define fqb_loop_fix fqb_copy
#define fqb_loop_scale fqb_loop_mul
#endif

typedef struct {
  const fqb_task *task;
  fqb_elt *a, *b, *c, *s, *spare;
  fqb_factor *factors; /* [0] is s or 1/n; [h + j] is the j-th power of the root of order 2h */
  uint32_t *reversed;
#ifdef FQB_UNIT_WIDE_TERMS
  fqb_wide *wides;
#endif
} fqb_arrays;

static __attribute__((noinline)) void fqb_loop_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *from) {
  fqb_load(ctx, r, from);
}

static void fqb_loop_twiddles(fqb_ctx *ctx, fqb_arrays *call) {
  const fqb_task *task = call->task;
  fqb_elt *root = &call->spare[0], *power = &call->spare[1];
  size_t which = task->kind == FQB_NTT ? FQB_AT_ROOT : FQB_AT_INVERSE_ROOT;
  call->reversed = FQB_NEW(uint32_t, task->n);
  for (size_t i = 0; i < task->n; i++) call->reversed[i] = (uint32_t)fqb_bit_reversed(i, task->n);
  fqb_loop_load(ctx, power, task->root + FQB_AT_INVERSE_N * task->bytes);
  fqb_loop_fix(ctx, &call->factors[0], power);
  fqb_loop_load(ctx, root, task->root + which * task->bytes);
  for (size_t half = task->n / 2; half; half /= 2) {
    fqb_loop_load(ctx, power, task->root + FQB_AT_ONE * task->bytes);
    for (size_t j = 0; j < half; j++) {
      fqb_loop_fix(ctx, &call->factors[half + j], power);
      fqb_loop_mul(ctx, power, power, root);
    }
    fqb_loop_mul(ctx, root, root, root);
  }
}

static void fqb_arrays_prepare(fqb_ctx *ctx, fqb_arrays *call, const fqb_task *task) {
  int transform = task->kind == FQB_NTT || task->kind == FQB_INTT;
  call->task = task;
  call->a = fqb_loop_elements(ctx, task->elements);
  call->b = fqb_loop_elements(ctx, transform || task->kind == FQB_BATCH_INV ? 0 : task->elements);
  call->c = fqb_loop_elements(ctx, task->results);
  call->s = fqb_loop_elements(ctx, 1);
  call->spare = fqb_loop_elements(ctx, 2);
  call->factors = fqb_loop_factors(ctx, transform ? task->n : 1);
#ifdef FQB_UNIT_WIDE_TERMS
  call->wides = FQB_NEW(fqb_wide, 2);
#ifdef FQB_UNIT_HAS_INIT_WIDE
  for (int i = 0; i < 2; i++) fqb_init_wide(ctx, &call->wides[i]);
#endif
#endif
  if (transform) fqb_loop_twiddles(ctx, call);
}

/* b is held reversed or transposed, so that every sum of products reads neighbours. */
static void fqb_arrays_load(fqb_ctx *ctx, fqb_arrays *call, const uint8_t *a, const uint8_t *b,
                            const uint8_t *s) {
  const fqb_task *task = call->task;
  for (size_t i = 0, n = task->n; i < task->elements; i++) {
    size_t at = task->kind == FQB_POLYMUL  ? n - 1 - i
                : task->kind == FQB_MATMUL ? i % n * n + i / n
                                           : i;
    fqb_loop_load(ctx, &call->a[i], a + i * task->bytes);
    if (b) fqb_loop_load(ctx, &call->b[at], b + i * task->bytes);
  }
  if (s) fqb_loop_load(ctx, call->s, s);
}

#ifdef FQB_UNIT_WIDE_TERMS
FQB_STEP void fqb_loop_mul_wide(fqb_ctx *ctx, fqb_wide *w, const fqb_elt *a, const fqb_elt *b) {
  fqb_mul_wide(ctx, w, a, b);
}

FQB_STEP void fqb_loop_add_wide(fqb_ctx *ctx, fqb_wide *w, const fqb_wide *v) {
  fqb_add_wide(ctx, w, w, v);
}

FQB_STEP void fqb_loop_reduce(fqb_ctx *ctx, fqb_elt *r, const fqb_wide *w) {
  fqb_reduce(ctx, r, w);
  FQB_AFTER_REDUCE(r);
}

/* r is the sum of the first products, as many as one reduction takes. Returns how many. */
FQB_INLINE size_t fqb_loop_terms(fqb_ctx *ctx, fqb_arrays *call, fqb_elt *r, const fqb_elt *a,
                                 const fqb_elt *b, size_t n) {
  FQB_LOCAL_WIDE(sum, 0);
  FQB_LOCAL_WIDE(term, 1);
  if (n > FQB_UNIT_WIDE_TERMS) n = FQB_UNIT_WIDE_TERMS;
  fqb_loop_mul_wide(ctx, sum, a, b);
  for (size_t i = 1; i < n; i++) {
    fqb_loop_mul_wide(ctx, term, &a[i], &b[i]);
    fqb_loop_add_wide(ctx, sum, term);
  }
  fqb_loop_reduce(ctx, r, sum);
  return n;
}
#else
#define fqb_loop_terms(ctx, call, r, a, b, n) (fqb_loop_mul(ctx, r, a, b), (size_t)1)
#endif

static void fqb_loop_dot(fqb_ctx *ctx, fqb_arrays *call, fqb_elt *r, const fqb_elt *a,
                         const fqb_elt *b, size_t n) {
  FQB_LOCAL(sum, 0);
  FQB_LOCAL(part, 1);
  for (size_t done = fqb_loop_terms(ctx, call, sum, a, b, n); done < n;) {
    done += fqb_loop_terms(ctx, call, part, a + done, b + done, n - done);
    fqb_loop_add(ctx, sum, sum, part);
  }
  fqb_copy(ctx, r, sum);
}

static __attribute__((noinline)) void fqb_loop_inv(fqb_ctx *ctx, fqb_arrays *call, fqb_elt *r,
                                                   const fqb_elt *a) {
#ifdef FQB_UNIT_HAS_INV
  (void)call;
  fqb_inv(ctx, r, a);
  FQB_AFTER_INV(r);
#else
  const uint8_t *exponent = call->task->root + FQB_AT_FERMAT * call->task->bytes;
  size_t bit = 8 * call->task->bytes - 1;
  while (!(exponent[bit / 8] >> bit % 8 & 1)) bit--;
  fqb_copy(ctx, r, a);
  while (bit--) {
    fqb_loop_mul(ctx, r, r, r);
    if (exponent[bit / 8] >> bit % 8 & 1) fqb_loop_mul(ctx, r, r, a);
  }
#endif
}

static void fqb_loop_batch_inv(fqb_ctx *ctx, fqb_arrays *call, fqb_elt *c, const fqb_elt *a,
                               size_t n) {
  FQB_LOCAL(inverse, 0);
  fqb_copy(ctx, c, a);
  for (size_t i = 1; i < n; i++) fqb_loop_mul(ctx, &c[i], &c[i - 1], &a[i]);
  fqb_loop_inv(ctx, call, call->s, &c[n - 1]);
  fqb_copy(ctx, inverse, call->s);
  for (size_t i = n - 1; i; i--) {
    fqb_loop_mul(ctx, &c[i], &c[i - 1], inverse);
    fqb_loop_mul(ctx, inverse, inverse, &a[i]);
  }
  fqb_copy(ctx, c, inverse);
}

/* Decimation in time. The first level has no products, and does the reordering. */
static void fqb_loop_transform(fqb_ctx *ctx, fqb_arrays *call, fqb_elt *c, const fqb_elt *a,
                               size_t n) {
  const fqb_factor *factors = call->factors;
  FQB_LOCAL(product, 0);
  if (n == 1) fqb_copy(ctx, c, a);
  for (size_t i = 0; i + 1 < n; i += 2) {
    const fqb_elt *x = &a[call->reversed[i]], *y = x + n / 2;
    fqb_loop_add(ctx, &c[i], x, y);
    fqb_loop_sub(ctx, &c[i + 1], x, y);
  }
  for (size_t half = 2; half < n; half *= 2)
    for (fqb_elt *x = c; x < c + n; x += 2 * half)
      for (size_t j = 0; j < half; j++) {
        fqb_loop_scale(ctx, product, &x[half + j], &factors[half + j]);
        fqb_loop_sub(ctx, &x[half + j], &x[j], product);
        fqb_loop_add(ctx, &x[j], &x[j], product);
      }
  if (call->task->kind == FQB_INTT)
    for (size_t i = 0; i < n; i++) fqb_loop_scale(ctx, &c[i], &c[i], factors);
}

/* The arrays are apart, and the compiler may know it. */
static void fqb_loop_run(fqb_ctx *ctx, fqb_arrays *call, fqb_elt *__restrict c,
                         const fqb_elt *__restrict a, const fqb_elt *__restrict b, size_t n) {
  switch (call->task->kind) {
    case FQB_VEC_ADD:
      for (size_t i = 0; i < n; i++) fqb_loop_add(ctx, &c[i], &a[i], &b[i]);
      break;
    case FQB_VEC_MUL:
      for (size_t i = 0; i < n; i++) fqb_loop_mul(ctx, &c[i], &a[i], &b[i]);
      break;
    case FQB_AXPY: {
      const fqb_factor *s = call->factors;
      FQB_LOCAL(product, 0);
      fqb_loop_fix(ctx, call->factors, call->s); /* s is an operand, so this is timed. */
      for (size_t i = 0; i < n; i++) {
        fqb_loop_scale(ctx, product, &a[i], s);
        fqb_loop_add(ctx, &c[i], product, &b[i]);
      }
      break;
    }
    case FQB_BATCH_INV:
      fqb_loop_batch_inv(ctx, call, c, a, n);
      break;
    case FQB_DOT:
      fqb_loop_dot(ctx, call, c, a, b, n);
      break;
    case FQB_POLYMUL:
      for (size_t k = 0; k < n; k++) fqb_loop_dot(ctx, call, &c[k], a, b + n - 1 - k, k + 1);
      for (size_t k = 1; k < n; k++) fqb_loop_dot(ctx, call, &c[n - 1 + k], a + k, b, n - k);
      break;
    case FQB_MATMUL:
      for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) fqb_loop_dot(ctx, call, c++, a + i * n, b + j * n, n);
      break;
    default:
      fqb_loop_transform(ctx, call, c, a, n);
  }
}

static void fqb_arrays_run(fqb_ctx *ctx, fqb_arrays *call) {
  fqb_loop_run(ctx, call, call->c, call->a, call->b, call->task->n);
}

static void fqb_arrays_store(fqb_ctx *ctx, fqb_arrays *call, uint8_t *c) {
  for (size_t i = 0; i < call->task->results; i++)
    fqb_store(ctx, c + i * call->task->bytes, &call->c[i]);
}
