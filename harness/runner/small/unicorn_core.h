/* What the two Unicorn engines share: the memory map, and running a function under a hook. */
#ifndef FQB_UNICORN_CORE_H
#define FQB_UNICORN_CORE_H

#include <string.h>
#include <unicorn/unicorn.h>

#include "engine.h"

/* As in flat.ld. Page 0 stays unmapped, so that a null pointer faults. */
enum { CODE = 0x1000, CODE_END = 0x400000, RAM = 0x1000000, RAM_END = 0x1400000 };
enum { SENTINEL = CODE_END - 16 };

static uc_engine *core;
static uint8_t code[CODE_END]; /* As it was compiled; Unicorn may hold a patched copy. */
static uint32_t code_end;
static tally *running;
static uint64_t cycle_limit;

/* The cycles of the instruction that is about to run, or 0 if the model has no rule for it. */
static unsigned charge(uint32_t address, uint32_t size);

static uint32_t get(int name) {
  uint64_t value = 0;
  uc_reg_read(core, name, &value);
  return value;
}

static void set(int name, uint64_t value) { uc_reg_write(core, name, &value); }

static uint32_t fetch(uint32_t address, uint32_t size) {
  uint32_t word = 0;
  memcpy(&word, code + address, size == 2 ? 2 : 4);
  return word;
}

static void stop(int outcome) {
  running->outcome = outcome;
  uc_emu_stop(core);
}

static void before_instruction(uc_engine *engine, uint64_t address, uint32_t size, void *unused) {
  (void)engine, (void)unused;
  if (running->outcome != RETURNED) return stop(running->outcome); /* A delay slot cannot stop. */
  reach(running, address);
  if (address >= code_end) return stop(FAULT);
  unsigned cycles = charge(address, size);
  running->cycles += cycles;
  if (!cycles) stop(NOT_MODELLED);
  if (running->cycles > cycle_limit) stop(OUT_OF_CYCLES);
}

/* RAM must not be executable, or Unicorn checks every store for self-modifying code. */
static int open_core(uc_arch arch, uc_mode mode, int model) {
  uc_hook hook;
  return !uc_open(arch, mode, &core) && !uc_ctl_set_cpu_model(core, model) &&
         !uc_mem_map(core, CODE, CODE_END - CODE, UC_PROT_READ | UC_PROT_EXEC) &&
         !uc_mem_map(core, RAM, RAM_END - RAM, UC_PROT_READ | UC_PROT_WRITE) &&
         !uc_hook_add(core, &hook, UC_HOOK_CODE, (void *)before_instruction, NULL, 1, 0);
}

static int keep_code(uint32_t address, const uint8_t *bytes, size_t size) {
  if (address < CODE || address + size > SENTINEL) return 0;
  memcpy(code + address, bytes, size);
  code_end = address + size;
  return engine_write(address, bytes, size);
}

static void run_function(tally *count, uint32_t entry, uint64_t limit) {
  running = count;
  cycle_limit = limit;
  if (uc_emu_start(core, entry, SENTINEL, 0, 0) && count->outcome == RETURNED) {
    count->outcome = FAULT;
  }
}

int engine_write(uint32_t address, const uint8_t *bytes, size_t size) {
  return !uc_mem_write(core, address, bytes, size);
}

int engine_read(uint32_t address, uint8_t *bytes, size_t size) {
  return !uc_mem_read(core, address, bytes, size);
}

#endif
