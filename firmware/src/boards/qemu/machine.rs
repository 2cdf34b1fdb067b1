//! Start-up, traps, registers, and the executor's loop, which sleeps when there is no work.

#![allow(unsafe_code, reason = "start-up, and registers that only an address names")]

use core::arch::{asm, global_asm};

use embassy_executor::{Spawner, raw};
use portable_atomic::Ordering::Relaxed;
use portable_atomic::{AtomicBool, AtomicU8};
use static_cell::StaticCell;

use super::{clock, meter, uart, virtio};
use crate::reset::NOTE_LEN;

const INTERRUPTS_ON: u32 = 1 << 3;
const TIMER: u32 = 7;
const EXTERNAL: u32 = 11;

const PLIC: usize = 0x0C00_0000;
const ENABLED: Register<u32> = Register::at(PLIC + 0x2000);
const CLAIM: Register<u32> = Register::at(PLIC + 0x20_0004);
const FINISHER: Register<u32> = Register::at(0x10_0000);
const RESET: u32 = 0x7777;

unsafe extern "C" {
    #[link_name = "_retained"]
    pub safe static RETAINED: [AtomicU8; NOTE_LEN];
}

static HAS_WORK: AtomicBool = AtomicBool::new(false);

global_asm!(
    ".section .text.start",
    ".global _start",
    "_start: la sp, _stack_start",
    "la t0, 1f",
    "csrw mtvec, t0",
    // Locks the 64 KiB below the stack against all access.
    "la t0, _stack_end - 0x8001",
    "srli t0, t0, 2",
    "csrw pmpaddr0, t0",
    "li t0, 0x98",
    "csrw pmpcfg0, t0",
    "la t0, _bss_start",
    "la t1, _bss_end",
    "3: sw zero, (t0)",
    "addi t0, t0, 4",
    "bltu t0, t1, 3b",
    "j {main}",
    ".balign 4",
    "1: csrw mscratch, t0",
    "csrr t0, mcause",
    "bltz t0, 2f",
    // An exception never returns, and its cause may be that the stack is used up.
    "la sp, _stack_start",
    "mv a0, t0",
    "csrr a1, mepc",
    "csrr a2, mtval",
    "j {exception}",
    "2: csrr t0, mscratch",
    "addi sp, sp, -64",
    ".set slot, 0",
    ".irp register, ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7",
    "sw \\register, slot(sp)",
    ".set slot, slot + 4",
    ".endr",
    "csrr a0, mcause",
    "call {interrupt}",
    ".set slot, 0",
    ".irp register, ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7",
    "lw \\register, slot(sp)",
    ".set slot, slot + 4",
    ".endr",
    "addi sp, sp, 64",
    "mret",
    main = sym super::main,
    exception = sym exception,
    interrupt = sym interrupt,
);

extern "C" fn exception(cause: u32, at: u32, value: u32) -> ! {
    panic!("exception {cause} at {at:#x}, about {value:#x}")
}

extern "C" fn interrupt(cause: u32) {
    if cause & 0xFF == TIMER {
        return clock::handle_interrupt();
    }
    let source = CLAIM.read();
    match source {
        0 => return,
        uart::INTERRUPT => uart::handle_interrupt(),
        _ => virtio::handle_interrupt(source),
    }
    CLAIM.write(source);
}

pub fn enable_interrupts() {
    let sources = [uart::INTERRUPT, virtio::NETWORK.interrupt(), virtio::DISK.interrupt()];
    for source in sources {
        Register::at(PLIC + 4 * source as usize).write(1u32);
        ENABLED.write(ENABLED.read() | 1 << source);
    }
    meter::start();
    // SAFETY: the handlers are in place, and no critical section is open.
    unsafe {
        asm!("csrw mie, {}", in(reg) 1u32 << TIMER | 1 << EXTERNAL);
        asm!("csrsi mstatus, {}", const INTERRUPTS_ON);
    }
}

pub fn run(start: impl FnOnce(Spawner)) -> ! {
    static EXECUTOR: StaticCell<raw::Executor> = StaticCell::new();
    let executor = &*EXECUTOR.init(raw::Executor::new(core::ptr::null_mut()));
    start(executor.spawner());
    loop {
        sleep_until(|| HAS_WORK.swap(false, Relaxed));
        // SAFETY: it is called nowhere else, so never from within itself.
        unsafe { executor.poll() };
    }
}

/// The executor calls this when a task is woken.
#[unsafe(export_name = "__pender")]
fn pend(_: *mut ()) {
    HAS_WORK.store(true, Relaxed);
}

/// An interrupt must come once `is_done` would be true.
pub fn sleep_until(mut is_done: impl FnMut() -> bool) {
    // With interrupts held back, one that comes after the check still ends the sleep.
    while !critical_section::with(|_| {
        let is_done = is_done();
        if !is_done {
            meter::stop();
            // SAFETY: it only waits.
            unsafe { asm!("wfi") };
            meter::start();
        }
        is_done
    }) {}
}

pub fn reset() -> ! {
    loop {
        FINISHER.write(RESET);
    }
}

/// A device's register. Only this board's modules can name one, each from the machine's map.
#[derive(Clone, Copy)]
pub(super) struct Register<T>(*mut T);

impl<T> Register<T> {
    pub const fn at(address: usize) -> Self {
        assert!(address < 0x8000_0000, "devices are below the RAM");
        Self(core::ptr::with_exposed_provenance_mut(address))
    }

    pub fn read(self) -> T {
        // SAFETY: no Rust value lives below the RAM.
        unsafe { self.0.read_volatile() }
    }

    pub fn write(self, value: T) {
        // SAFETY: no Rust value lives below the RAM.
        unsafe { self.0.write_volatile(value) }
    }
}

struct OneCore;
critical_section::set_impl!(OneCore);

// SAFETY: there is one core, so with interrupts off nothing else runs.
unsafe impl critical_section::Impl for OneCore {
    unsafe fn acquire() -> bool {
        let status: u32;
        // SAFETY: it only holds interrupts back.
        unsafe { asm!("csrrci {}, mstatus, {}", out(reg) status, const INTERRUPTS_ON) };
        status & INTERRUPTS_ON != 0
    }

    unsafe fn release(were_on: bool) {
        if were_on {
            // SAFETY: this ends the outermost critical section.
            unsafe { asm!("csrsi mstatus, {}", const INTERRUPTS_ON) };
        }
    }
}
