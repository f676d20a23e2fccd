"""A few instructions each, that between them use every model of the prover in every form."""

# ruff: noqa: E501

from fqprove.machine import aarch64, x86, x86_masks

# rsi and x7 point to 128 bytes. `;` separates instructions.


def _each(names, *forms):
    return [form.replace("OP", name) for name in names.split() for form in forms]


_PAIRS = ("rax, rcx", "eax, ecx", "ax, r8w", "al, cl", "ah, dl", "rax, rax", "ecx, ecx")
_WITH_MEMORY = ("r8, [rsi+8]", "[rsi+3], r9d", "cl, [rsi+5]", "qword ptr [rsi], -19")
_CONSTANTS = ("rax, 1", "rcx, -38", "edx, 0x80000000", "r8, 0x7fffffff", "al, 0xf0", "r9, 0")
_COUNTS = ("rax, 1", "rcx, 13", "rdx, 63", "r8d, 31", "r9d, 0", "ax, 9", "dl, 3")


def x86_scalars():
    binary = [f"OP {each}" for each in (*_PAIRS, *_WITH_MEMORY, *_CONSTANTS)]
    codes = " ".join(x86.CONDITIONS)
    return [
        *_each("mov add adc sub sbb cmp and or xor test", *binary),
        *_each("adcx adox imul", "OP rax, rcx", "OP eax, ecx", "OP r8, [rsi]", "OP rdx, rdx"),
        *_each("neg not inc dec", "OP rax", "OP ecx", "OP dl", "OP qword ptr [rsi+8]"),
        *_each("shl shr sar rol ror", *(f"OP {each}" for each in _COUNTS), "mov cl, 77; OP rax, cl"),
        *_each("shl shr sar rol ror", "OP qword ptr [rsi], 1", "OP dword ptr [rsi], 7"),
        *_each("shlx shrx sarx", "mov ecx, 77; OP rax, rdx, rcx", "mov ecx, 37; OP eax, edx, ecx"),
        *_each("rorx", "OP rax, rdx, 13", "OP eax, [rsi], 31"),
        *_each("shld shrd", "OP rax, rcx, 13", "OP eax, ecx, 1", "OP rax, rax, 63", "OP eax, ecx, 0"),
        *_each("bt bts btr btc", "OP rax, 63", "OP ecx, 37", "OP qword ptr [rsi], 5"),
        *_each("bt btr", "mov ecx, 70; OP rax, rcx"),
        *_each("63 64 0 300 31", "mov ecx, OP; bzhi rax, rdx, rcx", "mov cl, 32; bzhi eax, edx, ecx"),
        *_each("0x330d 0x403f 0xff00 0x0046", "mov ecx, OP; bextr rax, rdx, rcx"),
        *_each("andn", "OP rax, rcx, rdx", "OP eax, ecx, [rsi]"),
        *_each("mul imul", "OP rcx", "OP ecx", "OP rdx", "OP cx", "OP qword ptr [rsi]"),
        *_each("imul", "OP rax, rcx, -19", "OP eax, [rsi], 121666"),
        *_each("mulx", "OP rax, rcx, r8", "OP rax, rax, r8", "OP rdx, rcx, rdx", "OP eax, ecx, [rsi]"),
        "xor edx, edx; mov ecx, 0x7fe01001; div rcx", "and edx, 7; mov ecx, 9; div ecx",
        *_each("movzx movsx", "OP eax, cl", "OP rax, cx", "OP ax, dh", "OP ecx, byte ptr [rsi+1]"),
        "movsxd rax, ecx", "movabs rax, 0x8000000000000001", "cdqe", "cdq", "cqo",
        *_each("rax ecx", "lea OP, [rax+rcx*8-19]", "lea OP, [rdx*4]", "lea OP, [r8+r8+0x7fffffff]"),
        "lea rax, [rip+1f]; mov rax, [rax]; jmp 2f; 1: .quad -77; 2:",
        "xchg rax, rcx", "xchg eax, edx", "xchg al, ah", "xchg [rsi], r8", "bswap rax", "bswap ecx",
        "jrcxz 1f; inc rax; 1:", "clc", "stc", "cmc", "nop", "endbr64", "nop dword ptr [rax+rax]",
        "push -19; pop rax", "push rax; push qword ptr [rsi]; pop rcx; pop rax", "mov [rsp-128], rax; mov cl, [rsp-127]",
        "push rbp; mov rbp, rsp; and rsp, -32; push rcx; mov rax, [rsp]; leave",
        "call 1f; jmp 2f; 1: inc rax; rep ret; 2:", "lea rcx, [rip+1f]; jmp rcx; inc rax; 1:",
        "lea rdi, [rsi+8]; mov ecx, 3; rep stosq", "lea rdi, [rsi+8]; mov ecx, 4; rep movsq",
        *_each(codes, "setOP al", "cmovOP rax, rcx", "cmovOP eax, [rsi]", "jOP 1f; inc rax; 1:"),
        *_each(codes, "cmp rax, rcx; setOP dl", "add eax, ecx; cmovOP r8, r9"),
    ]  # fmt: skip


