//! Worlds in the toolkit's memory, and how they differ.

mod changes;
pub mod compare;
mod snapshot;

pub use self::changes::Changes;
pub(crate) use self::changes::FILE_PART_ROOM;
pub use self::snapshot::{Containers, Snapshot};
