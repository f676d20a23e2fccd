/* unit.h for an array task. Follows a routine's members, or array_loops.h.
 *
 * A start's tape holds a, b and s. All starts share one call, which holds one of them at a time. */
#include "array_shape.h"
#include "unit_memory.h"

static struct {
  const fqb_field *field;
  const fqb_shape *shape;
  fqb_task *task;
  fqb_ctx *ctx;
  fqb_arrays *call;
  const uint8_t **tapes;
  uint32_t held; /* the start that the call holds */
  uint64_t runs; /* since it was loaded */
} fqb_state;

typedef const uint8_t *fqb_tape;

static __attribute__((noinline)) void fqb_hold(uint32_t start) {
  const fqb_shape *shape = fqb_state.shape;
  size_t bytes = fqb_state.task->bytes;
  const uint8_t *a = fqb_state.tapes[start], *b = a + shape->a * bytes, *s = b + shape->b * bytes;
  fqb_arrays_load(fqb_state.ctx, fqb_state.call, a, shape->b ? b : NULL, shape->s ? s : NULL);
  fqb_state.held = start, fqb_state.runs = 0;
}

void fqb_unit_open(const fqb_field *field, uint32_t program, uint32_t starts,
                   const uint8_t *constants) {
  const fqb_shape *shape = fqb_state.shape = (const fqb_shape *)(const void *)constants;
  fqb_task *task = fqb_state.task = FQB_NEW(fqb_task, 1);
  (void)program;
  if (field != fqb_state.field) {
    fqb_state.field = field;
    fqb_state.ctx = FQB_NEW(fqb_ctx, 1);
    fqb_setup(fqb_state.ctx, field);
  }
  task->kind = (uint32_t)shape->kind, task->n = shape->n;
  task->elements = shape->a, task->results = shape->c;
  task->bytes = (size_t)8 * field->coefficients * field->words;
  task->root = constants + sizeof *shape;
#ifndef FQB_UNIT_LOOPS
  if (task->kind != FQB_NTT && task->kind != FQB_INTT) task->root = NULL;
#endif
  fqb_state.tapes = FQB_NEW(fqb_tape, starts);
  fqb_state.call = FQB_NEW(fqb_arrays, 1);
  fqb_arrays_prepare(fqb_state.ctx, fqb_state.call, task);
}

void fqb_unit_load(uint32_t start, const uint8_t *inputs, const uint8_t *tape) {
  (void)inputs;
  fqb_state.tapes[start] = tape;
  if (!start) fqb_hold(0);
}

/* The one copy of the routine's code, so that what is checked is what was timed. */
static __attribute__((noinline)) void fqb_repeat(uint64_t calls) {
  fqb_ctx *ctx = fqb_state.ctx;
  fqb_arrays *call = fqb_state.call;
  for (fqb_state.runs += calls; calls; calls--) {
    fqb_arrays_run(ctx, call);
    __asm__ volatile("" : : "r"(call) : "memory");
  }
}

void fqb_unit_run(const fqb_work *work) {
  if (work->first != fqb_state.held) fqb_hold(work->first);
  fqb_repeat((uint64_t)work->epochs * work->rounds);
}

/* A routine may work in place, so only its first run on the operands has a known answer. */
void fqb_unit_store(uint8_t *results) {
  if (fqb_state.runs != 1) {
    uint64_t once = 1;
    FQB_PIN_WORD(once);
    fqb_hold(fqb_state.held);
    fqb_repeat(once);
  }
  fqb_arrays_store(fqb_state.ctx, fqb_state.call, results);
#ifdef FQB_UNIT_OWN_ROOT
  results += fqb_state.task->results * fqb_state.task->bytes;
  fqb_arrays_root(fqb_state.ctx, fqb_state.call, results);
#endif
}
