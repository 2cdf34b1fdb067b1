//! A loopback proxy that is a shared link of 1 Mbit/s from the server, with 100 ms of delay each
//! way. Like a router with a deep buffer, it takes all that the server writes.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

const BYTE_TIME: Duration = Duration::from_micros(8);
const DELAY: Duration = Duration::from_millis(100);
const SEGMENT: usize = 1460;

struct Queue {
    empty_at: Instant,
    longest: Duration,
}

pub struct Throttle {
    pub address: String,
    queue: Arc<Mutex<Queue>>,
}

impl Throttle {
    pub fn start(server: &str) -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let queue =
            Arc::new(Mutex::new(Queue { empty_at: Instant::now(), longest: Duration::ZERO }));
        let throttle = Self { address: listener.local_addr()?.to_string(), queue: queue.clone() };
        let server = server.to_owned();
        thread::spawn(move || {
            listener.incoming().try_for_each(|client| {
                let (client, server) = (client?, TcpStream::connect(&server)?);
                relay(client.try_clone()?, server.try_clone()?, |_| Instant::now())?;
                let queue = queue.clone();
                relay(server, client, move |len| queue.lock().unwrap().push(len))
            })
        });
        Ok(throttle)
    }

    /// The most bytes that have waited at once.
    pub fn longest_queue(&self) -> u64 {
        (self.queue.lock().unwrap().longest.as_micros() / BYTE_TIME.as_micros()) as u64
    }
}

impl Queue {
    /// Returns when the bytes will have left.
    fn push(&mut self, len: usize) -> Instant {
        let now = Instant::now();
        self.empty_at = self.empty_at.max(now) + BYTE_TIME * len as u32;
        self.longest = self.longest.max(self.empty_at - now);
        self.empty_at
    }
}

fn relay(
    mut from: TcpStream,
    mut to: TcpStream,
    leaves_at: impl Fn(usize) -> Instant + Send + 'static,
) -> io::Result<()> {
    to.set_nodelay(true)?;
    let (depart, travelling) = mpsc::channel();
    thread::spawn(move || {
        let mut segment = [0; SEGMENT];
        while let Ok(len @ 1..) = from.read(&mut segment)
            && depart.send((leaves_at(len) + DELAY, segment[..len].to_vec())).is_ok()
        {}
    });
    thread::spawn(move || {
        for (due, bytes) in travelling {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            to.write_all(&bytes)?;
        }
        to.shutdown(Shutdown::Write)
    });
    Ok(())
}
