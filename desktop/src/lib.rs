//! Runs the server core on a desktop: its sockets, its clock and its world folder.

mod builder;
mod draft;
pub mod files;
mod folder;
pub mod key;
mod local;
mod platform;
mod serve;
pub mod storage;

pub use builder::Builder;
pub use draft::Draft;
pub use folder::{Access, Folder, FolderError, FolderLock};
pub use local::LocalServer;
pub use serve::{Port, allow_many_sockets, reachable};
pub use serve::{ServeError, ServeOptions, Serving, Stopper, serve};