def x86_vectors():
    two = ("OP xmm0, xmm1", "OP xmm1, [rsi]", "vOP xmm0, xmm1, xmm2", "vOP ymm0, ymm1, [rsi]")
    one = ("OP xmm0, xmm1", "vOP xmm0, [rsi]", "vOP ymm0, ymm1")

    def numbered(forms, *numbers):
        return [f"{form}, {n}" for form in forms for n in numbers]

    def constant(first, second):
        """Leaves two words, twice over, in ymm2."""
        words = f"movabs rax, {first}; vmovq xmm2, rax; movabs rax, {second}"
        return f"{words}; vpinsrq xmm2, xmm2, rax, 1; vinserti128 ymm2, ymm2, xmm2, 1"

    logic = " ".join(f"p{x} {x}ps {x}pd" for x in ("and", "or", "xor", "andn"))
    unpacks = " ".join(f"punpck{x}dq punpck{x}qdq unpck{x}pd unpck{x}ps" for x in "lh")
    order = constant(0x0F1E8003_02010407, 0x00000005_0000000B)
    shifts = ("OP xmm0", "vOP xmm0, xmm1", "vOP ymm0, ymm1")
    return [
        *_each("movdqa movaps movapd movdqu movups movupd", *one, "OP [rsi], xmm1", "vOP [rsi], ymm1"),
        "movdqu xmm0, [rsi+3]", "vmovups [rsi+5], ymm0", "vzeroupper",
        *_each("movq vmovq", "OP xmm0, rax", "OP rax, xmm1", "OP xmm0, xmm1", "OP [rsi], xmm1"),
        *_each("movd vmovd", "OP xmm0, eax", "OP eax, xmm1", "OP xmm0, [rsi]", "OP [rsi], xmm1"),
        *_each(f"{logic} {unpacks} paddd paddq psubd psubq pmulld pmuldq pmuludq pminud pmaxud", *two),
        *_each("pcmpeqd pcmpeqq pcmpgtd pcmpgtq", *two, "OP xmm0, xmm0"),
        *_each("pslld psllq psrld psrlq psrad", *numbered(shifts, 0, 13, 32, 70)),
        *_each("pslld psllq psrld psrlq psrad", constant(13, 5) + "; vOP ymm0, ymm1, xmm2"),
        *_each("sllvd sllvq srlvd srlvq sravd", constant(7 << 32, 5) + "; vpOP ymm0, ymm1, ymm2"),
        *_each("pslldq psrldq", *numbered(shifts, 0, 3, 8, 12, 17)),
        *_each("palignr", *numbered(two, 0, 5, 8, 20, 40)),
        *_each("shufps shufpd pblendw blendps blendpd", *numbered(two, 1, 0xB6)),
        *_each("pclmulqdq", *numbered(two[:3], 0, 1, 16, 17), "OP xmm0, xmm0, 0"),
        *_each("pshufd", *numbered(one, 0x4E, 0x1B)), *_each("movshdup movsldup movddup", *one),
        *_each("permilps permilpd", *numbered(one[1:], 1, 0xB6)),
        *_each("pblendd", *numbered(two[2:], 0xA5)), *_each("permq permpd", "vOP ymm0, ymm1, 0x9c"),
        *_each("perm2i128 perm2f128", *numbered(two[3:], 0x21, 0x83, 0x18)),
        *_each("blendvps blendvpd", "OP xmm1, xmm2", "vOP ymm0, ymm1, ymm2, ymm3"),
        f"{order}; pshufb xmm0, xmm2", f"{order}; vpshufb ymm0, ymm1, ymm2",
        *_each("vpermd vpermps", f"{order}; OP ymm0, ymm2, ymm1"),
        *_each("pbroadcastb pbroadcastw pbroadcastd pbroadcastq", "vOP xmm0, xmm1", "vOP ymm0, [rsi]"),
        *_each("broadcastss broadcastsd broadcasti128", "vOP ymm0, [rsi]"),
        "pmovzxdq xmm0, xmm1", "vpmovzxdq ymm0, xmm1", "vpmovzxdq xmm0, [rsi]",
        "pinsrq xmm0, rax, 1", "vpinsrq xmm0, xmm1, [rsi], 0", "pinsrd xmm0, eax, 3",
        "vpinsrd xmm0, xmm1, [rsi], 6", "pextrq rax, xmm1, 1", "vpextrq [rsi], xmm1, 2",
        "pextrd eax, xmm1, 3", "vpextrd [rsi], xmm1, 1",
        *_each("i f", *numbered(("vinsertOP128 ymm0, ymm1, xmm2", "vextractOP128 xmm0, ymm1"), 0, 1)),
        "vinserti128 ymm0, ymm1, [rsi], 3", "vextracti128 [rsi], ymm1, 1",
        *_each("movhps movlps", "OP xmm0, [rsi]", "OP [rsi], xmm1", "vOP xmm0, xmm1, [rsi]"),
        *_each("movhlps movlhps", two[0], two[2]),
    ]  # fmt: skip


