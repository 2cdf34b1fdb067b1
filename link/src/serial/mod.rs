//! Serial ports: finding boards among them, and opening one without resetting its board.

mod cable;
mod control_lines;

use std::io;
use std::path::Path;
use std::time::Duration;

use serialport::{ErrorKind, SerialPort, SerialPortType, UsbPortInfo};
use tinore_schemas::layout::BAUD_RATE;

pub(crate) use self::cable::Cable;
use self::control_lines::Line;

#[cfg(unix)]
pub type NativePort = serialport::TTYPort;
#[cfg(windows)]
pub type NativePort = serialport::COMPort;

/// The environment variable that lists the ports of boards, in place of a search by USB ids.
const PORTS_VARIABLE: &str = "TINORE_PORTS";
const SEND_TIMEOUT: Duration = Duration::from_secs(1);

/// The USB vendor and product ids found on ESP32 boards. No other port is opened unless named.
const BOARD_DEVICES: [(u16, u16, &str); 7] = [
    (0x303a, 0x1001, "USB-Serial-JTAG"),
    (0x10c4, 0xea60, "CP210x bridge"),
    (0x1a86, 0x7523, "CH340 bridge"),
    (0x1a86, 0x7522, "CH340K bridge"),
    (0x1a86, 0x55d3, "CH343 bridge"),
    (0x1a86, 0x55d4, "CH9102 bridge"),
    (0x0403, 0x6015, "FT231X bridge"),
];

#[derive(Debug, thiserror::Error)]
pub enum PortError {
    #[error(
        "{0} is not there; plug the board in with a cable that carries data, and see `tinore boards`"
    )]
    Missing(String),
    #[error(
        "{0} is in use by another program; close the serial monitor or `tinore top` that has it"
    )]
    Busy(String),
    #[error(
        "you are not permitted to open {0}; join its group (`sudo usermod -aG dialout $USER`, or \
         uucp on Arch), then log in again"
    )]
    Forbidden(String),
    #[error("cannot use {0} as a serial port ({1}); `tinore boards` lists the ports of boards")]
    Unusable(String, String),
}

/// A serial port, which need not be there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Port {
    pub path: String,
    pub usb: Option<UsbPortInfo>,
}

impl Port {
    /// The port at `path`, which may be a link such as those in `/dev/serial/by-id`.
    pub fn named(path: &Path) -> Self {
        let listed = usb_ports().find(|port| port.is_at(path));
        Self { path: path.display().to_string(), usb: listed.and_then(|port| port.usb) }
    }

    /// The ports that look like boards, going by their USB ids alone.
    pub fn attached() -> Vec<Self> {
        if let Some(list) = std::env::var_os(PORTS_VARIABLE) {
            let paths = std::env::split_paths(&list).filter(|path| Self::is_named_by(path));
            return paths.map(|path| Self::named(&path)).collect();
        }
        let mut ports: Vec<_> = usb_ports().filter(|port| port.kind().is_some()).collect();
        ports.sort_by(|a, b| a.path.cmp(&b.path));
        ports
    }

    pub(crate) fn is_at(&self, path: &Path) -> bool {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        real(Path::new(&self.path)) == real(path)
    }

