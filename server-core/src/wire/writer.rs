//! The protocol's field types, written into a buffer that may run out.

use core::fmt::{self, Write};

use tinore_schemas::{BlockPos, EntityPos, Rotation};

use super::float;

/// Writes never fail one by one: [`Writer::whole`] takes back whatever did not fit.
pub struct Writer<'a> {
    buffer: &'a mut [u8],
    /// Runs past the buffer once something did not fit.
    len: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoRoom;

pub type Sent = Result<(), NoRoom>;

impl<'a> Writer<'a> {
    pub(super) fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, len: 0 }
    }

    /// The length of the packets that `write` finds room for.
    pub fn written(buffer: &'a mut [u8], write: impl FnOnce(&mut Self) -> Sent) -> usize {
        let mut writer = Self::new(buffer);
        let (Ok(()) | Err(NoRoom)) = write(&mut writer);
        writer.len
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn room(&self) -> usize {
        self.buffer.len().saturating_sub(self.len)
    }

    /// Keeps all that `write` writes, or none of it.
    pub(super) fn whole(&mut self, write: impl FnOnce(&mut Self)) -> Sent {
        let start = self.len;
        write(self);
        if self.len <= self.buffer.len() {
            return Ok(());
        }
        self.len = start;
        Err(NoRoom)
    }

    /// Puts the length of what `write` writes before it, as a varint.
    pub(super) fn prefixed(&mut self, write: impl FnOnce(&mut Self)) -> &mut Self {
        let start = self.len;
        self.u8(0);
        write(self);
        self.insert_length(start)
    }

    fn insert_length(&mut self, start: usize) -> &mut Self {
        let body = start + 1..self.len;
        let mut prefix = [0; 5];
        let prefix_len = Writer::new(&mut prefix).varint(body.len() as i32).len;
        self.len += prefix_len - 1;
        if self.len <= self.buffer.len() {
            if prefix_len > 1 {
                self.buffer.copy_within(body, start + prefix_len);
            }
            self.buffer[start..][..prefix_len].copy_from_slice(&prefix[..prefix_len]);
        }
        self
    }

    pub fn plain_packet(&mut self, id: u8, fields: impl FnOnce(&mut Self) -> &mut Self) -> Sent {
        self.whole(|w| _ = w.prefixed(|w| _ = fields(w.u8(id))))
    }

    /// Under compression, a zero before the id says that the packet is not compressed.
    pub fn packet(&mut self, id: u8, fields: impl FnOnce(&mut Self) -> &mut Self) -> Sent {
        self.plain_packet(0, |w| fields(w.varint(id)))
    }

    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        if let Some(room) = self.buffer.get_mut(self.len..self.len + bytes.len()) {
            room.copy_from_slice(bytes);
        }
        self.len += bytes.len();
        self
    }

    pub fn u8(&mut self, value: u8) -> &mut Self {
        if let Some(byte) = self.buffer.get_mut(self.len) {
            *byte = value;
        }
        self.len += 1;
        self
    }

    pub fn bool(&mut self, value: bool) -> &mut Self {
        self.u8(value.into())
    }

    pub fn i16(&mut self, value: i16) -> &mut Self {
        self.raw(&value.to_be_bytes())
    }

    pub(super) fn i32(&mut self, value: i32) -> &mut Self {
        self.raw(&value.to_be_bytes())
    }

    pub fn u64(&mut self, value: u64) -> &mut Self {
        self.raw(&value.to_be_bytes())
    }

    pub fn f32(&mut self, constant: f32) -> &mut Self {
        self.raw(&constant.to_be_bytes())
    }

    pub(super) fn whole_f32(&mut self, value: u8) -> &mut Self {
        self.fraction(i64::from(value) * EntityPos::UNIT)
    }

    pub(super) fn tenths_f64(&mut self, tenths: u8) -> &mut Self {
        self.u64(float::f64_from_units(i64::from(tenths) * EntityPos::UNIT / 10))
    }

    fn fraction(&mut self, units: i64) -> &mut Self {
        self.raw(&float::f32_from_units(units).to_be_bytes())
    }

    pub fn varint(&mut self, value: impl Into<i32>) -> &mut Self {
        let mut rest = value.into() as u32;
        while rest >= 0x80 {
            self.u8(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.u8(rest as u8)
    }

    pub(super) fn varlong(&mut self, mut value: u64) -> &mut Self {
        while value >= 0x80 {
            self.u8(value as u8 | 0x80);
            value >>= 7;
        }
        self.u8(value as u8)
    }

    pub fn string(&mut self, text: &str) -> &mut Self {
        self.varint(text.len() as i32).raw(text.as_bytes())
    }

    pub(super) fn json(&mut self, value: &impl serde::Serialize) -> &mut Self {
        self.prefixed(|w| {
            let room = w.buffer.get_mut(w.len..).unwrap_or_default();
            let too_long = room.len() + 1;
            w.len += serde_json_core::to_slice(value, room).unwrap_or(too_long);
        })
    }

    pub fn block_pos(&mut self, pos: BlockPos) -> &mut Self {
        let field = |value: i32, bits: u32| value as u64 & ((1 << bits) - 1);
        self.u64(field(pos.x, 26) << 38 | field(pos.z, 26) << 12 | field(pos.y, 12))
    }

    pub fn entity_pos(&mut self, pos: EntityPos) -> &mut Self {
        let [x, y, z] = [pos.x, pos.y, pos.z].map(float::f64_from_units);
        self.u64(x).u64(y).u64(z)
    }

    pub fn degrees(&mut self, rotation: Rotation) -> &mut Self {
        self.fraction(i64::from(rotation.yaw) * float::ANGLE_STEP)
            .fraction(i64::from(rotation.pitch) * float::ANGLE_STEP)
    }

    /// A plain text component: an NBT string, in Java's modified UTF-8.
    pub(super) fn text(&mut self, text: impl fmt::Display) -> &mut Self {
        const TAG_STRING: u8 = 8;
        let start = self.u8(TAG_STRING).i16(0).len;
        // Only `text` itself can fail, and then the part before that is sent.
        let _ = write!(ModifiedUtf8(self), "{text}");
        if let Some(prefix) = self.buffer.get_mut(start - 2..start) {
            prefix.copy_from_slice(&((self.len - start) as u16).to_be_bytes());
        }
        self
    }
}

struct ModifiedUtf8<'w, 'a>(&'w mut Writer<'a>);

impl Write for ModifiedUtf8<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let tail = |bits: u16| 0x80 | bits as u8 & 0x3F;
        for unit in text.encode_utf16() {
            match unit {
                1..0x80 => self.0.u8(unit as u8),
                0 | 0x80..0x800 => self.0.u8(0xC0 | (unit >> 6) as u8).u8(tail(unit)),
                _ => self.0.u8(0xE0 | (unit >> 12) as u8).u8(tail(unit >> 6)).u8(tail(unit)),
            };
        }
        Ok(())
    }
}
