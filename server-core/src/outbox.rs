//! A connection's share of the lent bytes, and how much of its output has left.

use core::ops::Range;

/// The bytes of one connection: what it is receiving, and what it has yet to send.
pub(crate) struct Buffers<'a> {
    pub inbox: &'a mut [u8],
    pub outbox: &'a mut [u8],
}

impl<'a> Buffers<'a> {
    /// The share of `slot` when `all` is divided evenly among `slots`.
    pub fn share(all: &'a mut [u8], slots: usize, slot: usize, inbox_len: usize) -> Self {
        let each = all.len() / slots;
        let (inbox, outbox) = all[slot * each..][..each].split_at_mut(inbox_len);
        Self { inbox, outbox }
    }
}

/// The part of an outbox that is still to be sent. It holds whole packets or frames, so a
/// stalled connection ties up nothing but its own bytes.
#[derive(Clone, Debug)]
pub(crate) struct Unsent(Range<usize>);

impl Unsent {
    pub const NONE: Self = Self(0..0);

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Lets `write` add to the outbox, and returns how many bytes it added.
    pub fn append(&mut self, outbox: &mut [u8], write: impl FnOnce(&mut [u8]) -> usize) -> usize {
        if self.is_empty() {
            *self = Self::NONE;
        }
        let added = write(&mut outbox[self.0.end..]);
        self.0.end += added;
        added
    }

    pub fn drain(&mut self, outbox: &[u8], out: &mut [u8]) -> usize {
        let len = self.0.len().min(out.len());
        out[..len].copy_from_slice(&outbox[self.0.start..][..len]);
        self.0.start += len;
        len
    }
}
