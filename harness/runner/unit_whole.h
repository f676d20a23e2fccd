/* unit.h for a variant that computes a whole workload. Follows the variant's members. */
#ifdef FQB_STATIC_SLOTS /* One start, and elements of at most FQB_STATIC_WORDS words. */
static fqb_ctx fqb_static_ctx;
static fqb_call fqb_static_call;
#ifdef FQB_UNIT_IN_PLACE
static fqb_call fqb_static_running;
#endif
static uint64_t fqb_static_outputs[FQB_UNIT_OUTPUTS * FQB_UNIT_LANES * FQB_STATIC_WORDS];
#define FQB_ROOM(type, count, fixed) (fixed)
#else
#include "unit_memory.h"
#define FQB_ROOM(type, count, fixed) FQB_NEW(type, count)
#endif

static struct {
  const fqb_field *field;
  fqb_ctx *ctx;
  fqb_call *calls, *running;
  uint64_t *outputs;
  uint32_t starts, output_words;
} fqb_state;

void fqb_unit_open(const fqb_field *field, uint32_t program, uint32_t starts,
                   const uint8_t *constants) {
  (void)program, (void)constants;
  if (field != fqb_state.field) {
    fqb_state.field = field;
    fqb_state.ctx = FQB_ROOM(fqb_ctx, 1, &fqb_static_ctx);
    fqb_setup(fqb_state.ctx, field);
  }
  fqb_state.starts = starts;
  fqb_state.calls = FQB_ROOM(fqb_call, starts, &fqb_static_call);
#ifdef FQB_UNIT_IN_PLACE
  fqb_state.running = FQB_ROOM(fqb_call, 1, &fqb_static_running);
#endif
  fqb_state.output_words = FQB_UNIT_OUTPUTS * FQB_UNIT_LANES * field->coefficients * field->words;
  fqb_state.outputs = FQB_ROOM(uint64_t, fqb_state.output_words, fqb_static_outputs);
}

void fqb_unit_load(uint32_t start, const uint8_t *inputs, const uint8_t *tape) {
  fqb_prepare(fqb_state.ctx, &fqb_state.calls[start], inputs, tape);
}

void fqb_unit_run(const fqb_work *work) {
  uint32_t start = work->first;
  for (uint32_t epochs = work->epochs; epochs; epochs--) {
#ifdef FQB_UNIT_IN_PLACE
    *fqb_state.running = fqb_state.calls[start];
#endif
    for (uint32_t rounds = work->rounds; rounds; rounds--) {
#ifdef FQB_UNIT_IN_PLACE
      fqb_step(fqb_state.ctx, fqb_state.running);
#else
      fqb_run(fqb_state.ctx, (uint8_t *)fqb_state.outputs, &fqb_state.calls[start]);
#endif
      __asm__ volatile("" ::: "memory");
    }
    if (++start == fqb_state.starts) start = 0;
  }
}

void fqb_unit_store(uint8_t *results) {
#ifdef FQB_UNIT_IN_PLACE
  fqb_finish(fqb_state.ctx, (uint8_t *)fqb_state.outputs, fqb_state.running);
#endif
  __builtin_memcpy(results, fqb_state.outputs, (size_t)8 * fqb_state.output_words);
}
