/* The memory of the ARM7 and MIPS32 targets, as unicorn_core.h maps it. */
SECTIONS {
  .text 0x1000 : { *(.text .text.* .glue_7 .glue_7t .v4_bx) }
  . = 0x1000000;
  .data : { *(.rodata .rodata.* .data .data.* .sdata .sdata.*) }
  .bss : { *(.sbss .sbss.* .bss .bss.* COMMON) }
  _end = .;
  /DISCARD/ : { *(.ARM.exidx* .ARM.extab* .eh_frame .note.* .MIPS.abiflags .reginfo) }
}
