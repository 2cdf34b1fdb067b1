//! Just enough of the game's protocol to be online. The end-to-end tests use a real client.

use std::io::{self, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(60);

// Each one's id from the server, and that of its answer.
const KEEP_ALIVE: [u8; 2] = [0x26, 0x1b];
const TELEPORT: [u8; 2] = [0x41, 0x00];

pub struct Player(pub BufReader<TcpStream>);

impl Player {
    pub fn join(address: &str, name: &str) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).and(stream.set_nodelay(true)).unwrap();
        let mut player = Self(BufReader::new(stream));
        // Handshake: protocol 772, no host, port 0, to log in. Then the name and a UUID.
        player.send(&[0x00, 0x84, 0x06, 0, 0, 0, 2]);
        player.send(&[&[0x00, name.len() as u8], name.as_bytes(), &[0; 16]].concat());
        // From here on a packet starts with a 0 for "not compressed". Each answer waits for its
        // question: login success, known packs, and the end of configuration.
        for (question, answer) in
            [(0x02, &[0, 0x03][..]), (0x0e, &[0, 0x07, 0]), (0x03, &[0, 0x03])]
        {
            while !player.receive().unwrap().starts_with(&[0, question]) {}
            player.send(answer);
        }
        player
    }

    /// The last packet, if any, before the server closes the connection.
    pub fn last_words(mut self) -> String {
        let packets = std::iter::from_fn(|| self.receive().ok());
        String::from_utf8_lossy(&packets.last().unwrap_or_default()).into()
    }

    /// Only chunks are compressed.
    pub fn await_chunks(&mut self, count: usize) {
        for _ in 0..count {
            while self.receive().unwrap().starts_with(&[0]) {}
        }
    }

    /// For under 128 bytes. A failure shows at the next read, after the server's last words.
    pub fn send(&mut self, packet: &[u8]) {
        self.0.get_mut().write_all(&[&[packet.len() as u8], packet].concat()).ok();
    }

    /// Answers a keep-alive, and the first 127 teleports, by itself.
    pub fn receive(&mut self) -> io::Result<Vec<u8>> {
        let (mut len, mut byte) = (0, [0]);
        for shift in [0, 7, 14] {
            self.0.read_exact(&mut byte)?;
            len |= usize::from(byte[0] & 0x7f) << shift;
            if byte[0] < 0x80 {
                break;
            }
        }
        let mut packet = vec![0; len];
        self.0.read_exact(&mut packet)?;
        if let Some(id) = packet.strip_prefix(&[0, KEEP_ALIVE[0]]) {
            self.send(&[&[0, KEEP_ALIVE[1]], id].concat());
        } else if let Some(&[id, ..]) = packet.strip_prefix(&[0, TELEPORT[0]]) {
            self.send(&[0, TELEPORT[1], id]);
        }
        Ok(packet)
    }
}
