"""Instruction sequences counted by hand from the rules in docs/reference/targets.md.

A case is (instructions, arguments, the cycles of each one that runs). The return is added.
"""

import random

import pytest

from fqbench.targets.arm7 import ARM7, THUMB
from fqbench.targets.avr import AVR
from fqbench.targets.mips32 import MIPS32, MIPS32_OEF
from fqbench.targets.small.simulator import Stopped
from support.processors import simulate

RAM = 0x1000100

AVR_CASES = [
    ("", (), []),
    ("add r24, r22; adc r25, r23; movw r30, r24; in r0, 0x3f; ldi r18, 1", (), [1] * 5),
    ("mul r24, r22; muls r24, r22; mulsu r22, r23; clr r1", (), [2, 2, 2, 1]),
    (
        "movw r26, r24; ld r0, X+; st -X, r0; lds r0, 0x300; sts 0x300, r0",
        (0x300,),
        [1, 2, 2, 2, 2],
    ),
    ("movw r30, r24; ldd r0, Z+63; std Z+1, r0", (0x300,), [1, 2, 2]),
    ("push r2; pop r2; adiw r24, 1; sbiw r24, 1", (), [2] * 4),
    ("sec; brcs 1f; nop; 1: brcc 2f; nop; 2:", (), [1, 2, 1, 1]),
    ("rjmp 1f; nop; 1: jmp 2f; nop; 2:", (), [2, 3]),
    ("clr r30; clr r31; lpm; elpm", (), [1, 1, 3, 3]),
    ("rcall 1f; call 1f; rjmp 2f; 1: ret; 2:", (), [4, 5, 5, 5, 2]),
    ("ldi r30, pm_lo8(1f); ldi r31, pm_hi8(1f); icall; rjmp 2f; 1: ret; 2:", (), [1, 1, 4, 5, 2]),
    ("sbrs r24, 0; nop; sbrc r24, 0; nop; sbrs r24, 0; lds r0, 0x300", (1,), [2, 1, 1, 3]),
    ("1: dec r24; brne 1b", (3,), [1, 2, 1, 2, 1, 1]),
]

ARM_CASES = [
    ("", (), []),
    ("add r0, r1, r2, lsl #3; mov r0, r1, lsl r2; mov r0, #16; mrs r0, cpsr", (), [1, 2, 1, 1]),
    ("ldr r1, [r0]; ldrb r1, [r0]; ldrsh r1, [r0]; str r1, [r0]; strh r1, [r0]",
     (RAM,), [3, 3, 3, 2, 2]),
    ("ldm r0, {r1-r3}; stm r0, {r1-r3}; swp r1, r2, [r0]", (RAM,), [5, 4, 4]),
    ("cmp r0, #0; ldrne r1, [r0]; bne 1f; mulne r1, r2, r3; 1: beq 2f; nop; 2:",
     (0,), [1, 1, 1, 1, 3]),
    ("cmp r0, r1; bgt 1f; blo 1f; bhi 1f; nop; 1: blt 2f; nop; 2:",
     (2**32 - 1, 1), [1, 1, 1, 3, 3]),
    ("push {r4, lr}; bl 1f; pop {r4, lr}; b 2f; 1: mov pc, lr; 2:", (), [3, 3, 3, 4, 3]),
    ("adr r0, 1f; push {r0}; ldr pc, [sp], #4; 1:", (), [1, 2, 5]),
    ("adr r1, 1f; push {r0, r1}; pop {r0, pc}; 1:", (), [1, 3, 6]),
    *(
        ("mul r2, r0, r1; mla r2, r0, r1, r2; smull r2, r3, r0, r1; smlal r2, r3, r0, r1;"
         "umull r2, r3, r0, r1; umlal r2, r3, r0, r1",
         (0x12345678, rs), [1 + m, 2 + m, 2 + m, 3 + m, 2 + unsigned, 3 + unsigned])
        for rs, m, unsigned in [
            (0, 1, 1), (0xFF, 1, 1), (0x100, 2, 2), (0xFFFF, 2, 2), (0x10000, 3, 3),
            (0xFFFFFF, 3, 3), (0x1000000, 4, 4), (0x80000000, 4, 4), (0xFF000000, 3, 4),
            (0xFFFF0000, 2, 4), (0xFFFFFF00, 1, 4),
        ]
    ),
]  # fmt: skip

