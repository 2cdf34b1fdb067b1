//! The ESP32-C3 and the ESP32-C6, on esp-hal.

#[cfg_attr(feature = "esp32c3", path = "esp32c3.rs")]
#[cfg_attr(feature = "esp32c6", path = "esp32c6.rs")]
mod model;
mod radio;
mod uart;

use embassy_executor::Spawner;
use esp_hal::clock::CpuClock;
use esp_hal::efuse::{self, InterfaceMacAddress};
use esp_hal::rng::Rng;
use esp_hal::rtc_cntl::{Rtc, RwdtStage, SocResetReason};
use esp_hal::timer::timg::TimerGroup;
use esp_hal::usb::usb_serial_jtag::{UsbSerialJtag, UsbSerialJtagRx, UsbSerialJtagTx};
use esp_hal::{Async, ram};
use esp_rtos::embassy::Executor;
use portable_atomic::AtomicU8;
use static_cell::StaticCell;
use tinore_schemas::admin::{Credentials, ResetCause};

pub use self::model::CHIP;
pub use self::radio::Radio;
pub use self::uart::{UartRx, UartTx};
use crate::app::{self, Hardware, WATCHDOG_TIMEOUT};
use crate::reset::NOTE_LEN;
use crate::stack;

pub type Flash = esp_storage::FlashStorage<'static>;
pub type Network = esp_radio::wifi::Interface;
pub type UsbRx = UsbSerialJtagRx<'static, Async>;
pub type UsbTx = UsbSerialJtagTx<'static, Async>;

esp_bootloader_esp_idf::esp_app_desc!();

#[ram(unstable(rtc_fast, persistent))]
pub static RETAINED: [AtomicU8; NOTE_LEN] = [const { AtomicU8::new(0) }; NOTE_LEN];

#[esp_hal::main]
fn main() -> ! {
    static EXECUTOR: StaticCell<Executor> = StaticCell::new();
    stack::paint();
    let peripherals = esp_hal::init(esp_hal::Config::default().with_cpu_clock(CpuClock::max()));
    // Only the radio allocates. Most of its heap is memory that the bootloader has finished with.
    esp_alloc::heap_allocator!(#[ram(reclaimed)] size: model::RECLAIMED_BYTES);
    esp_alloc::heap_allocator!(size: model::HEAP_BYTES - model::RECLAIMED_BYTES);
    esp_rtos::start(TimerGroup::new(peripherals.TIMG0).timer0, peripherals.FROM_CPU_INTR0);

    EXECUTOR.init(Executor::new()).run(|spawner: Spawner| {
        let mut mac = [0; 6];
        mac.copy_from_slice(efuse::interface_mac_address(InterfaceMacAddress::Station).as_bytes());
        let pins = model::uart_pins!(peripherals);
        let hardware = Hardware {
            mac,
            flash: Flash::new(peripherals.FLASH),
            network: Network::station(),
            radio: Radio(peripherals.WIFI),
            uart: uart::start(peripherals.UART0, pins, peripherals.FROM_CPU_INTR1),
            usb: UsbSerialJtag::new(peripherals.USB_DEVICE).into_async().split(),
            watchdog: Watchdog(Rtc::new(peripherals.RTC_TIMER)),
        };
        app::spawn(spawner, app::run(spawner, hardware));
    })
}

/// A new board knows no network.
pub fn own_network() -> Option<Credentials> {
    None
}

/// Unpredictable while the radio is on, which it is whenever the core runs.
pub fn entropy<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    Rng::new().read(&mut bytes);
    bytes
}

pub fn heap_free() -> Option<u32> {
    Some(esp_alloc::HEAP.free() as u32)
}

pub fn reset() -> ! {
    esp_hal::system::software_reset()
}

pub fn reset_cause() -> ResetCause {
    use SocResetReason::*;
    match esp_hal::system::reset_reason() {
        Some(ChipPowerOn) => ResetCause::PowerOn,
        Some(CoreUsbUart | CoreUsbJtag) => ResetCause::Usb,
        Some(SysBrownOut) => ResetCause::Brownout,
        Some(CoreRtcWdt | Cpu0RtcWdt | SysRtcWdt | SysSuperWdt) => ResetCause::Watchdog,
        _ => ResetCause::Other,
    }
}

pub struct Watchdog(Rtc<'static>);

impl Watchdog {
    pub fn start(&mut self) {
        let timeout = esp_hal::time::Duration::from_millis(WATCHDOG_TIMEOUT.as_millis());
        self.0.rwdt.set_timeout(RwdtStage::Stage0, timeout);
        self.0.rwdt.enable();
        self.feed();
    }

    pub fn feed(&mut self) {
        self.0.rwdt.feed();
    }
}
