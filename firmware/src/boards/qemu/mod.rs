//! The virtual board: QEMU's `virt` machine, with the instruction set and the RAM of a C3.

mod clock;
mod flash;
mod machine;
mod meter;
mod network;
mod radio;
mod uart;
mod virtio;

use tinore_schemas::admin::{Chip, ResetCause};

pub use self::clock::Watchdog;
pub use self::flash::Flash;
pub use self::machine::{RETAINED, reset};
pub use self::network::Network;
pub use self::radio::{Radio, own_network};
pub use self::uart::{Uart as UartRx, Uart as UartTx, Unplugged as UsbRx, Unplugged as UsbTx};
pub use self::virtio::entropy;
use crate::app::{self, Hardware};
use crate::stack;

pub const CHIP: Chip = Chip::Qemu;

extern "C" fn main() -> ! {
    stack::paint();
    machine::enable_interrupts();
    machine::run(start)
}

#[inline(never)]
fn start(spawner: embassy_executor::Spawner) {
    virtio::start_entropy();
    let network = Network::take();
    let hardware = Hardware {
        mac: network.mac(),
        flash: Flash::take(),
        network,
        radio: Radio::new(),
        uart: uart::take(),
        usb: (UsbRx, UsbTx),
        watchdog: Watchdog,
    };
    app::spawn(spawner, app::run(spawner, hardware));
}

pub fn heap_free() -> Option<u32> {
    None
}

/// Every other reset of this board leaves a note.
pub fn reset_cause() -> ResetCause {
    ResetCause::PowerOn
}
