/* run(state, snippet): six registers, the flags and four vectors, in and out of `state`. */
        .arch armv8-a+crypto
        .section .note.GNU-stack, "", %progbits
        .text
.macro all pair
        \pair x0, x1, [x19]
        \pair x2, x3, [x19, 16]
        \pair x4, x5, [x19, 32]
        \pair q0, q1, [x19, 64]
        \pair q2, q3, [x19, 96]
.endm
        .globl run
run:    stp x19, x30, [sp, -16]!
        mov x19, x0
        mov x9, x1
        all ldp
        add x7, x19, 256
        ldr x10, [x19, 48]
        msr nzcv, x10
        blr x9
        mrs x10, nzcv
        str x10, [x19, 48]
        all stp
        ldp x19, x30, [sp], 16
        ret
