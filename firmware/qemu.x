/* The virtual board. QEMU puts the code and statics in place, at power-on and at each reset. */
ENTRY(_start)

MEMORY {
    ROM : ORIGIN = 0x80000000, LENGTH = 0x16E000
    /* What a C3 has left beside its radio's code, statics and heap, and the virtio queues. */
    RAM : ORIGIN = 0x80200000, LENGTH = 244K
    /* Stands for the flash chip and the radio's buffers, which a C3 has outside that RAM. */
    DEVICES : ORIGIN = 0x80400000, LENGTH = 5M
}

/* In no section, so that a reset leaves them. Tests and benchmarks read the counts by address. */
_retained = 0x81000000;
_busy_instructions = 0x81001000;
_busy_by_millisecond = 0x81002000;

SECTIONS {
    .text : { KEEP(*(.text.start)) *(.text .text.*) } > ROM
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > ROM

    /* First, so that it overflows into the locked 64 KiB below RAM. */
    .stack (NOLOAD) : { _stack_end = .; . += 32K; _stack_start = .; } > RAM
    .data : { *(.data .data.* .sdata .sdata.*) } > RAM
    .bss (NOLOAD) : ALIGN(4) { _bss_start = .; *(.bss .bss.* .sbss .sbss.*) _bss_end = ALIGN(4); } > RAM

    .devices (NOLOAD) : { *(.devices) } > DEVICES

    /DISCARD/ : { *(.eh_frame) }
}
