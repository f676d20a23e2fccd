/* One processor behind serve.c: an existing simulator, and the cycles that its instructions take.
 */
#ifndef FQB_ENGINE_H
#define FQB_ENGINE_H

#include <stddef.h>
#include <stdint.h>

enum { RETURNED, OUT_OF_CYCLES, FAULT, NOT_MODELLED };
enum { ARGUMENTS = 4, SPANS = 2 };

/* The passages from reaching `begin` to reaching `end`, whose own instruction is left out. */
typedef struct {
  uint64_t begin, end, entered, passages, total, least, most;
} span;

/* One call of a function. Its return is counted; the instruction that would call it is not. */
typedef struct {
  uint64_t outcome, result, cycles, pc;
  span spans[SPANS];
} tally;

/* Code lies at the bottom of the address space; `model` picks among a file's processors. */
int engine_open(const char *model);
int engine_load_code(uint32_t address, const uint8_t *bytes, size_t size);
int engine_write(uint32_t address, const uint8_t *bytes, size_t size);
int engine_read(uint32_t address, uint8_t *bytes, size_t size);
/* Sets the outcome and the result. It calls `reach` before each instruction and adds its cycles. */
void engine_call(tally *count, uint32_t entry, const uint32_t *arguments, uint64_t limit);

static inline void reach(tally *count, uint32_t pc) {
  count->pc = pc;
  for (span *each = count->spans; each < count->spans + SPANS; each++) {
    if (pc == each->end && each->entered) {
      uint64_t cycles = count->cycles - (each->entered - 1);
      if (!each->passages++ || cycles < each->least) each->least = cycles;
      if (cycles > each->most) each->most = cycles;
      each->total += cycles;
      each->entered = 0;
    }
    if (pc == each->begin && !each->entered) each->entered = count->cycles + 1;
  }
}

#endif