THUMB_CASES = [
    ("", (), []),
    ("adds r0, r1; lsls r0, #3; lsls r0, r1; rors r0, r1; mov r12, r0", (), [1, 1, 2, 2, 1]),
    ("ldr r1, [r0]; ldrsb r2, [r0, r3]; strb r1, [r0, r3]; strh r1, [r0]", (RAM,), [3, 3, 2, 2]),
    ("sub sp, #8; str r0, [sp]; ldr r0, [sp]; add sp, #8", (), [1, 2, 3, 1]),
    ("ldr r0, =0x12345678; b 1f; .ltorg; 1:", (), [3, 3]),
    ("ldmia r0!, {r1-r3}; stmia r0!, {r1, r2}", (RAM,), [5, 3]),
    ("cmp r0, #0; bne 1f; beq 1f; nop; 1:", (0,), [1, 1, 3]),
    ("mov r3, lr; bl 1f; mov lr, r3; b 2f; 1: push {r4, lr}; pop {r4, pc}; 2:",
     (), [1, 4, 3, 6, 1, 3]),
    ("mov r3, lr; bl 1f; mov lr, r3; b 2f; 1: mov pc, lr; 2:", (), [1, 4, 3, 1, 3]),
    ("muls r0, r1", (0xFF, 0x12345678), [2]),
    ("muls r0, r1", (0x12345678, 0xFF), [5]),
    ("muls r0, r1", (0xFFFF1234, 0x12345678), [3]),
    ("bx pc; nop; .arm; add r0, pc, #1; bx r0; .thumb", (), [3, 1, 3]),
]  # fmt: skip

MADDH, SUBC = ".word 0x70000010 | {} << 21", ".word 0x70000011 | {} << 21"
MIPS_CASES = [
    ("", (), []),
    ("addu $2, $4, $5; lui $3, 1; sll $2, $3, 4; movn $2, $3, $4", (), [1] * 4),
    ("lw $2, 0($4); addu $3, $2, $2", (RAM,), [1, 2]),
    ("lw $2, 0($4); nop; addu $3, $2, $2", (RAM,), [1, 1, 1]),
    ("lw $2, 0($4); sw $2, 4($4); lbu $2, 0($4); addiu $2, $4, 1", (RAM,), [1, 2, 1, 1]),
    ("lw $2, 0($4); beqz $2, 1f; nop; nop; 1:", (RAM,), [1, 2, 1]),
    ("1: addiu $4, $4, -1; bnez $4, 1b; nop", (2,), [1] * 6),
    ("b 1f; lw $2, 0($4); nop; 1: addu $2, $2, $2", (RAM,), [1, 1, 2]),
    ("multu $4, $5; mflo $2; mfhi $3", (2**31, 2**16 - 1), [1, 1, 1]),
    ("multu $4, $5; mflo $2; mfhi $3", (1, 2**16), [1, 2, 1]),
    ("multu $4, $5; maddu $4, $5; nop; maddu $4, $5; nop; mflo $2", (1, 2**16), [1, 2, 1, 1, 1, 1]),
    ("mult $4, $5; mflo $2; mult $5, $4; mflo $2", (2**15, 2**32 - 2**15), [1, 1, 1, 2]),
    ("mul $2, $4, $5; mul $2, $5, $4", (1, 2**16), [3, 2]),
    ("multu $4, $5; mfhi $2; addu $3, $2, $2", (7, 2**20), [1, 2, 2]),
    ("multu $4, $5; mflo $2; mfhi $3; sw $2, 0($6); sw $3, 4($6)", (7, 9, RAM), [1] * 5),
    ("mflo $2; multu $2, $4; mflo $0; addu $2, $0, $0", (3,), [1, 2, 1, 1]),
    ("mul $2, $4, $5; addu $3, $2, $2; mul $2, $5, $4; addu $3, $4, $4", (1, 2**16), [3, 2, 2, 1]),
]
FOLDS = "; ".join([MADDH.format(6)] * 3 + [SUBC.format(7)])
OEF_CASES = [
    *MIPS_CASES,
    (f"multu $4, $5; {FOLDS}; mflo $2", (2**31, 2**31, 5, 2**32 - 5), [1, 2, 1, 1, 1, 1]),
    (f"{MADDH.format(4)}; mflo $2", (2**16,), [1, 2]),
]

# Directives, the return, and its cycles.
FRAMES = {
    "avr": ("", "ret", 5),
    "arm7": (".syntax unified; .arm", "bx lr", 3),
    "thumb": (".syntax unified; .thumb", "bx lr", 3),
    "mips32": (".set noreorder", "jr $31; nop", 2),
    "mips32-oef": (".set noreorder", "jr $31; nop", 2),
}


