/* Keeps three symbols and whatever they need. Unwind tables go, as they do with cortex-m-rt. */
ENTRY(step)
EXTERN(new MACHINE)

SECTIONS {
  .text 0 : { *(.text .text.*) }
  .rodata : { *(.rodata .rodata.*) }
  .data 0x20000000 : { *(.data .data.*) }
  .bss : { *(.bss .bss.*) }
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab.*) }
}
