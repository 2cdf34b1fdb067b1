//! The settings that a board keeps apart from its world.

use anyhow::bail;
use clap::ValueEnum;
use serde_json::{Value, json};
use tinore_link::saved::{SavedBoard, address_of, format_mac};
use tinore_link::{Client, LinkError};
use tinore_schemas::admin::{BadSetting, BoardInfo, BoardRequest, Country, Ssid, TxPower};

use super::{change, name};
use crate::flash::setup::rename;
use crate::global::Global;
use crate::output::{note, usage_error};
use crate::wifi;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum BoardKey {
    /// A board's Wi-Fi network; its password is asked for, or taken from TINORE_WIFI_PASSWORD
    #[value(alias = "ssid")]
    Wifi,
    /// A board's transmit power in dBm, or auto to try 15 and then 8.5
    #[value(alias = "tx_power")]
    TxPower,
    /// The country that a board's radio is in, as two letters
    Country,
    /// A board's name, on the network and in `tinore boards`
    #[value(alias = "host_name", alias = "hostname")]
    HostName,
}

/// A value that has been checked.
enum Change {
    Wifi(Ssid),
    Other(BoardRequest),
}

impl BoardKey {
    pub fn get(self, info: &BoardInfo) -> Value {
        match self {
            Self::Wifi => json!(info.ssid),
            Self::TxPower => show_power(info.tx_power),
            Self::Country => json!(info.country),
            Self::HostName => json!(info.host_name),
        }
    }

    /// Also sets it in `info`.
    fn parse(self, text: &str, info: &mut BoardInfo) -> Result<Change, BadSetting> {
        Ok(Change::Other(match self {
            Self::Wifi => return Ok(Change::Wifi(info.ssid.insert(text.parse()?).clone())),
            Self::TxPower => {
                let is_auto = text.trim().eq_ignore_ascii_case("auto");
                info.tx_power = (!is_auto).then(|| text.trim().parse()).transpose()?;
                BoardRequest::SetTxPower(info.tx_power)
            }
            Self::Country => {
                info.country = parse_country(text)?;
                BoardRequest::SetCountry(info.country.clone())
            }
            Self::HostName => {
                info.host_name = text.trim().parse()?;
                BoardRequest::SetHostName(info.host_name.clone())
            }
        }))
    }
}

pub fn set(key: BoardKey, text: &str, global: &Global) -> anyhow::Result<()> {
    let mut client = global.target()?.connect()?;
    let mut info = client.board()?;
    let wanted = key
        .parse(text, &mut info)
        .map_err(|rule| usage_error(format!("{} cannot be that; {rule}", name(key))))?;
    change(key, &key.get(&info), || wanted.apply(&mut client), global).map(drop)
}

pub fn parse_country(text: &str) -> Result<Country, BadSetting> {
    text.trim().to_ascii_uppercase().parse()
}

fn show_power(power: Option<TxPower>) -> Value {
    power.map_or("auto".into(), |power| (f64::from(u8::from(power)) / 4.0).into())
}

impl Change {
    fn apply(self, client: &mut Client) -> anyhow::Result<()> {
        match self {
            Self::Wifi(ssid) => change_network(client, ssid),
            Self::Other(BoardRequest::SetHostName(name)) => rename(client, &name),
            Self::Other(request) => Ok(client.tell_board(request)?),
        }
    }
}

fn change_network(client: &mut Client, ssid: Ssid) -> anyhow::Result<()> {
    let told = client.tell_board(BoardRequest::SetWifi(wifi::credentials(ssid)?));
    if !client.is_on_cable() {
        // Leaving the old network ends this link, perhaps before the answer is through.
        note!("If the board cannot join that network, only its cable will reach it.");
        return match told {
            Err(error @ (LinkError::TimedOut | LinkError::Closed)) => {
                bail!("{error}; the board may have left for the new network, so look for it there")
            }
            told => Ok(told?),
        };
    }
    told?;
    match wifi::await_network(client)? {
        Ok(address) => note!("The board is at {address}."),
        Err(fault) => {
            let networks = wifi::survey(client)?;
            bail!("the network is set, but {}", wifi::explain(&client.board()?, fault, &networks));
        }
    }
    let info = client.board()?;
    match SavedBoard::with_mac(&format_mac(info.mac))?.zip(address_of(&info)) {
        Some((saved, ip)) => Ok(saved.moved_to(ip).save()?),
        None => Ok(()),
    }
}
