//! A board's network settings, each checked as it is made or decoded, and the radio's state.

use core::fmt;
use core::net::Ipv4Addr;
use core::str::FromStr;

use heapless::String;
use postcard_schema::Schema;
use postcard_schema::schema::DataModelType;
use serde::{Deserialize, Serialize};

use super::Escaped;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadSetting(&'static str);

/// Text that keeps to a rule.
macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident, $room:ty, $rule:literal, $is_valid:expr) => {
        $(#[$doc])*
        #[derive(Clone, PartialEq, Eq, Serialize, Schema)]
        pub struct $name($room);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = BadSetting;

            fn from_str(text: &str) -> Result<Self, BadSetting> {
                let is_valid: fn(&str) -> bool = $is_valid;
                let checked = text.try_into().ok().filter(|_| is_valid(text));
                checked.map(Self).ok_or(BadSetting($rule))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                <$room>::deserialize(from)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

checked_text!(Ssid, String<32>, "a Wi-Fi network's name is 1 to 32 bytes", |text| {
    !text.is_empty() && !text.contains('\0')
});

checked_text!(
    /// Empty for an open network. It has no `Display`, so that it cannot slip into a message.
    Password,
    String<64>,
    "a Wi-Fi password is 8 to 63 characters or 64 hex digits, or empty for an open network",
    |text| match text.len() {
        0 | 8..=63 => !text.contains('\0'),
        64 => text.bytes().all(|byte| byte.is_ascii_hexdigit()),
        _ => false,
    }
);

checked_text!(
    HostName,
    String<32>,
    "a host name is 1 to 32 letters, digits and hyphens, with no hyphen at either end",
    |text| {
        let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        is_plain && !text.is_empty() && text.trim_matches('-') == text
    }
);

checked_text!(
    /// Whose rules for radios apply.
    Country,
    String<2>,
    "a country is two capital letters, such as DE, or 01 for the rules that hold everywhere",
    |text| text == "01" || text.len() == 2 && text.bytes().all(|byte| byte.is_ascii_uppercase())
);

impl HostName {
    /// `tinore-` and the end of the address, so that boards on one network differ.
    pub fn for_mac([.., a, b, c]: [u8; 6]) -> Self {
        Self(heapless::format!("tinore-{a:02x}{b:02x}{c:02x}").unwrap_or_default())
    }
}

impl Default for Country {
    fn default() -> Self {
        Self("01".try_into().unwrap_or_default())
    }
}

macro_rules! shown_as_text {
    ($($name:ident),*) => {$(
        /// Safe for a terminal.
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                Escaped(&self.0).fmt(f)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "\"{self}\"")
            }
        }
    )*};
}

shown_as_text!(Ssid, HostName, Country);

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Password(..)")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Credentials {
    pub ssid: Ssid,
    pub password: Password,
}

/// Transmit power, in the radio's unit: quarters of a dBm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub struct TxPower(u8);

impl Schema for TxPower {
    const SCHEMA: &'static DataModelType = u8::SCHEMA;
}

impl TxPower {
    pub const USUAL: Self = Self(60);
    /// The antennas of many cheap boards work at this, and not above it.
    pub const FALLBACK: Self = Self(34);
    const RULE: BadSetting = BadSetting("transmit power is 2 to 20 dBm, in steps of 0.25");
}

impl From<TxPower> for u8 {
    fn from(power: TxPower) -> Self {
        power.0
    }
}

impl TryFrom<u8> for TxPower {
    type Error = BadSetting;

    fn try_from(quarters: u8) -> Result<Self, BadSetting> {
        (8..=80).contains(&quarters).then_some(Self(quarters)).ok_or(Self::RULE)
    }
}

/// Reads a number of dBm, with or without its unit.
impl FromStr for TxPower {
    type Err = BadSetting;

    fn from_str(text: &str) -> Result<Self, BadSetting> {
        let dbm: f32 = text.trim_end_matches("dBm").trim().parse().or(Err(Self::RULE))?;
        let quarters = (dbm * 4.0) as u8;
        if f32::from(quarters) == dbm * 4.0 { quarters.try_into() } else { Err(Self::RULE) }
    }
}

impl fmt::Display for TxPower {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{} dBm", self.0 / 4, ["", ".25", ".5", ".75"][usize::from(self.0 % 4)])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum WifiState {
    /// No network has been set.
    #[serde(rename = "unset")]
    Unset,
    #[serde(rename = "joining")]
    Joining,
    #[serde(rename = "up")]
    Up { address: Address },
    /// At every transmit power that applies. The board keeps trying.
    #[serde(rename = "failed")]
    Failed(WifiFault),
}

/// An IPv4 address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Address(pub [u8; 4]);

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ipv4Addr::from(self.0).fmt(f)
    }
}

/// The likely cause. A radio cannot always tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema, thiserror::Error)]
pub enum WifiFault {
    #[error("the network is not in sight; check its name, and that it is on 2.4 GHz, not 5 GHz")]
    #[serde(rename = "not_found")]
    NotFound,
    #[error("the password is probably wrong")]
    #[serde(rename = "wrong_password")]
    WrongPassword,
    #[error("the board cannot use the network's security, such as WPA3 alone; allow WPA2")]
    #[serde(rename = "unsupported_security")]
    UnsupportedSecurity,
    #[error("the network gave the board no address; check the router's DHCP")]
    #[serde(rename = "no_address")]
    NoAddress,
    #[error("the signal was lost, or the router did not answer")]
    #[serde(rename = "no_answer")]
    NoAnswer,
}

/// The strongest of each name, strongest first.
pub type Networks = heapless::Vec<Network, 12>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Network {
    pub ssid: Ssid,
    pub signal_dbm: i8,
    pub channel: u8,
    pub security: Security,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum Security {
    #[serde(rename = "open")]
    Open,
    /// WPA2 with a password, alone or beside WPA or WPA3.
    #[serde(rename = "wpa2")]
    Wpa2,
    /// WPA3 alone, which a board cannot join.
    #[serde(rename = "wpa3")]
    Wpa3,
    /// WEP, WPA alone, or a login for each user, which a board does not join.
    #[serde(rename = "other")]
    Other,
}