def assemble(processor, folder, bodies):
    directives, leave, _ = FRAMES[processor.name]
    functions = (
        f".balign 4; .type f{i}, %function; f{i}: {body}; {leave}; .size f{i}, .-f{i}"
        for i, body in enumerate(bodies)
    )
    path = folder / "cases.s"
    path.write_text("\n".join([".text", directives, *functions, ""]).replace(";", "\n"))
    return simulate(processor, path)


@pytest.mark.parametrize(
    ("processor", "cases"),
    [
        (AVR, AVR_CASES), (ARM7, ARM_CASES), (THUMB, THUMB_CASES),
        (MIPS32, MIPS_CASES), (MIPS32_OEF, OEF_CASES),
    ],
    ids=lambda value: getattr(value, "name", ""),
)  # fmt: skip
def test_hand_counted_sequences(processor, cases, tmp_path):
    with assemble(processor, tmp_path, [body for body, _, _ in cases]) as simulator:
        for i, (body, arguments, cycles) in enumerate(cases):
            counted = simulator.call(f"f{i}", *arguments).cycles
            assert counted == sum(cycles) + FRAMES[processor.name][2], (body, arguments)


def test_the_accumulator_has_72_bits_only_with_the_extensions(tmp_path):
    """It sums $4 maximal products, and then folds by 1 or not, and gives HI."""
    total = "multu $0, $0; li $5, -1; 1: addiu $4, $4, -1; bnez $4, 1b; maddu $5, $5"
    bodies = [f"{total}; mfhi $2", f"{total}; li $6, 1; {MADDH.format(6)}; mfhi $2"]
    square = (2**32 - 1) ** 2
    with assemble(MIPS32, tmp_path, bodies) as plain:
        assert plain.call("f0", 3).result == 3 * square % 2**64 >> 32
    with assemble(MIPS32_OEF, tmp_path, bodies) as extended:
        for count in (1, 2, 256, 257):
            high, low = divmod(count * square % 2**72, 2**32)
            assert extended.call("f0", count).result == high % 2**32
            assert extended.call("f1", count).result == high + low >> 32


@pytest.mark.parametrize("c", [2, 5, 65535])
def test_three_folds_and_subc_leave_one_word(c, tmp_path):
    total = "multu $0, $0; 1: addiu $4, $4, -1; bnez $4, 1b; maddu $5, $5"
    bodies = [f"{total}; {FOLDS}; {take} $2" for take in ("mflo", "mfhi")]
    p, generator = 2**32 - c, random.Random(c)
    cases = [(generator.randint(1, 256), generator.getrandbits(32)) for _ in range(300)]
    with assemble(MIPS32_OEF, tmp_path, bodies) as simulator:
        for count, x in [(256, 2**32 - 1), (1, 0), *cases]:
            assert simulator.call("f0", count, x, c, p).result % p == count * x * x % p
            assert simulator.call("f1", count, x, c, p).result == 0


@pytest.mark.parametrize(
    ("processor", "body", "status"),
    [
        (AVR, "1: rjmp 1b", "timeout"),
        (AVR, "sts 0xf000, r0", "crashed"),
        (AVR, "jmp 0x10000", "crashed"),
        (ARM7, "1: b 1b", "timeout"),
        (ARM7, "mov r0, #0; ldr r0, [r0]", "crashed"),
        (ARM7, ".word 0xe16f0f10", "unsupported"),  # clz came with ARMv5.
        (ARM7, ".word 0xe0410392", "unsupported"),  # umaal came with ARMv6.
        (THUMB, ".short 0x4780", "unsupported"),  # blx
        (MIPS32, "1: b 1b; nop", "timeout"),
        (MIPS32, "lw $2, 0($0)", "crashed"),
        (MIPS32, "madd $4, $5", "unsupported"),
        (MIPS32, "b 1f; divu $0, $4, $5; 1:", "unsupported"),
        (MIPS32, "msubu $4, $5", "unsupported"),
        (MIPS32, "beql $4, $5, 1f; nop; 1:", "unsupported"),
        (MIPS32, MADDH.format(4), "unsupported"),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_what_cannot_be_counted_gives_no_count(processor, body, status, tmp_path):
    with assemble(processor, tmp_path, [body]) as simulator, pytest.raises(Stopped) as caught:
        simulator.call("f0", limit=1000)
    assert caught.value.status == status


def test_spans_and_stack_depth(tmp_path):
    body = "push r1; push r1; loop: adiw r26, 1; dec r24; done: brne loop; pop r1; pop r1"
    with assemble(AVR, tmp_path, [body]) as avr:
        (span,) = avr.call("f0", 4, spans=[("loop", "done")]).spans
        assert (span.passages, span.total, span.least, span.most) == (4, 12, 3, 3)
        assert avr.stack_bytes() == 3 + 2  # The return address and two pushes.
