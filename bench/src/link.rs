//! Times a player of the release `tinore` over real sockets: beside a player who stalls or
//! floods, and with seven others behind a slow link.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use xtask::figures::Figure;

use crate::harness::Bench;
use crate::player::Player;
use crate::throttle::Throttle;

/// At the default view distance of 10.
const VIEW: usize = 21 * 21;
const PROBE_FOR: Duration = Duration::from_secs(3);
const PROBE_EVERY: Duration = Duration::from_millis(5);

// Ids of protocol 772.
const CHAT: u8 = 0x08;
const TICK_END: u8 = 0x0c;
const COMPLETE: u8 = 0x0e;
pub const POSITION: u8 = 0x1d;
pub const DIG: u8 = 0x28;
pub const ACKNOWLEDGE: u8 = 0x04;
const STOP_DIGGING: u8 = 1;

/// What a neighbour sends over and over, whether they read, and the pause between two packets.
/// With no pause they pass a limit, are dropped, and come back.
type Neighbour = (&'static str, fn(u32) -> Vec<u8>, bool, Duration);
const WITHIN_LIMITS: Duration = Duration::from_millis(5);
const NEIGHBOURS: [Neighbour; 7] = [
    ("idle", |_| vec![0, TICK_END], true, Duration::from_millis(50)),
    ("stalled", leap, false, WITHIN_LIMITS),
    // The costliest packet: each asks for a whole new view.
    ("leaping", leap, true, WITHIN_LIMITS),
    ("leap_flood", leap, true, Duration::ZERO),
    ("packet_flood", |_| vec![0, TICK_END], true, Duration::ZERO),
    (
        "chat_flood",
        |_| [&[0, CHAT, 100], &[b'a'; 100][..], &[0; 22]].concat(),
        true,
        Duration::ZERO,
    ),
    ("completion_flood", |_| vec![0, COMPLETE, 1, 1, b'/'], false, Duration::ZERO),
];

const SLOW_JOIN: &str = "link.slow.worst_ground_us";

pub fn measure(tinore: &Path) -> Result<Vec<Figure>> {
    let bench = Bench::new(tinore)?;
    let (_server, address) = bench.serve()?;
    let mut times = Vec::new();
    for neighbour in NEIGHBOURS {
        times.push((beside(neighbour.0), worst_beside(&address, neighbour)?));
    }
    let link = Throttle::start(&address)?;
    let [ground, round_trip] = worst_of_eight(&link.address)?;
    times
        .extend([(SLOW_JOIN.into(), ground), ("link.slow.worst_round_trip_us".into(), round_trip)]);
    let times = times.into_iter().map(|(name, time)| (name, time.as_micros() as u64));
    Ok(times.chain([("link.slow.longest_queue_bytes".into(), link.longest_queue())]).collect())
}

pub fn targets() -> impl Iterator<Item = Figure> {
    let join = [(SLOW_JOIN.into(), 2_000_000)];
    NEIGHBOURS.into_iter().map(|(name, ..)| (beside(name), 50_000)).chain(join)
}

fn beside(neighbour: &str) -> String {
    format!("link.worst_round_trip_us.{neighbour}")
}

fn leap(count: u32) -> Vec<u8> {
    let to = [f64::from(count % 10_000) * 400.0, 200.0, 0.0].map(f64::to_be_bytes);
    [&[0, POSITION], to.as_flattened(), &[1]].concat()
}

/// The longest wait for the answer to a block action that changes nothing.
fn worst_round_trip(player: &mut Player) -> io::Result<Duration> {
    let (end, mut worst) = (Instant::now() + PROBE_FOR, Duration::ZERO);
    while Instant::now() < end {
        let start = Instant::now();
        player.send(&[&[0, DIG, STOP_DIGGING], &[0; 8][..], &[0, 1]].concat());
        while !player.receive()?.starts_with(&[0, ACKNOWLEDGE]) {}
        worst = worst.max(start.elapsed());
        thread::sleep(PROBE_EVERY);
    }
    Ok(worst)
}

fn worst_beside(address: &str, neighbour: Neighbour) -> Result<Duration> {
    let mut player = Player::join(address, "Prober");
    player.await_chunks(VIEW);
    let is_over = AtomicBool::new(false);
    thread::scope(|scope| {
        let pest = scope.spawn(|| {
            while !is_over.load(Ordering::Relaxed) {
                pester(address, neighbour, &is_over)?;
            }
            io::Result::Ok(())
        });
        let worst = worst_round_trip(&mut player);
        is_over.store(true, Ordering::Relaxed);
        pest.join().map_err(|_| anyhow!("the {} neighbour could not join", neighbour.0))??;
        Ok(worst?)
    })
}

/// Returns when the neighbour has been dropped, or the measuring is over.
fn pester(
    address: &str,
    (_, packet, reads, pause): Neighbour,
    is_over: &AtomicBool,
) -> io::Result<()> {
    static VISITS: AtomicU32 = AtomicU32::new(0);
    let name = format!("Neighbour{}", VISITS.fetch_add(1, Ordering::Relaxed));
    let mut player = Player::join(address, &name);
    // A new name starts at the spawn point, so a second view shows that their leaps are heeded.
    player.await_chunks(VIEW);
    player.send(&leap(1));
    player.await_chunks(VIEW);
    let mut stream = player.0.get_ref().try_clone()?;
    stream.set_write_timeout(Some(PROBE_FOR))?;
    if reads {
        thread::spawn(move || player.last_words());
    }
    for packet in (0..).map(packet).take_while(|_| !is_over.load(Ordering::Relaxed)) {
        if stream.write_all(&[&[packet.len() as u8], &packet[..]].concat()).is_err() {
            break;
        }
        thread::sleep(pause);
    }
    stream.shutdown(std::net::Shutdown::Both).ok();
    Ok(())
}

/// All join at once: the longest wait for the first chunk, and for an answer while the rest come.
fn worst_of_eight(address: &str) -> Result<[Duration; 2]> {
    let play = |number| {
        let start = Instant::now();
        let mut player = Player::join(address, &format!("Player{number}"));
        player.await_chunks(1);
        io::Result::Ok([start.elapsed(), worst_round_trip(&mut player)?])
    };
    thread::scope(|scope| {
        let players: Vec<_> = (0..8).map(|number| scope.spawn(move || play(number))).collect();
        players.into_iter().try_fold([Duration::ZERO; 2], |worst, player| {
            let times = player.join().map_err(|_| anyhow!("a player could not join"))??;
            Ok([0, 1].map(|place| worst[place].max(times[place])))
        })
    })
}
