//! What is particular to the ESP32-C6.

use esp_hal::peripherals::{GPIO16, GPIO17};
use tinore_schemas::admin::Chip;

pub const CHIP: Chip = Chip::Esp32c6;

/// More than a C3's, as twice the players have twice the frames on their way.
pub const HEAP_BYTES: usize = 96 * 1024;
pub const RECLAIMED_BYTES: usize = 64 * 1024;

pub type UartPins = (GPIO17<'static>, GPIO16<'static>);

/// UART0's receiving and sending pins, to which boards wire their USB-UART bridge.
macro_rules! uart_pins {
    ($peripherals:ident) => {
        ($peripherals.GPIO17, $peripherals.GPIO16)
    };
}
pub(super) use uart_pins;
