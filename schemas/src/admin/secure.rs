//! The TCP link's security: `Noise_NNpsk0_25519_ChaChaPoly_SHA256` with the admin key.
//!
//! The toolkit speaks first, and a server answers nothing that was not made with its key.

use core::fmt;

use noise_protocol::patterns::noise_nn_psk0;
use noise_protocol::{CipherState, DH, HandshakeState, HandshakeStateBuilder, U8Array};
use noise_rust_crypto::{ChaCha20Poly1305, Sha256};
use postcard_schema::Schema;
use serde::{Deserialize, Serialize};
use x25519_dalek::{X25519_BASEPOINT_BYTES, x25519};

/// The shared secret. It has no `Display`, so that it cannot slip into a message.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct AdminKey(pub [u8; 32]);

impl fmt::Debug for AdminKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("AdminKey(..)")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the message was not made with this admin key")]
pub struct NotAuthentic;

/// A secret for one handshake, and its public half. To make one is half of a handshake's work.
pub struct Ephemeral([u8; 64]);

impl Ephemeral {
    /// `entropy` must be fresh and secret.
    pub fn new(entropy: [u8; 32]) -> Self {
        let mut pair = [0; 64];
        pair[..32].copy_from_slice(&entropy);
        pair[32..].copy_from_slice(&x25519(entropy, X25519_BASEPOINT_BYTES));
        Self(pair)
    }
}

/// The toolkit's side of a handshake, between its greeting and the server's answer.
pub struct Handshake(HandshakeState<X25519, ChaCha20Poly1305, Sha256>);

impl Handshake {
    pub const MESSAGE_LEN: usize = 32 + Session::TAG_LEN;

    fn new(key: &AdminKey, ephemeral: Option<Ephemeral>, is_initiator: bool) -> Self {
        let mut builder = HandshakeStateBuilder::new();
        builder.set_pattern(noise_nn_psk0()).set_is_initiator(is_initiator);
        builder.set_prologue(b"tinore admin");
        if let Some(Ephemeral(pair)) = ephemeral {
            builder.set_e(pair);
        }
        let mut state = builder.build_handshake_state();
        state.push_psk(&key.0);
        Self(state)
    }

    /// Starts a handshake, and returns the greeting to send. `entropy` must be fresh and secret.
    pub fn greet(
        key: &AdminKey,
        entropy: [u8; 32],
    ) -> Result<(Self, [u8; Self::MESSAGE_LEN]), NotAuthentic> {
        let mut handshake = Self::new(key, Some(Ephemeral::new(entropy)), true);
        let greeting = handshake.write()?;
        Ok((handshake, greeting))
    }

    /// Whether [`Self::answer`] would take the greeting, which costs no key exchange to tell.
    pub fn check(key: &AdminKey, greeting: &[u8]) -> Result<(), NotAuthentic> {
        Self::new(key, None, false).read(greeting)
    }

    /// The server's whole side: checks a greeting, and returns the answer to send.
    pub fn answer(
        key: &AdminKey,
        ephemeral: Ephemeral,
        greeting: &[u8],
    ) -> Result<(Session, [u8; Self::MESSAGE_LEN]), NotAuthentic> {
        let mut handshake = Self::new(key, Some(ephemeral), false);
        handshake.read(greeting)?;
        let answer = handshake.write()?;
        let (receiving, sending) = handshake.0.get_ciphers();
        Ok((Session { sending, receiving }, answer))
    }

    pub fn finish(mut self, answer: &[u8]) -> Result<Session, NotAuthentic> {
        self.read(answer)?;
        let (sending, receiving) = self.0.get_ciphers();
        Ok(Session { sending, receiving })
    }

    fn read(&mut self, message: &[u8]) -> Result<(), NotAuthentic> {
        if message.len() != Self::MESSAGE_LEN {
            return Err(NotAuthentic);
        }
        self.0.read_message(message, &mut []).map_err(|_| NotAuthentic)
    }

    fn write(&mut self) -> Result<[u8; Self::MESSAGE_LEN], NotAuthentic> {
        let mut message = [0; Self::MESSAGE_LEN];
        self.0.write_message(&[], &mut message).map_err(|_| NotAuthentic)?;
        Ok(message)
    }
}

/// Seals and opens payloads. Each opens only once, and only in the order of sealing.
pub struct Session {
    sending: CipherState<ChaCha20Poly1305>,
    receiving: CipherState<ChaCha20Poly1305>,
}

impl Session {
    pub const TAG_LEN: usize = 16;

    /// Encrypts the first `len` bytes in place and appends the tag, for which there must be room.
    pub fn seal(&mut self, buffer: &mut [u8], len: usize) -> usize {
        self.sending.encrypt_in_place(buffer, len)
    }

    /// Decrypts in place, and returns the length without the tag.
    pub fn open(&mut self, sealed: &mut [u8]) -> Result<usize, NotAuthentic> {
        let len = sealed.len();
        if len < Self::TAG_LEN {
            return Err(NotAuthentic);
        }
        self.receiving.decrypt_in_place(sealed, len).map_err(|()| NotAuthentic)
    }
}

/// `noise-rust-crypto` has this too, but tied to an operating system's random numbers.
enum X25519 {}

impl DH for X25519 {
    /// An [`Ephemeral`]'s two halves.
    type Key = [u8; 64];
    type Pubkey = [u8; 32];
    type Output = [u8; 32];

    fn name() -> &'static str {
        "25519"
    }

    fn genkey() -> Self::Key {
        unreachable!("every handshake is given its ephemeral key")
    }

    fn pubkey(key: &Self::Key) -> Self::Pubkey {
        U8Array::from_slice(&key[32..])
    }

    fn dh(key: &Self::Key, theirs: &Self::Pubkey) -> Result<Self::Output, ()> {
        Ok(x25519(U8Array::from_slice(&key[..32]), *theirs))
    }
}
