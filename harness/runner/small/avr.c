/* The ATmega2560 in simavr, which counts the cycles itself. */
#include <simavr/sim_avr.h>
#include <stdlib.h>
#include <string.h>

#include "engine.h"

enum { DATA_SPACE = 0x10000, SPL = 0x5d, SPH = 0x5e };

static avr_t *avr;

static void stay_silent(avr_t *core, const int level, const char *format, va_list arguments) {
  (void)core, (void)level, (void)format, (void)arguments;
}

int engine_open(const char *model) {
  avr_global_logger_set(stay_silent);
  avr = avr_make_mcu_by_name(model);
  if (!avr || avr_init(avr)) return 0;
  /* simavr reports a store beyond the RAM, but makes it all the same. */
  uint8_t *whole = calloc(DATA_SPACE, 1);
  if (!whole) return 0;
  avr->data = memcpy(whole, avr->data, avr->ramend + 1u);
  return 1;
}

int engine_load_code(uint32_t address, const uint8_t *bytes, size_t size) {
  if (address + size > avr->flashend - 1) return 0;
  memcpy(avr->flash + address, bytes, size);
  avr->codeend = address + size;
  return 1;
}

int engine_write(uint32_t address, const uint8_t *bytes, size_t size) {
  if (address + size > avr->ramend + 1u) return 0;
  memcpy(avr->data + address, bytes, size);
  return 1;
}

int engine_read(uint32_t address, uint8_t *bytes, size_t size) {
  if (address + size > avr->ramend + 1u) return 0;
  memcpy(bytes, avr->data + address, size);
  return 1;
}

/* Arguments and the result have 16 bits, like pointers and `int`. */
void engine_call(tally *count, uint32_t entry, const uint32_t *arguments, uint64_t limit) {
  const uint32_t sentinel = avr->flashend - 1;
  for (int i = 0; i < ARGUMENTS; i++) {
    avr->data[24 - 2 * i] = arguments[i];
    avr->data[25 - 2 * i] = arguments[i] >> 8;
  }
  avr->data[1] = 0;
  /* The return address counts words, and has three bytes on this chip. */
  uint16_t sp = avr->ramend;
  for (int i = 0; i < 3; i++) avr->data[sp--] = sentinel >> (1 + 8 * i);
  avr->data[SPL] = sp;
  avr->data[SPH] = sp >> 8;
  avr->pc = entry;
  avr->state = cpu_Running;

  const avr_cycle_count_t start = avr->cycle;
  while (avr->pc != sentinel && count->outcome == RETURNED) {
    reach(count, avr->pc);
    if (avr->pc >= avr->codeend || avr_run(avr) != cpu_Running) count->outcome = FAULT;
    count->cycles = avr->cycle - start;
    if (count->cycles > limit) count->outcome = OUT_OF_CYCLES;
  }
  count->result = avr->data[24] | avr->data[25] << 8;
}
