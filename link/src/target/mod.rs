//! What `--target` names, and how each kind is reached.

mod in_process;

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tinore_desktop::{Access, Folder, FolderLock, key};
use tinore_schemas::admin::AdminKey;

pub use self::in_process::{create_world, overwrite_world, read_store};
use crate::connection::{Channel, connect_tcp};
use crate::saved::SavedBoard;
use crate::serial::{Cable, Port};
use crate::{Client, LinkError, Mode, backup};

pub const DEFAULT_FOLDER: &str = "world";
/// The environment variable that holds the key for a `HOST:PORT` target.
pub const KEY_VARIABLE: &str = "TINORE_KEY";

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// A folder's server may be stopping, or have no place for us until another command is done.
const SETTLE_WAIT: Duration = Duration::from_secs(3);
const SETTLE_RETRY: Duration = Duration::from_millis(100);

#[derive(Clone, Debug)]
pub enum Target {
    /// A world folder, running or stopped. It may not exist yet.
    Folder(Folder),
    /// A backup file, which can only be read.
    Backup(PathBuf),
    Tcp {
        address: String,
        key: AdminKey,
    },
    Serial(Port),
    Board(SavedBoard),
}

impl Target {
    /// Tells what kind of target `name` is. Something on disk comes before an address or a
    /// saved board. With no name it is `./world` if that is there, or else [`Self::only`].
    pub fn resolve(name: Option<&Path>, key_file: Option<&Path>) -> Result<Self, LinkError> {
        let path = match name {
            Some(path) => path,
            None if Folder::new(DEFAULT_FOLDER).has_world() => Path::new(DEFAULT_FOLDER),
            None => return Self::only(),
        };
        let is_named_as_backup = path.extension().is_some_and(|it| it == backup::EXTENSION);
        Ok(match (path.metadata(), as_address(path)) {
            _ if Port::is_named_by(path) => Self::Serial(Port::named(path)),
            (Ok(found), _) if found.is_dir() => Self::Folder(Folder::new(path)),
            (Ok(_), _) => Self::Backup(path.to_owned()),
            (Err(_), Some(address)) => {
                Self::Tcp { address: address.to_owned(), key: find_key(address, key_file)? }
            }
            (Err(_), None) if is_named_as_backup => Self::Backup(path.to_owned()),
            (Err(_), None) => match SavedBoard::named(&path.to_string_lossy())? {
                Some(board) => Self::Board(board),
                None => Self::Folder(Folder::new(path)),
            },
        })
    }

    /// The one candidate among `./world` and the saved and attached boards. With none it is
    /// `./world`, which a command may create.
    pub fn only() -> Result<Self, LinkError> {
        let (world, saved) = (Folder::new(DEFAULT_FOLDER), SavedBoard::all()?);
        let ports = SavedBoard::other_ports(&saved);
        let mut found: Vec<_> =
            world.has_world().then(|| Self::Folder(world.clone())).into_iter().collect();
        found.extend(saved.into_iter().map(Self::Board).chain(ports.into_iter().map(Self::Serial)));
        match found.len() {
            0 | 1 => Ok(found.pop().unwrap_or(Self::Folder(world))),
            _ => Err(LinkError::Ambiguous(found.iter().map(Self::to_string).collect())),
        }
    }

    /// Opens a link for a command's work. A stopped world is held until the client is dropped.
    pub fn connect(&self) -> Result<Client, LinkError> {
        self.open(in_process::hold)
    }

    /// Opens a link that may stay open for long. A stopped world is not held but copied, and the
    /// link ends with [`LinkError::Closed`] when that world changes or its server starts.
    pub fn watch(&self) -> Result<Client, LinkError> {
        self.open(in_process::watch)
    }

    pub fn is_board(&self) -> bool {
        matches!(self, Self::Serial(_) | Self::Board(_))
    }

    fn open(&self, stopped: OpenStopped) -> Result<Client, LinkError> {
        match self {
            Self::Folder(folder) => open_folder(folder, stopped),
            Self::Backup(path) => in_process::view(&backup::read(path)?),
            Self::Tcp { address, key } => connect_server(address, key, CONNECT_TIMEOUT),
            Self::Board(board) => board.connect(),
            Self::Serial(port) => connect_cable(port),
        }
    }
}

type OpenStopped = fn(FolderLock) -> Result<Client, LinkError>;

fn open_folder(folder: &Folder, stopped: OpenStopped) -> Result<Client, LinkError> {
    let start = Instant::now();
    loop {
        let address = match folder.access()? {
            Access::Stopped(lock) => return stopped(lock),
            Access::Running(address) => address.to_string(),
        };
        match connect_server(&address, &key::read(&folder.key_path())?, CONNECT_TIMEOUT) {
            Err(_) if start.elapsed() < SETTLE_WAIT => std::thread::sleep(SETTLE_RETRY),
            result => return result,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => folder.fmt(f),
            Self::Backup(path) => path.display().fmt(f),
            Self::Tcp { address, .. } => address.fmt(f),
            Self::Serial(port) => port.path.fmt(f),
            Self::Board(board) => board.name.fmt(f),
        }
    }
}

/// `HOST:PORT`, as opposed to a path such as `C:\world` or `saves/a:1`.
pub(crate) fn as_address(path: &Path) -> Option<&str> {
    let text = path.to_str()?;
    let (host, port) = text.rsplit_once(':')?;
    let is_host = !host.is_empty() && !host.contains(['/', '\\']);
    (is_host && !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit())).then_some(text)
}

fn find_key(address: &str, key_file: Option<&Path>) -> Result<AdminKey, LinkError> {
    match (key_file, std::env::var_os(KEY_VARIABLE).filter(|text| !text.is_empty())) {
        (Some(path), _) => Ok(key::read(path)?),
        (None, Some(text)) => Ok(key::parse(&text.to_string_lossy(), KEY_VARIABLE)?),
        (None, None) => Err(LinkError::NoKey(address.to_owned())),
    }
}

pub(crate) fn connect_cable(port: &Port) -> Result<Client, LinkError> {
    Client::new(Cable::open(port)?, Mode::Live).map_err(|error| match error {
        LinkError::TimedOut => LinkError::Silent(port.path.clone()),
        error => error,
    })
}

pub(crate) fn connect_server(
    address: &str,
    key: &AdminKey,
    timeout: Duration,
) -> Result<Client, LinkError> {
    let stream = connect_tcp(address, timeout)
        .map_err(|cause| LinkError::Unreachable { address: address.to_owned(), cause })?;
    let mut channel = Channel::new(Box::new(stream));
    channel.secure(key).map_err(|_| LinkError::KeyRejected(address.to_owned()))?;
    Client::greet(channel, Mode::Live)
}
