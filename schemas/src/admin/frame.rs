//! Frames on a byte stream: a payload and its CRC-32, COBS-encoded, between zero bytes.

use crc::{CRC_32_ISO_HDLC, Crc};

static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
const CRC_LEN: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an admin message is longer than a frame")]
pub struct FrameTooLong;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadFrame {
    #[error("an admin frame is damaged")]
    Damaged,
    #[error("an admin frame is too long")]
    TooLong,
}

/// The longest payload whose frame always fits in `frame_len` bytes.
pub const fn max_payload(frame_len: usize) -> usize {
    frame_len.saturating_sub(frame_len / 254 + 1 + CRC_LEN + 2)
}

/// Writes the frame and returns its length. The leading zero ends any noise before it.
pub fn encode_frame(payload: &[u8], out: &mut [u8]) -> Result<usize, FrameTooLong> {
    let [start, body @ .., _] = out else { return Err(FrameTooLong) };
    *start = 0;
    let mut encoder = cobs::CobsEncoder::new(body);
    encoder.push(payload).map_err(|_| FrameTooLong)?;
    encoder.push(&CRC.checksum(payload).to_le_bytes()).map_err(|_| FrameTooLong)?;
    let end = 1 + encoder.finalize();
    out[end] = 0;
    Ok(end + 1)
}

/// Collects a stream's bytes into frames, in a buffer that the caller keeps.
#[derive(Clone, Debug, Default)]
pub struct FrameDecoder {
    /// Bytes since the last zero, including any that did not fit.
    seen: usize,
}

impl FrameDecoder {
    pub const fn new() -> Self {
        Self { seen: 0 }
    }

    /// Bytes of a frame that has yet to end.
    pub const fn pending(&self) -> usize {
        self.seen
    }

    /// Takes bytes from `input` up to the end of a frame, and returns the length of its payload,
    /// which is then at the start of `buffer`. Returns `None` once `input` is used up.
    pub fn decode(
        &mut self,
        input: &mut &[u8],
        buffer: &mut [u8],
    ) -> Option<Result<usize, BadFrame>> {
        loop {
            let end = input.iter().position(|&byte| byte == 0);
            let (bytes, rest) = input.split_at(end.unwrap_or(input.len()));
            *input = rest.get(1..).unwrap_or_default();
            let seen = self.seen.saturating_add(bytes.len());
            if let Some(room) = buffer.get_mut(self.seen..seen) {
                room.copy_from_slice(bytes);
            }
            self.seen = seen;
            end?;
            if core::mem::take(&mut self.seen) > 0 {
                let frame = buffer.get_mut(..seen).ok_or(BadFrame::TooLong);
                return Some(frame.and_then(|frame| check(frame).ok_or(BadFrame::Damaged)));
            }
        }
    }
}

fn check(frame: &mut [u8]) -> Option<usize> {
    let len = cobs::decode_in_place(frame).ok()?;
    let (payload, crc) = frame.get(..len)?.split_last_chunk::<CRC_LEN>()?;
    (CRC.checksum(payload) == u32::from_le_bytes(*crc)).then_some(payload.len())
}
