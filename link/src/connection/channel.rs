//! Messages over a transport: framed, and sealed once a handshake has been made.

use std::ops::Range;
use std::time::{Duration, Instant};

use tinore_desktop::key::entropy;
use tinore_schemas::admin::{
    AdminKey, FrameDecoder, Handshake, Session, ToServer, ToToolkit, encode_frame, max_payload,
};

use crate::{LinkError, Transport};

const FRAME_LEN: usize = 64 * 1024;
/// The longest message that the toolkit sends or takes.
pub(crate) const MAX_MESSAGE: usize = max_payload(FRAME_LEN) - Session::TAG_LEN;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);
/// Longer than a page takes on a UART, with a slow sector erase before it.
const RESEND_AFTER: Duration = Duration::from_millis(500);
/// A damaged frame was most likely the answer, so there is little point in waiting for it.
const RESEND_AFTER_DAMAGE: Duration = Duration::from_millis(30);

pub(crate) struct Channel {
    transport: Box<dyn Transport>,
    session: Option<Session>,
    decoder: FrameDecoder,
    input: Vec<u8>,
    /// The part of `input` that the decoder has yet to see.
    unread: Range<usize>,
    frame: Vec<u8>,
    output: Vec<u8>,
    /// The length of the last frame sent, which is still in `output`.
    sent: usize,
    /// When to send it again, if the transport loses bytes and it has not been answered.
    resend_at: Option<Instant>,
    has_lost_frame: bool,
}

impl Channel {
    pub fn new(transport: Box<dyn Transport>) -> Self {
        Self {
            transport,
            session: None,
            decoder: FrameDecoder::new(),
            input: vec![0; FRAME_LEN],
            unread: 0..0,
            frame: vec![0; FRAME_LEN],
            output: vec![0; FRAME_LEN],
            sent: 0,
            resend_at: None,
            has_lost_frame: false,
        }
    }

    pub fn is_lossy(&self) -> bool {
        self.transport.is_lossy()
    }

    /// Stops the repeating of the last message.
    pub fn mark_answered(&mut self) {
        self.resend_at = None;
    }

    /// Whether anything was skipped as damaged since the last call.
    pub fn take_loss(&mut self) -> bool {
        std::mem::take(&mut self.has_lost_frame)
    }

    /// Makes the handshake. A server shows that the key is wrong only by not answering.
    pub fn secure(&mut self, key: &AdminKey) -> Result<(), LinkError> {
        let (handshake, greeting) =
            Handshake::greet(key, entropy()).map_err(|_| LinkError::Garbled)?;
        self.send_frame(&greeting)?;
        let len = self.next_frame(HANDSHAKE_TIMEOUT)?.ok_or(LinkError::TimedOut)?;
        self.session = Some(handshake.finish(&self.frame[..len]).map_err(|_| LinkError::Garbled)?);
        Ok(())
    }

    /// On a lossy transport, receiving repeats the message until [`Self::mark_answered`].
    pub fn send(&mut self, message: &ToServer<'_>) -> Result<(), LinkError> {
        let mut payload = postcard::to_vec(message).map_err(|_| LinkError::Garbled)?;
        if let Some(session) = &mut self.session {
            let len = payload.len();
            payload.resize(len + Session::TAG_LEN, 0);
            session.seal(&mut payload, len);
        }
        self.send_frame(&payload)
    }

    pub fn receive(&mut self, timeout: Duration) -> Result<Option<ToToolkit<'_>>, LinkError> {
        let Some(mut len) = self.next_frame(timeout)? else { return Ok(None) };
        if let Some(session) = &mut self.session {
            len = session.open(&mut self.frame[..len]).map_err(|_| LinkError::Garbled)?;
        }
        postcard::from_bytes(&self.frame[..len]).map(Some).map_err(|_| LinkError::Garbled)
    }

    fn send_frame(&mut self, payload: &[u8]) -> Result<(), LinkError> {
        self.sent = encode_frame(payload, &mut self.output).map_err(|_| LinkError::Garbled)?;
        self.transmit()
    }

    fn transmit(&mut self) -> Result<(), LinkError> {
        self.transport.send(&self.output[..self.sent])?;
        self.resend_at = self.is_lossy().then(|| Instant::now() + RESEND_AFTER);
        Ok(())
    }

    /// The length of the next whole payload, which is then at the start of `frame`.
    fn next_frame(&mut self, timeout: Duration) -> Result<Option<usize>, LinkError> {
        let start = Instant::now();
        let mut has_waited = false;
        loop {
            while !self.unread.is_empty() {
                let mut unread = &self.input[self.unread.clone()];
                let frame = self.decoder.decode(&mut unread, &mut self.frame);
                self.unread.start = self.unread.end - unread.len();
                match frame {
                    Some(Ok(len)) => return Ok(Some(len)),
                    // A damaged frame, or noise such as a board's boot messages.
                    Some(Err(_)) => {
                        self.has_lost_frame = true;
                        let soon = Instant::now() + RESEND_AFTER_DAMAGE;
                        self.resend_at = self.resend_at.map(|due| due.min(soon));
                    }
                    None => {}
                }
            }
            let left = timeout.saturating_sub(start.elapsed());
            if has_waited && left.is_zero() {
                return Ok(None);
            }
            if self.resend_at.is_some_and(|due| due <= Instant::now()) {
                self.transmit()?;
            }
            let until_resend = self.resend_at.map_or(left, |due| due - Instant::now());
            self.unread = 0..self.transport.receive(&mut self.input, left.min(until_resend))?;
            has_waited = true;
        }
    }
}
