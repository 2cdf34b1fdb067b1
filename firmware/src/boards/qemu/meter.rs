//! Counts the instructions that the board runs while it is awake. It needs `-icount shift=0`.

#![allow(unsafe_code, reason = "a counter's register, and memory that only the linker names")]

use embassy_time::Instant;
use portable_atomic::AtomicU32;
use portable_atomic::Ordering::Relaxed;

const TIMELINE_MILLISECONDS: usize = 1_000_000;

unsafe extern "C" {
    /// Since power-on, modulo 2^32.
    #[link_name = "_busy_instructions"]
    safe static TOTAL: AtomicU32;
    /// A stretch of work counts whole in the millisecond in which it ends.
    #[link_name = "_busy_by_millisecond"]
    safe static TIMELINE: [AtomicU32; TIMELINE_MILLISECONDS];
}

static AWAKE_SINCE: AtomicU32 = AtomicU32::new(0);

pub fn start() {
    AWAKE_SINCE.store(instructions(), Relaxed);
}

pub fn stop() {
    let busy = instructions().wrapping_sub(AWAKE_SINCE.load(Relaxed));
    TOTAL.fetch_add(busy, Relaxed);
    if let Some(millisecond) = TIMELINE.get(Instant::now().as_millis() as usize) {
        millisecond.fetch_add(busy, Relaxed);
    }
}

fn instructions() -> u32 {
    let count;
    // SAFETY: it only reads a counter.
    unsafe { core::arch::asm!("csrr {}, minstret", out(reg) count) };
    count
}