def x86_avx512():
    """zmm16 to zmm18 are made of the four vectors, and zmm16 is given back in two of them."""
    start = "; ".join(f"vinserti64x4 zmm{16 + i}, zmm{i}, ymm{i + 1}, 1" for i in range(3))
    end = "vextracti64x4 ymm0, zmm16, 0; vextracti64x4 ymm1, zmm16, 1"
    three, two, masks = "vOP zmm16, zmm17, zmm18", "vOP zmm16, zmm17", ("{k1}", "{k1}{z}")
    tables = (0x96, 0xCA, 0xE4, 0x78, 0xEA, 0x55, 0xFF, 0x28)
    # The dwords of zmm19 are 27 and 2, then 8 and 5, and from there on 27 and 2.
    order = "; ".join((
        "movabs rax, 0x20000001b; vpbroadcastq zmm19, rax; movabs rax, 0x500000008",
        "mov ecx, 2; kmovb k3, ecx; vpbroadcastq zmm19{k3}, rax",
    ))  # fmt: skip
    counts = "mov eax, 27; vpbroadcastq zmm19, rax"

    def sized(names):
        return " ".join(name + x for name in names.split() for x in "dq")

    forms = {
        sized("padd psub pand pandn por pxor pmull pminu pmaxu"): [three],
        "pmuludq pmuldq pmadd52luq pmadd52huq andps andnpd orps xorpd": [three],
        "punpcklqdq punpckhqdq punpckldq punpckhdq unpckhpd unpcklps": [three],
        "movdqa32 movdqa64 movdqu32 movdqu64 movshdup movsldup movddup movaps": [two],
        "pshufd permilps permilpd permq permpd": [f"{two}, 0x9c"],
        sized("psll psrl psra") + " pslldq psrldq": [f"{two}, {n}" for n in (13, 63)],
        sized("psllv psrlv psrav"): [f"{counts}; {two}, zmm19"],
        sized("pternlog"): [f"{three}, {n}" for n in tables],
        sized("align") + " palignr pshldq pshrdq": [f"{three}, {n}" for n in (0, 5, 12, 77)],
        "shufps shufpd shufi32x4 shufi64x2": [f"{three}, 0xb4", f"{three}, 0x1e"],
        sized("pbroadcast") + " broadcastss broadcastsd": ["vOP zmm16, xmm17"],
        sized("perm permt2") + " permps permpd permt2ps permt2pd": [f"{order}; vOP zmm16, zmm19, zmm18"],
        sized("permi2") + " permi2ps permi2pd": [f"{order}; vmovdqa64 zmm16, zmm19; {three}"],
    }  # fmt: skip
    assert set(" ".join(forms).split()) >= x86_masks.MASKED.keys()
    tests = " ".join(x for x in x86_masks.INSTRUCTIONS if x.startswith(("pcmp", "ptest")))
    listed = [
        *(each for names, its in forms.items() for each in _each(names, *its)),
        *(
            its[0].replace("vOP zmm16", f"v{name} zmm16{mask}")
            for names, its in forms.items() for name in names.split() for mask in masks
            if name in x86_masks.MASKED
        ),
        *_each("movdqa32 movdqa64 movdqu8 movdqu16 movdqu64", "vOP zmm16, [rsi+64]", "vOP [rsi+16], xmm17"),
        *_each("paddd pandd pminud", "vOP zmm16, zmm17, [rsi+4]{1to16}", "vOP xmm16{k1}, xmm17, xmm18"),
        *_each("psubq pxorq pmuludq", "vOP ymm16, ymm17, [rsi+8]{1to4}", "vOP ymm16{k1}, ymm17, [rsi]"),
        *_each("shufi32x4 shufi64x2 alignq", "vOP ymm16, ymm17, ymm18, 6"),
        *_each("32x4 64x2", "vinsertiOP zmm16, zmm17, xmm18, 2", "vextractiOP xmm16, zmm17, 3"),
        "vpbroadcastd zmm16, eax", "vmovq xmm16, rax", "vpclmulqdq zmm16, zmm17, zmm18, 0x10",
        f"{order}; vpshufb zmm16, zmm17, zmm19", "vpmovzxdq zmm16, ymm17",
        "vpmovqd ymm16, zmm17", "vpmovqd xmm16, xmm17", "vpmovqd [rsi], ymm17",
        *_each(tests, "vOP k2, zmm17, zmm18; kmovq rax, k2", "vOP k2{k1}, ymm17, [rsi]; kmovq rax, k2"),
        *_each("d q", "vpcmpOP k2, zmm17, zmm18, 0; kmovq rax, k2"),
        *_each("d q", "vpmovOP2m k2, zmm17; kmovq rax, k2", "vpmovm2OP zmm16, k1", "vpmovm2OP xmm16, k1"),
        *_each("d q", *(f"vpblendmOP zmm16{mask}, zmm17, zmm18" for mask in masks)),
        *_each("kmovb kmovw kmovd", "OP k2, ecx; OP eax, k2"), "kmovq [rsi], k1",
        *_each("b w d q", *(f"kshift{x}OP k2, k1, {n}; kmovq rax, k2" for x in "lr" for n in (3, 40))),
        *_each("b w d q", "knotOP k2, k1; kmovq rax, k2", *(
            f"kmovq k2, rcx; k{name}OP k3, k1, k2; kmovq rax, k3"
            for name in ("and", "andn", "or", "xor", "xnor")
        )),
    ]  # fmt: skip
    return [f"{start}; kmovq k1, rdx; {each}; {end}" for each in listed]


