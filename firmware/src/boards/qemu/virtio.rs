//! The machine's virtio devices: where they are, their memory, and the source of entropy.

#![allow(unsafe_code, reason = "devices read and write memory by themselves")]

use core::cell::RefCell;
use core::ptr::NonNull;

use critical_section::Mutex;
use portable_atomic::AtomicUsize;
use portable_atomic::Ordering::Relaxed;
use virtio_drivers::device::rng::VirtIORng;
use virtio_drivers::transport::mmio::MmioTransport;
use virtio_drivers::{BufferDirection, Hal, PAGE_SIZE, PhysAddr};

use super::machine::Register;
use super::network;

/// A place on the bus. `cargo xtask board` puts each device in its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Slot(u32);

pub const NETWORK: Slot = Slot(0);
pub const DISK: Slot = Slot(1);
const ENTROPY: Slot = Slot(2);

const SLOT_BYTES: usize = 0x1000;
const INTERRUPT_STATUS: usize = 0x60;
const INTERRUPT_ACK: usize = 0x64;

pub type Transport = MmioTransport<'static>;

impl Slot {
    pub const fn address(self) -> usize {
        0x1000_1000 + SLOT_BYTES * self.0 as usize
    }

    pub const fn interrupt(self) -> u32 {
        self.0 + 1
    }

    pub fn transport(self) -> Transport {
        static TAKEN: AtomicUsize = AtomicUsize::new(0);
        assert!(TAKEN.fetch_or(1 << self.0, Relaxed) & 1 << self.0 == 0);
        let header = NonNull::new(core::ptr::with_exposed_provenance_mut(self.address()));
        // SAFETY: the machine has a virtio slot there, and this is its only transport.
        let transport = header.and_then(|it| unsafe { MmioTransport::new(it, SLOT_BYTES) }.ok());
        transport.expect("a virtio device is missing")
    }
}

pub fn handle_interrupt(source: u32) {
    let slot = Slot(source - 1);
    let status: u32 = Register::at(slot.address() + INTERRUPT_STATUS).read();
    Register::at(slot.address() + INTERRUPT_ACK).write(status);
    if slot == NETWORK {
        network::WAKER.wake();
    }
}

const DEVICE_PAGES: usize = 1024 + 32;

#[repr(align(4096))]
struct Pages([u8; DEVICE_PAGES * PAGE_SIZE]);

#[unsafe(link_section = ".devices")]
static mut PAGES: Pages = Pages([0; _]);

/// Zeroed pages outside the board's RAM, which are never given back.
pub fn device_memory(len: usize) -> &'static mut [u8] {
    static USED: AtomicUsize = AtomicUsize::new(0);
    let start = USED.fetch_add(len.next_multiple_of(PAGE_SIZE), Relaxed);
    assert!(start + len <= size_of::<Pages>());
    // SAFETY: the range is within the pages, and the counter gives each range out once.
    let pages =
        unsafe { core::slice::from_raw_parts_mut((&raw mut PAGES.0).cast::<u8>().add(start), len) };
    // After a reset they still hold the last run's queues.
    pages.fill(0);
    pages
}

/// Devices see memory at the addresses that the processor does.
pub struct Direct;

// SAFETY: pages are zeroed, aligned and given out once, and no address needs translating.
unsafe impl Hal for Direct {
    fn dma_alloc(pages: usize, _: BufferDirection, _: bool) -> (PhysAddr, NonNull<u8>) {
        let start = NonNull::from(device_memory(pages * PAGE_SIZE)).cast::<u8>();
        (start.as_ptr().expose_provenance() as PhysAddr, start)
    }

    unsafe fn dma_dealloc(_: PhysAddr, _: NonNull<u8>, _: usize, _: bool) -> i32 {
        0
    }

    unsafe fn mmio_phys_to_virt(_: PhysAddr, _: usize) -> NonNull<u8> {
        unreachable!("only PCI asks for this")
    }

    unsafe fn share(buffer: NonNull<[u8]>, _: BufferDirection, _: bool) -> PhysAddr {
        buffer.as_ptr().expose_provenance() as PhysAddr
    }

    unsafe fn unshare(_: PhysAddr, _: NonNull<[u8]>, _: BufferDirection, _: bool) {}
}

static RNG: Mutex<RefCell<Option<VirtIORng<Direct, Transport>>>> = Mutex::new(RefCell::new(None));

pub fn start_entropy() {
    let rng = VirtIORng::new(ENTROPY.transport()).ok();
    critical_section::with(|section| RNG.replace(section, rng));
}

/// The host's random bytes.
pub fn entropy<const N: usize>() -> [u8; N] {
    let (mut bytes, mut filled) = ([0; N], 0);
    while filled < N {
        let len = critical_section::with(|section| {
            RNG.borrow_ref_mut(section).as_mut()?.request_entropy(&mut bytes[filled..]).ok()
        });
        filled += len.expect("the entropy device failed");
    }
    bytes
}
