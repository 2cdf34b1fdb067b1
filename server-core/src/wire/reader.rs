//! The protocol's field types, read from a packet that anyone may have sent.

use tinore_schemas::{BlockPos, EntityPos, Rotation};

use super::float;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed;

pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or(Malformed)?;
        self.0 = rest;
        Ok(*bytes)
    }

    pub fn u8(&mut self) -> Result<u8, Malformed> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn i16(&mut self) -> Result<i16, Malformed> {
        self.array().map(i16::from_be_bytes)
    }

    pub fn u64(&mut self) -> Result<u64, Malformed> {
        self.array().map(u64::from_be_bytes)
    }

    pub fn varint(&mut self) -> Result<i32, Malformed> {
        let mut value = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.u8()?;
            value |= u32::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(value as i32);
            }
        }
        Err(Malformed)
    }

    pub fn bytes(&mut self) -> Result<&'a [u8], Malformed> {
        let len = usize::try_from(self.varint()?).map_err(|_| Malformed)?;
        self.0.split_off(..len).ok_or(Malformed)
    }

    /// The limit counts UTF-16 units, as the game does.
    pub fn string(&mut self, limit: usize) -> Result<&'a str, Malformed> {
        let text = str::from_utf8(self.bytes()?).map_err(|_| Malformed)?;
        if text.encode_utf16().count() <= limit { Ok(text) } else { Err(Malformed) }
    }

    pub fn block_pos(&mut self) -> Result<BlockPos, Malformed> {
        let bits = self.u64()? as i64;
        Ok(BlockPos::new((bits >> 38) as i32, (bits << 52 >> 52) as i32, (bits << 26 >> 38) as i32))
    }

    /// `None` for coordinates that are no numbers, or absurd ones.
    pub fn entity_pos(&mut self) -> Result<Option<EntityPos>, Malformed> {
        let [x, y, z] = [self.u64()?, self.u64()?, self.u64()?].map(float::units_from_f64);
        Ok(x.zip(y).zip(z).map(|((x, y), z)| EntityPos { x, y, z }))
    }

    /// A float in [`EntityPos::UNIT`]s; 0 if it is no number.
    pub fn fraction(&mut self) -> Result<i64, Malformed> {
        Ok(float::units_from_f32(u32::from_be_bytes(self.array()?)).unwrap_or(0))
    }

    pub fn rotation(&mut self) -> Result<Rotation, Malformed> {
        let steps = |degrees: i64| (degrees + float::ANGLE_STEP / 2).div_euclid(float::ANGLE_STEP);
        let (yaw, pitch) = (steps(self.fraction()?), steps(self.fraction()?));
        Ok(Rotation { yaw: yaw as u8, pitch: pitch.clamp(-64, 64) as i8 })
    }
}
