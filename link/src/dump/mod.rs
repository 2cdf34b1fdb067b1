//! Lists of block changes as text, to be edited by hand, by script or in a spreadsheet.

mod csv;
mod items;
mod json;
mod row;
mod write;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use self::items::{Stack, describe_contents, slot_count, stacks};
use self::row::Rows;
pub use self::write::{Extras, Format, Writer};
use crate::{Changes, Containers};

/// Room for twenty million changes as JSON.
pub const MAX_BYTES: u64 = 2 << 30;

/// A list that has been read and checked.
#[derive(Debug)]
pub struct Dump {
    pub changes: Changes,
    /// Of the rows that list their items. An empty one empties its container.
    pub containers: Containers,
    /// Rows that a later row for the same block overrides.
    pub overridden: u64,
    /// Columns or keys that mean nothing to us.
    pub ignored: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum DumpError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is larger than the limit of {} GiB; split it", MAX_BYTES >> 30)]
    TooLarge,
    #[error("it is not text; save it as CSV or JSON, or if it is a backup use `tinore restore`")]
    NotText,
    #[error(
        "no line names the columns; CSV needs one such as `x,y,z,block`, and JSON starts with `[`"
    )]
    NoHeader,
    #[error("line {line}: {problem}")]
    Row { line: usize, problem: String },
}

pub fn read_file(path: &Path) -> Result<Dump, DumpError> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_BYTES {
        return Err(DumpError::TooLarge);
    }
    read(file)
}

/// Reads CSV or JSON, whichever it is. One bad row refuses the whole list.
pub fn read(input: impl Read) -> Result<Dump, DumpError> {
    let mut bytes = Vec::new();
    if input.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(DumpError::TooLarge);
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(DumpError::NotText);
    }
    let mut rows = Rows::default();
    if json::is_json(&text) { json::read(&text, &mut rows) } else { csv::read(&text, &mut rows) }?;
    Ok(rows.finish())
}
