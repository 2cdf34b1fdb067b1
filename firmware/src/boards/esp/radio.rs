//! The chip's Wi-Fi radio, through esp-radio.

use embassy_time::{Duration, with_timeout};
use esp_hal::peripherals::WIFI;
use esp_radio::wifi::scan::{ScanConfig, ScanTypeConfig};
use esp_radio::wifi::sta::{ScanMethod, StationConfig};
use esp_radio::wifi::{
    AuthenticationMethod, AuthenticationMethodConfig, Config, ConnectionError, ControllerConfig,
    DisconnectReason, PowerSaveMode, WifiController, WifiError,
};
use tinore_schemas::admin::{Country, Credentials, Network, Security, TxPower, WifiFault};

use crate::wifi;

const LEAVE_TIMEOUT: Duration = Duration::from_secs(2);
/// Longer than the usual gap between beacons. The default of 20 ms misses networks.
const SCAN_MS_EACH_CHANNEL: u64 = 120;
/// Bounds the heap that a scan takes.
const SCAN_RESULTS: usize = 32;
/// Each player sends a frame at every tick, and acknowledges one, while a call to the core
/// keeps the network waiting. The default of 5 would drop the rest.
const RECEIVED_FRAMES: usize = 2 * tinore_core::BoardServerMemory::PLAYERS;

pub struct Radio(pub WIFI<'static>);

impl wifi::Radio for Radio {
    fn start(&mut self, country: &Country) -> Option<impl wifi::Station> {
        let code: [u8; 2] = country.as_str().as_bytes().try_into().ok()?;
        let config =
            ControllerConfig::default().with_country_info(code).with_rx_queue_size(RECEIVED_FRAMES);
        let mut controller = WifiController::new(self.0.reborrow(), config).ok()?;
        // A radio that dozes delays every packet by up to a beacon's interval.
        controller.set_power_saving(PowerSaveMode::None).ok()?;
        Some(controller)
    }
}

impl wifi::Station for WifiController<'_> {
    async fn join(&mut self, network: &Credentials, power: TxPower) -> Result<(), WifiFault> {
        configure(self, network, power).or(Err(WifiFault::NoAnswer))?;
        match self.connect_async().await {
            Ok(_) => Ok(()),
            Err(ConnectionError::Failed(failure)) => Err(likely_cause(failure.reason)),
            Err(_) => Err(WifiFault::NoAnswer),
        }
    }

    async fn leave(&mut self) {
        // Its error says that there was nothing to leave.
        with_timeout(LEAVE_TIMEOUT, self.disconnect_async()).await.ok();
    }

    fn signal(&self) -> Option<i8> {
        let dbm = || self.rssi().ok().and_then(|dbm| dbm.try_into().ok()).unwrap_or(i8::MIN);
        self.is_connected().then(dbm)
    }

    async fn scan(&mut self, mut found: impl FnMut(Network)) {
        let time = esp_hal::time::Duration::from_millis(SCAN_MS_EACH_CHANNEL);
        let kind = ScanTypeConfig::Active { min: time, max: time };
        let config = ScanConfig::default().with_scan_type(kind).with_max(SCAN_RESULTS);
        for point in self.scan_async(&config).await.unwrap_or_default() {
            if let Ok(ssid) = point.ssid.as_str().parse() {
                let (signal_dbm, channel) = (point.signal_strength, point.channel);
                found(Network { ssid, signal_dbm, channel, security: security(point.auth_method) });
            }
        }
    }
}

fn configure(
    controller: &mut WifiController<'_>,
    network: &Credentials,
    power: TxPower,
) -> Result<(), WifiError> {
    // This is the weakest kind that is accepted, so a password is never used with WEP or WPA.
    let authentication = match network.password.as_str() {
        "" => AuthenticationMethodConfig::Open,
        password => AuthenticationMethodConfig::Wpa2Personal(password.try_into()?),
    };
    let station = StationConfig::default()
        .with_ssid(network.ssid.as_str().try_into()?)
        .with_authentication(authentication)
        // So that of a mesh's access points it takes the strongest, not the first.
        .with_scan_method(ScanMethod::AllChannels);
    controller.set_config(&Config::Station(station))?;
    controller.set_max_tx_power(u8::from(power).cast_signed())
}

fn likely_cause(reason: DisconnectReason) -> WifiFault {
    use DisconnectReason::*;
    match reason {
        NoAccessPointFound | NoAccessPointFoundInRssiThreshold => WifiFault::NotFound,
        FourWayHandshakeTimeout | HandshakeTimeout | MicFailure | AuthenticationFailed => {
            WifiFault::WrongPassword
        }
        NoAccessPointFoundWithCompatibleSecurity
        | NoAccessPointFoundInAuthmodeThreshold
        | AkmpInvalid
        | BadCipherOrAkm
        | CipherSuiteRejected
        | GroupCipherInvalid
        | PairwiseCipherInvalid => WifiFault::UnsupportedSecurity,
        _ => WifiFault::NoAnswer,
    }
}

fn security(method: Option<AuthenticationMethod>) -> Security {
    use AuthenticationMethod as Method;
    match method {
        Some(Method::None) => Security::Open,
        Some(Method::Wpa2Personal | Method::WpaWpa2Personal | Method::Wpa2Wpa3Personal) => {
            Security::Wpa2
        }
        Some(Method::Wpa3Personal | Method::Wpa3ExtPsk | Method::Wpa3ExtPskMixed) => Security::Wpa3,
        _ => Security::Other,
    }
}
