//! Block changes within a chunk: four bytes each in memory, one or two packed for transfer.
//!
//! A packed change is the varint `skipped << 3 | slot`, where `skipped` counts the positions since
//! the previous change. Slots 0 to 6 name a recent state. Slot 7 is followed by the state as a
//! varint, which then replaces the oldest of the recent ones.

use postcard_schema::Schema;
use serde::{Deserialize, Serialize, Serializer};

use crate::{BlockState, LocalPos};

/// A block that differs from generated terrain. Sorts by position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LocalChange(u32);

impl LocalChange {
    const STATE_BITS: u32 = 15;
    const STATE_MASK: u32 = (1 << Self::STATE_BITS) - 1;

    pub const fn new(at: LocalPos, state: BlockState) -> Self {
        Self(at.0 << Self::STATE_BITS | state.0 as u32 & Self::STATE_MASK)
    }

    pub const fn at(self) -> LocalPos {
        LocalPos(self.0 >> Self::STATE_BITS)
    }

    pub const fn state(self) -> BlockState {
        BlockState((self.0 & Self::STATE_MASK) as u16)
    }
}

const SLOT_BITS: u32 = 3;
const LITERAL: usize = 7;

/// What packer and unpacker both remember.
#[derive(Clone, Debug, Default)]
struct Context {
    next_index: u32,
    recent: [BlockState; LITERAL],
    oldest: usize,
}

impl Context {
    fn remember(&mut self, state: BlockState) {
        self.recent[self.oldest] = state;
        self.oldest = (self.oldest + 1) % LITERAL;
    }
}

/// Packs changes, given in ascending order, into a buffer.
pub struct ChangePacker<'a> {
    out: &'a mut [u8],
    len: usize,
    context: Context,
}

impl<'a> ChangePacker<'a> {
    /// No change packs to more than this.
    pub const MAX_BYTES_EACH: usize = 6;

    pub fn new(out: &'a mut [u8]) -> Self {
        Self { out, len: 0, context: Context::default() }
    }

    /// Returns false, having written nothing, if the buffer is full or `change` is out of order.
    #[must_use]
    pub fn push(&mut self, change: LocalChange) -> bool {
        let Some(skipped) = change.at().0.checked_sub(self.context.next_index) else {
            return false;
        };
        let Some(out) = self.out.get_mut(self.len..self.len + Self::MAX_BYTES_EACH) else {
            return false;
        };
        let state = change.state();
        let slot = self.context.recent.iter().position(|&recent| recent == state);
        let token = skipped << SLOT_BITS | slot.unwrap_or(LITERAL) as u32;
        let written = match slot {
            Some(_) => postcard::to_slice(&token, out),
            None => postcard::to_slice(&(token, state), out),
        };
        let Ok(written) = written else { return false };
        self.len += written.len();
        self.context.next_index = change.at().0 + 1;
        if slot.is_none() {
            self.context.remember(state);
        }
        true
    }

    pub fn finish(self) -> PackedChanges<'a> {
        PackedChanges(&self.out[..self.len])
    }
}

/// Some changes of one chunk, in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct PackedChanges<'a>(
    #[serde(serialize_with = "as_bytes")]
    #[postcard(schema = _)]
    pub &'a [u8],
);

/// Copies the slice whole, where serde would write it byte by byte.
pub(crate) fn as_bytes<S: Serializer>(bytes: &&[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a list of block changes is malformed")]
pub struct MalformedChanges;

impl<'a> PackedChanges<'a> {
    /// Yields only real positions and states, and ends after an error.
    pub fn iter(self) -> impl Iterator<Item = Result<LocalChange, MalformedChanges>> + Clone + 'a {
        let (mut rest, mut context) = (self.0, Context::default());
        core::iter::from_fn(move || {
            if rest.is_empty() {
                return None;
            }
            let unpacked = unpack(rest, &mut context);
            rest = unpacked.map_or(&[], |(_, after)| after);
            Some(unpacked.map(|(change, _)| change).ok_or(MalformedChanges))
        })
    }
}

fn unpack<'a>(bytes: &'a [u8], context: &mut Context) -> Option<(LocalChange, &'a [u8])> {
    let (token, rest) = postcard::take_from_bytes::<u32>(bytes).ok()?;
    let at = LocalPos::from_index(context.next_index + (token >> SLOT_BITS))?;
    context.next_index = at.0 + 1;
    if let Some(&state) = context.recent.get(token as usize & LITERAL) {
        return Some((LocalChange::new(at, state), rest));
    }
    let (state, rest) = postcard::take_from_bytes::<BlockState>(rest).ok()?;
    context.remember(state);
    state.exists().then_some((LocalChange::new(at, state), rest))
}