    /// What the USB device is, if it is one that boards have.
    pub fn kind(&self) -> Option<&'static str> {
        let usb = self.usb.as_ref()?;
        let known = BOARD_DEVICES.iter().find(|&&(vid, pid, _)| (vid, pid) == (usb.vid, usb.pid));
        known.map(|&(.., kind)| kind)
    }

    /// Espressif's own devices have the chip's MAC address here. Cheap bridges share one number,
    /// which would pass one board off as another.
    pub fn chip_serial_number(&self) -> Option<&str> {
        self.usb.as_ref().filter(|usb| usb.vid == BOARD_DEVICES[0].0)?.serial_number.as_deref()
    }

    /// Opens the port without resetting the board.
    pub fn open(&self) -> Result<NativePort, PortError> {
        // A device that comes back after a reset may be given another name.
        let moved = self.chip_serial_number().and_then(|number| {
            Self::attached().into_iter().find(|port| port.chip_serial_number() == Some(number))
        });
        let path = &moved.as_ref().unwrap_or(self).path;
        #[cfg(target_os = "linux")]
        if is_stale_link(Path::new(path)).unwrap_or(false) {
            return Err(PortError::Missing(path.clone()));
        }
        let builder = serialport::new(path, BAUD_RATE).preserve_dtr_on_open().timeout(SEND_TIMEOUT);
        let mut port = builder.open_native().map_err(|error| explain(path, &error))?;
        control_lines::release(|line, level| match line {
            Line::Rts => port.write_request_to_send(level),
            Line::Dtr => port.write_data_terminal_ready(level),
        });
        // On a pseudo-terminal, the system's own exclusion would outlive a toolkit that is killed.
        // The lock that remains still keeps other toolkits out.
        #[cfg(unix)]
        if self.usb.is_none() {
            port.set_exclusive(false).map_err(|error| explain(path, &error))?;
        }
        Ok(port)
    }

    /// Whether `path` names a serial port, attached or not.
    pub fn is_named_by(path: &Path) -> bool {
        if cfg!(windows) {
            let name = path.to_string_lossy().trim_start_matches(r"\\.\").to_uppercase();
            return name.strip_prefix("COM").is_some_and(|number| number.parse::<u16>().is_ok());
        }
        match path.metadata() {
            Ok(found) => !found.is_dir() && !found.is_file(),
            Err(_) => {
                let path = path.read_link().unwrap_or_else(|_| path.to_owned());
                let folders = ["/dev", "/dev/pts", "/dev/serial/by-id", "/dev/serial/by-path"];
                folders.iter().any(|folder| path.parent() == Some(Path::new(folder)))
            }
        }
    }
}

/// The link that a virtual board leaves behind may lead to a newer terminal, which is somebody's.
#[cfg(target_os = "linux")]
fn is_stale_link(path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let made = |found: std::fs::Metadata| found.ctime();
    Ok(path.read_link()?.starts_with("/dev/pts")
        && made(path.metadata()?) > made(path.symlink_metadata()?))
}

fn usb_ports() -> impl Iterator<Item = Port> {
    // serialport panics on a Linux without this folder, as in some containers.
    let can_list = !cfg!(target_os = "linux") || Path::new("/sys/class/tty").is_dir();
    let listed = can_list.then(serialport::available_ports).and_then(Result::ok);
    listed.into_iter().flatten().filter_map(|port| match port.port_type {
        // macOS lists each device twice, and its `tty.` name waits for a carrier.
        SerialPortType::UsbPort(usb) if !port.port_name.starts_with("/dev/tty.") => {
            Some(Port { path: port.port_name, usb: Some(usb) })
        }
        _ => None,
    })
}

fn explain(path: &str, error: &serialport::Error) -> PortError {
    // Windows reports a missing port and a busy one alike.
    let is_listed = || {
        let ports = serialport::available_ports().unwrap_or_default();
        ports.iter().any(|port| port.port_name.eq_ignore_ascii_case(path))
    };
    match error.kind() {
        ErrorKind::NoDevice if cfg!(unix) || is_listed() => PortError::Busy(path.into()),
        ErrorKind::NoDevice | ErrorKind::Io(io::ErrorKind::NotFound) => {
            PortError::Missing(path.into())
        }
        ErrorKind::Io(io::ErrorKind::PermissionDenied) => PortError::Forbidden(path.into()),
        _ => PortError::Unusable(path.into(), error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forbidden_port_is_met_with_the_group_to_join() {
        let denied = serialport::Error::from(io::Error::from(io::ErrorKind::PermissionDenied));
        assert!(explain("/dev/ttyACM0", &denied).to_string().contains("usermod -aG dialout"));
    }

    #[test]
    fn only_known_devices_look_like_boards_and_only_a_chip_has_a_trusted_number() {
        let port = |vid, pid| {
            let (serial_number, manufacturer, product) = (Some("0001".into()), None, None);
            let usb = UsbPortInfo { vid, pid, serial_number, manufacturer, product };
            Port { path: String::new(), usb: Some(usb) }
        };
        let [chip, bridge, modem] = [port(0x303a, 0x1001), port(0x10c4, 0xea60), port(0x12d1, 1)];
        assert!(chip.kind().is_some() && bridge.kind().is_some() && modem.kind().is_none());
        assert_eq!([chip.chip_serial_number(), bridge.chip_serial_number()], [Some("0001"), None]);
    }
}