def aarch64_scalars():
    three = ("OP x0, x1, x2", "OP w0, w1, w2", "OP x0, x1, x1", "OP x0, xzr, x2")
    shifted = [f"OP x0, x1, x2, {kind} 13" for kind in ("lsl", "lsr", "asr")] + [
        "OP w0, w1, w2, asr 5"
    ]
    extended = [f"OP x0, x1, w2, {kind} 2" for kind in ("uxtb", "uxth", "uxtw", "sxtb", "sxtw")]
    codes = " ".join(aarch64.CONDITIONS)
    places = ("[x7]", "[x7, 16]", "[x7, 3]", "[x7, 16]!; ldr x1, [x7]", "[x7], 16; ldr x1, [x7]")
    return [
        *_each("add adds sub subs", *three, *shifted, *extended, "OP x0, x1, 19", "OP w0, w1, 5, lsl 12"),
        *_each("adc adcs sbc sbcs", *three, "OP x0, xzr, xzr"),
        *_each("cmp cmn tst neg negs ngc ngcs mov mvn", "OP x0, x1", "OP w0, w1"),
        *_each("cmp cmn tst neg mvn", "OP x0, x1, lsl 3"), *_each("cmp cmn tst", "OP x0, 1"),
        *_each("and ands orr eor bic bics orn eon", *three, *shifted, "OP x0, x1, x2, ror 7"),
        *_each("and ands orr eor", "OP x0, x1, 0x7ffffffffffff", "OP w0, w1, 0xffff00ff"),
        "mov x0, -19", "mov w0, -19", "mov x0, 0xffff0000ffff0000", "movz x0, 0, lsl 16",
        "movn x0, 0, lsl 16", "movn w0, 0xffff", "movk x0, 0x1234, lsl 32", "movk w0, 7",
        "adr x1, 1f; ldr x0, [x1]; ldr w2, 1f; b 2f; 1: .quad -77; 2:", "adrp x0, 1f; 1:",
        *_each("lsl lsr asr ror", "OP x0, x1, 13", "OP w0, w1, 31", "mov x2, 77; OP x0, x1, x2"),
        *_each("lsl lsr asr ror", "mov x2, 37; OP w0, w1, w2"),
        *_each("uxtb uxth sxtb sxth", "OP w0, w1"), *_each("sxtb sxth sxtw", "OP x0, w1"),
        "extr x0, x1, x2, 51", "extr w0, w1, w2, 1", "extr x0, x1, x2, 0",
        *_each("ubfx sbfx ubfiz sbfiz bfi bfxil", "OP x0, x1, 13, 20", "OP w0, w1, 5, 1"),
        "bfi x0, x1, 32, 32", "bfxil x0, x1, 0, 51",
        *_each("mul mneg", *three[:3]), *_each("madd msub", "OP x0, x1, x2, x3", "OP w0, w1, w2, w3"),
        "umulh x0, x1, x2", *_each("umull umnegl", "OP x0, w1, w2"),
        *_each("umaddl umsubl", "OP x0, w1, w2, x3"), *_each("0 19", "mov x2, OP; udiv x0, x1, x2"),
        *_each("csel csinc csinv csneg", "OP x0, x1, x2, hs", "OP w0, w1, wzr, lt"),
        *_each("cinc cinv cneg", "OP x0, x1, lo", "OP w0, w1, eq"),
        *_each(codes, "cset x0, OP", "cmp x1, x2; csetm w0, OP", "b.OP 1f; add x0, x0, 1; 1:"),
        *_each("ccmp ccmn", "OP x0, x1, 5, hs", "OP w0, 3, 10, ne"),
        *_each("cbz cbnz", "OP w0, 1f; add x1, x1, 1; 1:"),
        *_each("tbz tbnz", "OP x0, 63, 1f; add x1, x1, 1; 1:"),
        "mov x9, x30; bl 1f; mov x30, x9; b 2f; 1: add x0, x0, 1; ret; 2:",
        "mov x9, x30; adr x10, 1f; blr x10; ret x9; 1: add x0, x0, 1; br x30", "nop",
        *_each("ldr str", *(f"OP {x}, {at}" for x in ("x0", "w0", "q0", "d0", "s0") for at in places)),
        *_each("ldrb ldrh strb strh", *(f"OP w0, {at}" for at in places), "OP w0, [x7, 1]"),
        *_each("ldrb strb", "add x7, x7, 9; OP w0, [x7, -1]"), "ldrsw x0, [x7]", "ldrsw x0, [x7, 1]",
        "mov x2, 3; ldr x0, [x7, x2, lsl 3]", "add x7, x7, 9; mov w2, -1; str x0, [x7, w2, sxtw]",
        *_each("ldp stp", *(f"OP {x}2, {x}3, {at}" for x in "xwqd" for at in places if "3" not in at)),
        "stp x0, x1, [sp, -16]!; ldp x1, x0, [sp], 16",
        *_each("ld1 st1", "OP {v0.2d}, [x7]", "OP {v0.d}[1], [x7]", "OP {v1.s}[2], [x7]"),
        *_each("ld1 st1", "OP {v0.16b, v1.16b}, [x7], 32; ldr x1, [x7]", "OP {v0.2s}, [x7]"),
    ]  # fmt: skip


