/* The ARM7TDMI in both states: Unicorn's ARMv4T, with the core's costs at zero wait states. */
#include "unicorn_core.h"

enum { LOAD = 3, STORE = 2, REFILL = 2, BRANCH = 1 + REFILL, ALWAYS = 14, PC = 15 };
enum { UNSEEN, ARM, THUMB };

static uint8_t states[CODE_END / 2]; /* Learnt when an address first runs: CPSR is slow to read. */

static uint32_t numbered(unsigned number) {
  if (number < 13) return get(UC_ARM_REG_R0 + number);
  return get(number == 13 ? UC_ARM_REG_SP : number == 14 ? UC_ARM_REG_LR : UC_ARM_REG_PC);
}

static int holds(unsigned condition) {
  if (condition == ALWAYS) return 1;
  uint32_t flags = get(UC_ARM_REG_CPSR);
  int n = flags >> 31 & 1, z = flags >> 30 & 1, c = flags >> 29 & 1, v = flags >> 28 & 1;
  const int even[] = {z, c, n, v, c && !z, n == v, !z && n == v}; /* eq cs mi vs hi ge gt */
  return even[condition >> 1] ^ (condition & 1);
}

/* The array takes a byte of the multiplier a cycle, and stops when the rest is mere extension. */
static unsigned passes(uint32_t multiplier, int is_signed) {
  if (is_signed && multiplier >> 31) multiplier = ~multiplier;
  return 1 + (multiplier > 0xff) + (multiplier > 0xffff) + (multiplier > 0xffffff);
}

static unsigned single_transfer(int loads, int to_pc) {
  return loads ? LOAD + REFILL * to_pc : STORE;
}

static unsigned block_transfer(int loads, uint32_t registers, int with_pc) {
  return single_transfer(loads, with_pc) + __builtin_popcount(registers) - 1;
}

static unsigned charge_arm(uint32_t word) {
  const int bit20 = word >> 20 & 1, accumulates = word >> 21 & 1, to_pc = (word >> 12 & 15) == PC;
  if (word >> 28 > ALWAYS) return 0;
  if (!holds(word >> 28)) return 1;
  if ((word & 0x0ffffff0) == 0x012fff10) return BRANCH; /* bx */
  if ((word & 0x0fc000f0) == 0x00000090) {              /* mul, mla */
    return 1 + accumulates + passes(numbered(word >> 8 & 15), 1);
  }
  if ((word & 0x0f8000f0) == 0x00800090) { /* umull, umlal, smull, smlal */
    return 2 + accumulates + passes(numbered(word >> 8 & 15), word >> 22 & 1);
  }
  if ((word & 0x0fb00ff0) == 0x01000090) return 4; /* swp */
  if ((word & 0x0e000090) == 0x00000090) {         /* Halfwords and signed bytes. */
    const int exists = bit20 ? word & 0x60 : (word & 0x60) == 0x20;
    return exists ? single_transfer(bit20, to_pc) : 0;
  }
  switch (word >> 25 & 7) {
    case 0:
    case 1: {
      const int compares = (word >> 23 & 3) == 2, shifts_by_register = (word & 0x02000010) == 0x10;
      if (compares && !bit20) return word & 0x02000000 || !(word & 0xf0); /* Only mrs and msr. */
      return 1 + shifts_by_register + REFILL * (to_pc && !compares);
    }
    case 2:
      return single_transfer(bit20, to_pc);
    case 3:
      return word & 0x10 ? 0 : single_transfer(bit20, to_pc);
    case 4:
      return block_transfer(bit20, word & 0xffff, word >> PC & 1);
    case 5:
      return BRANCH;
    default:
      return 0;
  }
}

static unsigned charge_thumb_registers(uint32_t half) {
  if (half & 0x0800) return LOAD; /* From the literal pool. */
  if (half & 0x0400) {            /* add, cmp, mov and bx, with the high registers. */
    const unsigned operation = half >> 8 & 3;
    if (operation == 3) return half & 0x80 ? 0 : BRANCH;
    return 1 + REFILL * (operation != 1 && (half & 0x87) == 0x87);
  }
  const unsigned operation = half >> 6 & 15;
  if (operation == 13) return 1 + passes(numbered(half & 7), 1); /* By the destination. */
  return 1 + (operation == 2 || operation == 3 || operation == 4 || operation == 7); /* Shifts. */
}

static unsigned charge_thumb(uint32_t half, uint32_t size) {
  const int bit11 = half >> 11 & 1;
  switch (half >> 12) {
    case 0x4:
      return charge_thumb_registers(half);
    case 0x5:
      return single_transfer((half >> 9 & 7) > 2, 0);
    case 0x6:
    case 0x7:
    case 0x8:
    case 0x9:
      return single_transfer(bit11, 0);
    case 0xb: /* push and pop, or an addition to sp. */
      if ((half & 0x0600) == 0x0400) return block_transfer(bit11, half & 0x1ff, half >> 8 & 1);
      return !(half & 0x0f00);
    case 0xc:
      return block_transfer(bit11, half & 0xff, 0);
    case 0xd:
      if ((half >> 8 & 15) >= ALWAYS) return 0;
      return holds(half >> 8 & 15) ? BRANCH : 1;
    case 0xe:
      return bit11 ? 0 : BRANCH;
    case 0xf: /* The halves of bl come as one, unless a page ends between them. */
      return size == 4 ? 1 + BRANCH : bit11 ? BRANCH : 1;
    default:
      return 1;
  }
}

static unsigned charge(uint32_t address, uint32_t size) {
  uint8_t *state = &states[address / 2];
  if (*state == UNSEEN) *state = get(UC_ARM_REG_CPSR) & 0x20 ? THUMB : ARM;
  return *state == ARM ? charge_arm(fetch(address, 4)) : charge_thumb(fetch(address, 2), size);
}

int engine_open(const char *model) {
  return !strcmp(model, "arm7tdmi") && open_core(UC_ARCH_ARM, UC_MODE_ARM, UC_CPU_ARM_TI925T);
}

int engine_load_code(uint32_t address, const uint8_t *bytes, size_t size) {
  return keep_code(address, bytes, size);
}

/* Bit 0 of `entry` selects Thumb, and the caller is taken to be in the same state. */
void engine_call(tally *count, uint32_t entry, const uint32_t *arguments, uint64_t limit) {
  for (int i = 0; i < ARGUMENTS; i++) set(UC_ARM_REG_R0 + i, arguments[i]);
  set(UC_ARM_REG_SP, RAM_END);
  set(UC_ARM_REG_LR, SENTINEL | (entry & 1));
  run_function(count, entry, limit);
  count->result = get(UC_ARM_REG_R0);
}
