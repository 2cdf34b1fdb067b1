//! The layers under a client: bytes, then messages, then the turns of the admin protocol.

mod channel;
mod conversation;
mod transport;

pub(crate) use self::channel::Channel;
pub(crate) use self::conversation::Conversation;
pub use self::transport::Transport;
pub(crate) use self::transport::connect_tcp;
