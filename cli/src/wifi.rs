//! Puts a board on a Wi-Fi network, and says why when it cannot get on.

use std::env::VarError;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use tinore_link::Client;
use tinore_schemas::admin::{
    Address, BoardInfo, BoardRequest, Credentials, Network, Password, Security, Ssid, TxPower,
    WifiFault, WifiState,
};

use crate::confirm::{ask, has_terminal};
use crate::output::note;

const PASSWORD_VARIABLE: &str = "TINORE_WIFI_PASSWORD";
/// The board tries two transmit powers before it reports a failure.
const JOIN_WAIT: Duration = Duration::from_secs(75);
const JOIN_POLL: Duration = Duration::from_millis(250);

/// The password comes from the environment, or else from a prompt that does not show it.
pub fn credentials(ssid: Ssid) -> anyhow::Result<Credentials> {
    let password = match std::env::var(PASSWORD_VARIABLE) {
        // A variable that was read from a file may still have its line's end.
        Ok(text) => text.trim_end_matches(['\r', '\n']).parse().context(PASSWORD_VARIABLE)?,
        Err(VarError::NotUnicode(_)) => bail!("{PASSWORD_VARIABLE} is not UTF-8"),
        Err(VarError::NotPresent) => ask_password(&ssid)?,
    };
    Ok(Credentials { ssid, password })
}

fn ask_password(ssid: &Ssid) -> anyhow::Result<Password> {
    ensure!(
        has_terminal(),
        "there is no terminal to ask for the Wi-Fi password on; set {PASSWORD_VARIABLE}, to \
         nothing for an open network"
    );
    loop {
        match rpassword::prompt_password(format!("Password for {ssid} (not shown): "))?.parse() {
            Ok(password) => return Ok(password),
            Err(rule) => note!("Not taken: {rule}."),
        }
    }
}

/// Asks which of `networks`, just shown, to join, or for the name of a hidden one.
fn choose(networks: &[Network]) -> anyhow::Result<Option<Credentials>> {
    loop {
        let answer = ask("Network to join (its number or its name; Enter for none): ")?;
        if answer.is_empty() {
            return Ok(None);
        }
        let by_number = || networks.get(answer.parse::<usize>().ok()?.checked_sub(1)?);
        let listed = networks.iter().find(|it| it.ssid.as_str() == answer).or_else(by_number);
        match listed.map_or_else(|| answer.parse(), |network| Ok(network.ssid.clone())) {
            Ok(ssid) if listed.is_some_and(|network| network.security == Security::Open) => {
                return Ok(Some(Credentials { ssid, password: "".parse()? }));
            }
            Ok(ssid) => return credentials(ssid).map(Some),
            Err(rule) => note!("Not taken: {rule}."),
        }
    }
}

/// Gets a newly flashed board on a network, and at a terminal asks until that works.
/// Returns `None` if the board is left with no network set.
pub fn join(
    client: &mut Client,
    mut chosen: Option<Credentials>,
) -> anyhow::Result<Option<Address>> {
    if chosen.is_none() && client.board()?.ssid.is_none() {
        if has_terminal() {
            chosen = choose(&survey(client)?)?;
        }
        if chosen.is_none() {
            return Ok(None);
        }
    }
    loop {
        if let Some(credentials) = chosen {
            client.tell_board(BoardRequest::SetWifi(credentials))?;
        }
        let fault = match await_network(client)? {
            Ok(address) => return Ok(Some(address)),
            Err(fault) => fault,
        };
        let networks = survey(client)?;
        let cause = explain(&client.board()?, fault, &networks);
        chosen = None;
        if has_terminal() {
            note!("So far, {cause}.");
            chosen = choose(&networks)?;
        }
        if chosen.is_none() {
            bail!(
                "{cause}. The firmware is in place: `tinore config set wifi NETWORK` tries again"
            );
        }
    }
}

/// Shows the networks that the board can see, and returns them.
pub fn survey(client: &mut Client) -> anyhow::Result<Vec<Network>> {
    let networks = client.scan()?;
    note!("Networks in sight (a board sees 2.4 GHz only):\n{}", table(&networks));
    Ok(networks)
}