def aarch64_vectors():
    def same(*shapes):
        return [f"OP v0.{x}, v1.{x}, v2.{x}" for x in shapes]

    shifts = ("OP v0.2d, v1.2d, 13", "OP v0.4s, v1.4s, 31", "OP d0, d1, 7")
    return [
        "mov v0.16b, v1.16b", "mov v0.8b, v1.8b", "mov x0, v1.d[1]", "mov w0, v1.s[3]",
        "umov w0, v1.b[5]", "mov v0.d[1], x1", "mov v0.s[1], v1.s[2]", "mov d0, v1.d[1]",
        "fmov x0, d1", "fmov d0, x1", "fmov w0, s1", "fmov s0, w1", "fmov v0.d[1], x1", "fmov d0, d1",
        "dup v0.2d, x1", "dup v0.4s, v1.s[1]", "dup v0.2s, w1", "dup v0.16b, w1",
        "movi v0.2d, 0", "movi d0, 0xff00ffff", "movi v0.16b, 0x87", "movi v0.2d, 0xff000000000000ff",
        *_each("movi mvni", "OP v0.4s, 0x80, lsl 24", "OP v0.2s, 1"),
        *_each("and orr eor bic bsl bit bif", *same("16b", "8b")), "mvn v0.16b, v1.16b",
        *_each("add sub cmhi cmeq", *same("2d", "4s", "2s"), "OP d0, d1, d2"), "cmeq v0.2d, v1.2d, 0",
        "neg v0.2d, v1.2d", "neg d0, d1", *_each("mul mla mls umin", *same("4s", "2s")),
        "mul v0.4s, v1.4s, v2.s[1]", *_each("umull umlal umlsl", "OP v0.2d, v1.2s, v2.s[3]"),
        *_each("umull umlal umlsl uaddl", "OP v0.2d, v1.2s, v2.2s", "OP2 v0.2d, v1.4s, v2.4s"),
        "uaddw v0.2d, v1.2d, v2.2s", "uaddw2 v0.2d, v1.2d, v2.4s", "uaddlp v0.2d, v1.4s",
        *_each("shl ushr sshr usra sli sri", *shifts), *_each("ushr sshr sri", "OP v0.2d, v1.2d, 64"),
        *_each("ushll", "OP v0.2d, v1.2s, 3", "OP2 v0.2d, v1.4s, 0"),
        *_each("shll", "OP v0.2d, v1.2s, 32", "OP2 v0.2d, v1.4s, 32"),
        "xtn v0.2s, v1.2d", "xtn2 v0.4s, v1.2d", "shrn v0.2s, v1.2d, 26", "shrn2 v0.4s, v1.2d, 32",
        *_each("0 3 8 12", "ext v0.16b, v1.16b, v2.16b, OP"), "ext v0.8b, v1.8b, v2.8b, 4",
        *_each("zip1 zip2 uzp1 uzp2 trn1 trn2", *same("2d", "4s", "2s")),
        "rev64 v0.4s, v1.4s", "rev64 v0.16b, v1.16b",
        "pmull v0.1q, v1.1d, v2.1d", "pmull2 v0.1q, v1.2d, v2.2d",
    ]  # fmt: skip
