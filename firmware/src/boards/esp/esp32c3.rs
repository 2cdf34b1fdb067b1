//! What is particular to the ESP32-C3.

use esp_hal::peripherals::{GPIO20, GPIO21};
use tinore_schemas::admin::Chip;

pub const CHIP: Chip = Chip::Esp32c3;

pub const HEAP_BYTES: usize = 80 * 1024;
pub const RECLAIMED_BYTES: usize = 66_320;

pub type UartPins = (GPIO20<'static>, GPIO21<'static>);

/// UART0's receiving and sending pins, to which boards wire their USB-UART bridge.
macro_rules! uart_pins {
    ($peripherals:ident) => {
        ($peripherals.GPIO20, $peripherals.GPIO21)
    };
}
pub(super) use uart_pins;