pub fn table(networks: &[Network]) -> String {
    if networks.is_empty() {
        return "none; check the board's antenna, and move it nearer to the router".into();
    }
    let rows =
        (1..).zip(networks).map(|(number, Network { ssid, signal_dbm, channel, security })| {
            let security = match security {
                Security::Open => "open",
                Security::Wpa2 => "WPA2",
                Security::Wpa3 => "WPA3 only: cannot join",
                Security::Other => "old or enterprise: cannot join",
            };
            let ssid = ssid.to_string();
            format!("{number:>2}. {ssid:<32} {signal_dbm:>4} dBm, channel {channel:>2}, {security}")
        });
    rows.collect::<Vec<_>>().join("\n")
}

/// Waits until the board is on the network that it was given, or has failed to get on.
pub fn await_network(client: &mut Client) -> anyhow::Result<Result<Address, WifiFault>> {
    let (start, mut info) = (Instant::now(), client.board()?);
    let mut has_told_of_retry = false;
    if let Some(ssid) = &info.ssid {
        note!("Joining {ssid}...");
    }
    while start.elapsed() < JOIN_WAIT {
        let is_retrying = info.tx_power.is_none() && info.tx_power_in_use == TxPower::FALLBACK;
        if is_retrying && !std::mem::replace(&mut has_told_of_retry, true) {
            note!("The board fell back to {}, which suits many cheap antennas.", TxPower::FALLBACK);
        }
        match info.wifi {
            WifiState::Up { address } => return Ok(Ok(address)),
            WifiState::Failed(fault) => return Ok(Err(fault)),
            WifiState::Unset | WifiState::Joining => std::thread::sleep(JOIN_POLL),
        }
        info = client.board()?;
    }
    Ok(Err(WifiFault::NoAnswer))
}

/// The likely cause, with what the scan adds to it.
pub fn explain(info: &BoardInfo, fault: WifiFault, networks: &[Network]) -> String {
    let wanted = info.ssid.as_ref().map_or("", Ssid::as_str);
    let is_alike = |it: &&Network| it.ssid.as_str().trim().eq_ignore_ascii_case(wanted.trim());
    let seen = networks.iter().find(|it| it.ssid.as_str() == wanted);
    let cause = match (seen, networks.iter().find(is_alike)) {
        (Some(seen), _) => cause_in_sight(fault, seen.security),
        (None, Some(near)) => format!("{fault}; did you mean {:?}?", near.ssid),
        (None, None) => fault.to_string(),
    };
    format!("the board could not join {wanted:?}: {cause}")
}

/// A radio reports a missing or needless password as it does WPA3, so the scan has the last word.
fn cause_in_sight(fault: WifiFault, security: Security) -> String {
    use WifiFault::{UnsupportedSecurity, WrongPassword};
    match (security, fault) {
        (Security::Wpa3, _) => UnsupportedSecurity.to_string(),
        (Security::Open, UnsupportedSecurity | WrongPassword) => {
            "the network is open, so its password must be left empty".into()
        }
        (Security::Wpa2, UnsupportedSecurity) => {
            format!("the network needs a password; if one was given, {fault}")
        }
        _ => fault.to_string(),
    }
}

/// The radio's state in a few words.
pub fn describe(info: &BoardInfo) -> String {
    let ssid = info.ssid.as_ref().map_or_default(Ssid::to_string);
    match info.wifi {
        WifiState::Unset => "not set; run `tinore config set wifi NETWORK`".into(),
        WifiState::Joining => format!("joining {ssid}"),
        WifiState::Up { address } => format!("{ssid}, at {address}"),
        WifiState::Failed(fault) => format!("cannot join {ssid}: {fault}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_scan_saw_corrects_what_the_radio_reported() {
        let causes = [
            (WifiFault::NoAnswer, Security::Wpa3, "such as WPA3"),
            (WifiFault::UnsupportedSecurity, Security::Open, "left empty"),
            (WifiFault::UnsupportedSecurity, Security::Wpa2, "needs a password"),
            (WifiFault::NoAddress, Security::Open, "DHCP"),
        ];
        for (fault, security, cause) in causes {
            assert!(cause_in_sight(fault, security).contains(cause), "{cause}");
        }
    }
}
