//! The client against a scripted server, for what a real one does only by chance.

use std::assert_matches;
use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use tinore_link::{Client, Event, LinkError, Mode, Transport};
use tinore_schemas::admin::{
    self, Hello, LogEntry, LogEvent, Page, ReadCursor, ReadStage, Refusal, Reply, Status,
    ToToolkit, WorldInfo, encode_frame,
};
use tinore_schemas::{
    BlockPos, BlockState, ContainerRecord, Dimension, GroundPage, WorldPart, WorldParts, WorldSpec,
};

/// Says its lines a byte at a time, with a board's boot noise between them, and then hangs up.
struct Script(VecDeque<u8>);

impl Script {
    fn new(messages: impl IntoIterator<Item = ToToolkit<'static>>) -> Self {
        let frames = messages.into_iter().flat_map(|message| {
            let mut frame = [0; 512];
            let len = encode_frame(&postcard::to_vec(&message).unwrap(), &mut frame).unwrap();
            [b"rst:0x1 (POWERON)\r\n", &frame[..len]].concat()
        });
        Self(frames.collect())
    }
}

impl Transport for Script {
    fn send(&mut self, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn receive(&mut self, buffer: &mut [u8], _: Duration) -> io::Result<usize> {
        buffer[0] = self.0.pop_front().ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(1)
    }
}

fn client(messages: impl IntoIterator<Item = ToToolkit<'static>>) -> Client {
    let hello = ToToolkit::Hello(Hello::new(512, 0));
    Client::new(Script::new([hello].into_iter().chain(messages)), Mode::Live).unwrap()
}

fn replies(replies: Vec<Result<Reply<'static>, Refusal>>) -> Client {
    client((1..).zip(replies).map(|(id, reply)| ToToolkit::Reply { id, reply }))
}

fn info() -> Result<Reply<'static>, Refusal> {
    let spec = WorldSpec { seed: 1, generator: Default::default(), options: Default::default() };
    let (profile, settings, spawn) = Default::default();
    Ok(Reply::Info(WorldInfo { spec, profile, settings, spawn }))
}

#[test]
fn a_server_of_another_age_is_met_with_which_end_to_update() {
    let ours = Hello::new(512, 0);
    let advice = [
        ([0, 0, 0], "update the server"),
        ([999, 0, 0], "update this toolkit"),
        (ours.version, "same source"),
    ];
    for (version, advice) in advice {
        let hello = ToToolkit::Hello(Hello { fingerprint: [1; 8], version, ..ours });
        let error = Client::new(Script::new([hello]), Mode::Live).err().unwrap().to_string();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn a_busy_server_is_asked_again() {
    let status = Status { uptime_ms: 5, ..Status::default() };
    let mut client = replies(vec![Err(Refusal::Busy), Ok(Reply::Status(status.clone()))]);
    assert_eq!(client.status().unwrap(), status);
    assert_matches!(client.status(), Err(LinkError::Closed));
}

#[test]
fn an_event_that_comes_before_a_reply_is_kept() {
    let entry = LogEntry { uptime_ms: 9, event: LogEvent::Edited { blocks: 2 } };
    let mut client = client([
        ToToolkit::Event(admin::Event::Log(entry.clone())),
        ToToolkit::Reply { id: 1, reply: Ok(Reply::Status(Status::default())) },
    ]);
    client.status().unwrap();
    assert_eq!(client.next_event(Duration::ZERO).unwrap(), Some(Event::Log(entry.into())));
}

#[test]
fn a_snapshot_that_is_outpaced_starts_over_with_nothing() {
    let status = Ok(Reply::Status(Status::default()));
    let (dimension, change) = (Dimension::Overworld, Some(BlockState(1)));
    let page = |x, next| {
        let edit = WorldPart::Edit { dimension, pos: BlockPos::new(x, 0, 0), change };
        let parts = WorldParts(postcard::to_vec(&edit).unwrap().leak());
        Ok(Reply::Page(Page { parts, next }))
    };
    let more = Some(ReadCursor { stage: ReadStage::Finishing, edits: 0, era: 0 });
    let first = [info(), status.clone(), page(1, more), Err(Refusal::Outpaced)];
    let mut client = replies([&first[..], &[info(), status, page(2, None)]].concat());
    let found: Vec<_> =
        client.snapshot().unwrap().changes.iter().map(|(_, pos, _)| pos.x).collect();
    assert_eq!(found, [2]);
}

#[test]
fn a_snapshot_takes_no_part_that_would_make_its_backup_unreadable() {
    let (dimension, pos) = (Dimension::Overworld, BlockPos::new(0, 0, 0));
    let parts = [
        WorldPart::Container(ContainerRecord::empty(dimension, pos.offset(0, 999, 0))),
        WorldPart::Ground(GroundPage { number: GroundPage::COUNT, ..GroundPage::default() }),
        WorldPart::Edit { dimension, pos, change: Some(BlockState(BlockState::COUNT)) },
    ];
    for part in parts {
        let parts = WorldParts(postcard::to_vec(&part).unwrap().leak());
        let page = Ok(Reply::Page(Page { parts, next: None }));
        let mut client = replies(vec![info(), Ok(Reply::Status(Status::default())), page]);
        assert!(matches!(client.snapshot(), Err(LinkError::Garbled)), "{part:?}");
    }
}

#[test]
fn stacks_on_pages_that_a_board_lacks_move_to_the_front_of_a_snapshot() {
    let (dimension, pos) = (Dimension::Overworld, BlockPos::new(0, 0, 0));
    let stack = tinore_schemas::ItemStack::new(tinore_schemas::Item(1), 3);
    let item = tinore_schemas::GroundItem { dimension, pos, stack, dropped: 7 };
    let mut page = GroundPage { number: GroundPage::COUNT - 1, ..GroundPage::default() };
    page.items[9] = Some(item);
    let parts = WorldParts(postcard::to_vec(&WorldPart::Ground(page)).unwrap().leak());
    let page = Ok(Reply::Page(Page { parts, next: None }));
    let mut client = replies(vec![info(), Ok(Reply::Status(Status::default())), page]);
    let world = client.snapshot().unwrap();
    assert_eq!(Vec::from_iter(world.on_ground()), [&item]);
    assert_eq!(Vec::from_iter(world.ground.into_keys()), [0]);
}
