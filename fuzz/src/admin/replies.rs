//! Admin frames into the toolkit: replies, pages, events and view frames from a server gone wrong.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use tinore_link::console::Order;
use tinore_link::history::{self, Filter};
use tinore_link::{Client, Event, Mirror, Mode, Transport, dump};
use tinore_schemas::admin::{
    FrameDecoder, Refusal, ToServer, ToToolkit, Topics, ViewMode, ViewRequest,
};

use crate::assert_printable;
use crate::input::{choices, compose, pick, steps};
use crate::rig::yard::{self, SURVIVOR};
use crate::rig::{Cable, Guests, Shared, assert_fits_a_backup, frame};

// A step is a reply to the last request, which is numbered and framed, unless it says otherwise.
const WHOLE_MESSAGE: u8 = 1;
const UNFRAMED: u8 = 2;

type Outcome = Result<(), Box<dyn std::error::Error>>;

const CALLS: [fn(&mut Client) -> Outcome; 8] =
    [readings, snapshot, listing, search, mirror, watch, console, restore];

/// A server that says what the input tells it to, and then hangs up.
struct Script {
    steps: VecDeque<(u8, Vec<u8>)>,
    last_id: u32,
    is_lossy: bool,
}

fn payloads(mut frames: &[u8]) -> Vec<Vec<u8>> {
    let (mut decoder, mut buffer) = (FrameDecoder::new(), vec![0; frames.len()]);
    let next = || decoder.decode(&mut frames, &mut buffer).map(|len| buffer[..len.unwrap()].into());
    std::iter::from_fn(next).collect()
}

impl Transport for Script {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        if let ToServer::Request { id, .. } = postcard::from_bytes(&payloads(bytes)[0]).unwrap() {
            self.last_id = id;
        }
        Ok(())
    }

    fn receive(&mut self, buffer: &mut [u8], _: Duration) -> io::Result<usize> {
        let (how, mut bytes) = self.steps.pop_front().ok_or(io::ErrorKind::UnexpectedEof)?;
        if how & (WHOLE_MESSAGE | UNFRAMED) == 0 {
            bytes = [postcard::to_vec(&(1u8, self.last_id)).unwrap(), bytes].concat();
        }
        // The toolkit would sleep before it asks again.
        if let Ok(ToToolkit::Reply { reply: Err(Refusal::Busy), .. }) = postcard::from_bytes(&bytes)
        {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let bytes = if how & UNFRAMED == 0 { frame(&bytes) } else { bytes };
        io::Read::read(&mut &bytes[..], buffer)
    }

    fn is_lossy(&self) -> bool {
        self.is_lossy
    }
}

pub fn run(input: &[u8]) -> bool {
    let ([call, link], rest) = choices(input);
    let steps = steps(rest).map(|(how, bytes)| (how, bytes.to_vec())).collect();
    let client = Client::new(Script { steps, last_id: 0, is_lossy: link & 1 != 0 }, Mode::Live);
    let outcome = client.map_err(Into::into).and_then(|mut client| pick(&CALLS, call)(&mut client));
    outcome.map_err(assert_printable).is_ok()
}

fn readings(client: &mut Client) -> Outcome {
    client.info()?;
    client.status()?;
    client.players()?;
    client.mobs()?;
    client.timing()?;
    client.disconnects()?;
    client.player(&yard::name(SURVIVOR))?;
    client.board_if_any()?;
    Ok(())
}

/// A backup that is written must be one that can be read.
fn snapshot(client: &mut Client) -> Outcome {
    assert_fits_a_backup(&client.snapshot()?);
    Ok(())
}

fn listing(client: &mut Client) -> Outcome {
    let mut list = dump::Writer::new(io::sink(), dump::Format::Csv)?;
    client.visit_changes(None, None, |of, pos, state| -> Outcome {
        Ok(list.push(of, pos, state)?)
    })?;
    client.containers(Some(yard::OVERWORLD), None)?;
    client.all_players()?;
    client.access_list()?;
    Ok(())
}

fn search(client: &mut Client) -> Outcome {
    let found = client.search_history(&Filter::default(), true)?;
    for (date, stream, deed) in found.rows {
        let (who, what) = (history::who(stream, &deed), history::describe(&deed));
        assert_printable(format_args!("{date} {who} {what}"));
    }
    found.shortfalls.into_iter().for_each(assert_printable);
    Ok(())
}

fn mirror(client: &mut Client) -> Outcome {
    let mut mirror = Mirror::default();
    while mirror.is_behind() {
        mirror.step(client, &mut Vec::new())?;
    }
    Ok(mirror.step(client, &mut Vec::new())?)
}

fn watch(client: &mut Client) -> Outcome {
    let (name, mode) = (yard::name(SURVIVOR), ViewMode::Above);
    client.follow(Some(ViewRequest { name, mode, width: 9, height: 7 }))?;
    client.subscribe(Topics { status_ms: 100, mobs: true, logs: true })?;
    client.execute(&"execute at Steve run tp Steve ~1 ~ ~".parse()?)?;
    for _ in 0..12 {
        match client.next_event(Duration::from_secs(1))? {
            Some(Event::Log(line)) => assert_printable(line.text),
            Some(Event::View(Ok(view))) => {
                assert_eq!(view.cells.len(), view.window.cell_count());
                for index in [0, view.cells.len() / 2].into_iter().take(view.cells.len()) {
                    let place = view.window.place_of(index);
                    assert_eq!(view.window.index_of(place.x, place.z), Some(index));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn console(client: &mut Client) -> Outcome {
    for line in ["list", "banlist", "time query day", "execute at Steve run summon pig ~ ~1 ~"] {
        assert_printable(client.execute(&line.parse::<Order>()?)?.text);
    }
    Ok(())
}

fn restore(client: &mut Client) -> Outcome {
    client.restore(&yard::WORLD)?;
    Ok(())
}

/// Passes on a copy of all that a real server says.
struct Tap(Cable, Sender<Vec<u8>>);

impl Transport for Tap {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.send(bytes)
    }

    fn receive(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        let len = self.0.receive(buffer, timeout)?;
        self.1.send(buffer[..len].to_vec()).map_err(io::Error::other)?;
        Ok(len)
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let step = |message: Vec<u8>| match postcard::from_bytes(&message).unwrap() {
        ToToolkit::Reply { reply, .. } => postcard::to_vec(&(0u8, reply)).unwrap(),
        _ => [&[WHOLE_MESSAGE], &message[..]].concat(),
    };
    let seed = |(number, call): (u8, fn(&mut Client) -> Outcome)| {
        let (rig, (tap, said)) = (Shared::new(yard::open(Guests::Players)), mpsc::channel());
        rig.lock().join(SURVIVOR);
        call(&mut Client::new(Tap(rig.cable(), tap), Mode::Live).unwrap()).unwrap();
        let messages = payloads(&said.try_iter().flatten().collect::<Vec<_>>());
        compose(&[number, 0], &messages.into_iter().map(step).collect::<Vec<_>>())
    };
    (0..).zip(CALLS).map(seed).collect()
}
