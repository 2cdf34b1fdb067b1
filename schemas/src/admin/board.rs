//! What only a board has: a radio, settings of its own, and a cause for its last start.

use core::fmt;

use postcard_schema::Schema;
use serde::{Deserialize, Serialize};

use super::{AdminKey, Country, Credentials, HostName, Networks, Ssid, TxPower, WifiState};

pub const GAME_PORT: u16 = 25565;
pub const ADMIN_PORT: u16 = 25580;

/// Where it happened and what it said, cut to fit.
pub type PanicMessage = heapless::String<128>;

/// A setting is in flash by the time of its `Done`, and takes effect with no reboot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum BoardRequest {
    /// Answered with [`Reply::Board`](super::Reply::Board).
    Info,
    /// The state is `Joining` from the reply on, until this network is joined or has failed.
    SetWifi(Credentials),
    SetCountry(Country),
    /// With `None`, the board tries [`TxPower::USUAL`], and then [`TxPower::FALLBACK`].
    SetTxPower(Option<TxPower>),
    SetHostName(HostName),
    /// Links that are already open stay open.
    SetKey(AdminKey),
    /// Starts a scan, which takes a few seconds.
    Scan,
    /// Answered with [`Reply::Networks`](super::Reply::Networks).
    Networks,
    /// Answers, sends the players away, saves the world, and restarts.
    Reboot,
}

/// The latest scan, or `None` while one is under way or before the first.
pub type ScanResult = Option<Networks>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct BoardInfo {
    pub chip: Chip,
    pub mac: [u8; 6],
    pub host_name: HostName,
    pub ssid: Option<Ssid>,
    pub wifi: WifiState,
    pub country: Country,
    /// As the owner set it.
    pub tx_power: Option<TxPower>,
    pub tx_power_in_use: TxPower,
    /// Without one, the admin port is closed.
    pub has_key: bool,
    /// Why no world is served. Until that is put right, only serial ports are answered.
    pub world_fault: Option<WorldFault>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct BoardStatus {
    /// The most stack ever in use, in bytes.
    pub stack_peak: u32,
    pub stack_size: u32,
    /// Only Wi-Fi uses the heap. The virtual board has none.
    pub heap_free: Option<u32>,
    /// `None` while no network is joined.
    pub signal_dbm: Option<i8>,
    pub last_reset: ResetCause,
    /// Kept across resets, until the power goes.
    pub last_panic: Option<PanicMessage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum Chip {
    #[serde(rename = "esp32c3")]
    Esp32c3,
    #[serde(rename = "esp32c6")]
    Esp32c6,
    /// The virtual board.
    #[serde(rename = "qemu")]
    Qemu,
}

impl Chip {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Esp32c3 => "esp32c3",
            Self::Esp32c6 => "esp32c6",
            Self::Qemu => "qemu",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum ResetCause {
    /// The reset button and a USB-UART bridge look the same to the chip.
    #[serde(rename = "power_on")]
    PowerOn,
    #[serde(rename = "requested")]
    Requested,
    #[serde(rename = "usb")]
    Usb,
    #[serde(rename = "panic")]
    Panic,
    #[serde(rename = "watchdog")]
    Watchdog,
    #[serde(rename = "brownout")]
    Brownout,
    #[serde(rename = "other")]
    Other,
}

impl ResetCause {
    pub fn is_trouble(self) -> bool {
        matches!(self, Self::Panic | Self::Watchdog | Self::Brownout)
    }
}

impl fmt::Display for ResetCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::PowerOn => "power-on or the reset button",
            Self::Requested => "an admin's request",
            Self::Usb => "a reset over USB",
            Self::Panic => "a panic",
            Self::Watchdog => "the watchdog",
            Self::Brownout => "a dip in the power supply",
            Self::Other => "an unknown cause",
        })
    }
}

/// What is wrong with a world partition. The firmware leaves such a one as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema, thiserror::Error)]
pub enum WorldFault {
    #[error("the board's flash holds no tinore world, or one too damaged to open")]
    #[serde(rename = "unreadable")]
    Unreadable,
    #[error("the board's world has format {version}, which is newer than its firmware")]
    #[serde(rename = "newer")]
    Newer { version: u32 },
    #[error("the board's world has a generator that its firmware lacks")]
    #[serde(rename = "unknown_generator")]
    UnknownGenerator,
    #[error("the board's flash failed, or is under 4 MB")]
    #[serde(rename = "flash")]
    Flash,
}
