/* run(state, snippet): six registers, the flags and four vectors, in and out of `state`. */
        .intel_syntax noprefix
        .section .note.GNU-stack, "", %progbits
        .text
.macro each what
        \what rax, 0; \what rcx, 8; \what rdx, 16; \what r8, 24; \what r9, 32; \what r10, 40
.endm
.macro get register, at
        mov \register, [rbx + \at]
.endm
.macro put register, at
        mov [rbx + \at], \register
.endm
        .globl run
run:    push rbx
        mov rbx, rdi
        mov r11, rsi
        each get
.irp i, 0, 1, 2, 3
        vmovdqu ymm\i, [rbx + 64 + 32 * \i]
.endr
        lea rsi, [rbx + 256]
        push qword ptr [rbx + 48]
        popfq
        call r11
        pushfq
        pop qword ptr [rbx + 48]
        each put
.irp i, 0, 1, 2, 3
        vmovdqu [rbx + 64 + 32 * \i], ymm\i
.endr
        vzeroupper
        pop rbx
        ret
