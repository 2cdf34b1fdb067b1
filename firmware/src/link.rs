//! Moves one connection's bytes between the core and a socket or a serial port.
//!
//! The core reads from and writes into the stream's own buffers. A stream that is full holds up
//! its own task and nothing else.

use embassy_futures::select::{Either3, select3};
use embassy_futures::yield_now;
use tinore_core::Transmit;

use crate::hub::Connection;

/// Both give `None` once the stream has ended.
pub trait Source {
    /// Waits for bytes, and drops as many as `take` returns.
    async fn offer(&mut self, take: impl FnOnce(&[u8]) -> usize) -> Option<usize>;
}

pub trait Sink {
    /// Waits for room, and sends what `fill` puts in it.
    async fn fill(&mut self, fill: impl FnOnce(&mut [u8]) -> Transmit) -> Option<Transmit>;
}

#[derive(PartialEq, Eq)]
pub enum Ending {
    Closed,
    /// The core has given the connection's place to another.
    Evicted,
}

pub async fn exchange(
    connection: Connection<'_>,
    mut source: impl Source,
    mut sink: impl Sink,
) -> Ending {
    let seat = connection.seat;
    let receiving = async {
        while let Some(taken) = source.offer(|bytes| connection.offer(bytes)).await {
            if taken == 0 {
                seat.has_room.reset();
                seat.has_room.wait().await;
            } else {
                // The core takes a few packets a call, so that a flood keeps nobody else waiting.
                yield_now().await;
            }
        }
    };
    let sending = async {
        while let Some(transmit) = sink.fill(|room| connection.transmit(room)).await {
            seat.has_room.signal(());
            match transmit {
                // Filling a socket can take a few chunks' time, so the others get a turn.
                Transmit::Bytes(_) => yield_now().await,
                Transmit::Idle => seat.has_output.wait().await,
                Transmit::Close => break,
            }
        }
    };
    match select3(seat.is_evicted.wait(), receiving, sending).await {
        Either3::First(()) => Ending::Evicted,
        _ => Ending::Closed,
    }
}

pub fn len(transmit: Transmit) -> usize {
    match transmit {
        Transmit::Bytes(len) => len,
        Transmit::Idle | Transmit::Close => 0,
    }
}
