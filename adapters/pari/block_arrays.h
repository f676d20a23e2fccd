/* Vectors, polynomials and matrices of the elements that have a block each. SCALARS is the header
 * of the elements, and RESULT an expression in the operands a and b. A result is read from the
 * freed part of PARI's stack, before anything else is put there. */
#include SCALARS

/* FpXQX_dotproduct takes its vectors as polynomials. */
#ifndef AS_POLYNOMIAL
#define AS_POLYNOMIAL (FQB_TASK == FQB_POLYMUL)
#endif

typedef struct {
  const fqb_task *task;
  GEN a, b, c;
} fqb_arrays;

static GEN new_array(long type, long length) {
  GEN x = pari_calloc(length * sizeof(long));
  x[0] = evaltyp(type) | evallg(length);
  return x;
}

/* Where the element that travels as number i lies. A matrix is held column by column. */
static GEN *place(GEN x, size_t n, size_t i) {
  if (FQB_TASK == FQB_MATMUL) return &gcoeff(x, i / n + 1, i % n + 1);
  return &gel(x, i + (AS_POLYNOMIAL ? 2 : 1));
}

static GEN new_operand(fqb_ctx *ctx, const fqb_task *task) {
  long n = task->n;
  GEN x = AS_POLYNOMIAL ? new_array(t_POL, n + 2)
                        : new_array(FQB_TASK == FQB_MATMUL ? t_MAT : t_COL, n + 1);
  for (long j = 1; FQB_TASK == FQB_MATMUL && j <= n; j++) gel(x, j) = new_array(t_COL, n + 1);
  for (size_t i = 0; i < task->elements; i++) fqb_init(ctx, place(x, n, i));
  return x;
}
FQB_INLINE void fqb_arrays_prepare(fqb_ctx *ctx, fqb_arrays *call, const fqb_task *task) {
  *call = (fqb_arrays){task, new_operand(ctx, task), new_operand(ctx, task), NULL};
}

static void load(fqb_ctx *ctx, const fqb_task *task, GEN x, const uint8_t *bytes) {
  static long variable; /* It must rank above that of the elements. */
  long length = 0;
  for (size_t i = 0; i < task->elements; i++) {
    GEN *element = place(x, task->n, i);
    fqb_load(ctx, element, bytes + i * task->bytes);
    if (typ(*element) == t_INT ? signe(*element) : lgpol(*element)) length = i + 1;
  }
  if (AS_POLYNOMIAL) {
    if (!variable) variable = fetch_var_higher();
    x[1] = evalsigne(length > 0) | evalvarn(variable);
    setlg(x, length + 2);
  }
}
FQB_INLINE void fqb_arrays_load(fqb_ctx *ctx, fqb_arrays *call, const uint8_t *a, const uint8_t *b,
                                const uint8_t *s) {
  load(ctx, call->task, call->a, a);
  if (b) load(ctx, call->task, call->b, b);
}
FQB_INLINE void fqb_arrays_store(fqb_ctx *ctx, fqb_arrays *call, uint8_t *c) {
  size_t count = FQB_TASK == FQB_POLYMUL ? lgpol(call->c) : call->task->results;
  for (size_t i = 0; i < count; i++) {
    GEN x = FQB_TASK == FQB_DOT ? call->c : *place(call->c, call->task->n, i);
    if (typ(x) == t_INT) /* In an extension field too, for a constant. */
      write_integer(c + i * call->task->bytes, x);
    else
      fqb_store(ctx, c + i * call->task->bytes, &x);
  }
}

FQB_INLINE void fqb_arrays_run(fqb_ctx *ctx, fqb_arrays *call) {
  GEN a = call->a, b = call->b;
  call->c = RESULT;
  *ctx->top = ctx->empty;
}
