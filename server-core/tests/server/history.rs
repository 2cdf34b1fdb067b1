//! What an admin reads of the history and of containers, and what an open upload keeps still.

use std::time::Duration;

use tinore_core::data::{blocks, items};
use tinore_schemas::admin::*;
use tinore_schemas::*;

use crate::sim::*;
use crate::yard::*;

fn read(sim: &mut Sim, stream: Stream, from: u64) -> Vec<HistoryEntry> {
    let entries = |reply: Reply<'_>| {
        let Reply::History(HistoryPage { entries: mut rest, .. }) = reply else { panic!() };
        let next = || postcard::take_from_bytes(rest).map(|(it, after)| (it, rest = after).0).ok();
        std::iter::from_fn(next).collect()
    };
    sim.ask(Request::History { stream, from }, entries).unwrap()
}

#[test]
fn history_comes_in_pages_with_no_entry_lost_or_repeated() {
    let mut sim = Sim::new();
    (0..300).for_each(|x| sim.put(YARD.offset(x, 0, 0), blocks::DIRT));
    let mut all = read(&mut sim, Stream::Admins, 0);
    assert!((1..300).contains(&all.len()));
    while let page = read(&mut sim, Stream::Admins, all.len() as u64)
        && !page.is_empty()
    {
        all.extend(page);
    }
    assert!(all.iter().map(|entry| entry.number).eq(0..300));
    assert_eq!(read(&mut sim, Stream::Admins, u64::MAX), []);
}

#[test]
fn nobody_builds_in_a_staged_chunk_while_the_admin_looks_at_the_history() {
    let mut sim = Sim::with_yard();
    let (alex, pos) = (sim.enter_yard("Alex", 0), YARD.offset(2, 0, 0));
    sim.hand("Alex", items::DIRT, 2);
    sim.ask(Request::Begin(BulkKind::Load), |_| ()).unwrap();
    sim.stage(&WorldPart::Edit { dimension: Dimension::Overworld, pos, change: None });
    for (request, edits) in [(Request::Anchors, 0), (Request::Apply, 1)] {
        sim.ask(request, |_| ()).unwrap();
        sim[alex].place_on(pos.offset(0, -1, 0));
        sim.run(Duration::from_secs(1));
        assert_eq!(read(&mut sim, Stream::Players, 0).len(), edits);
    }
}

#[test]
fn containers_are_read_by_their_x_and_a_load_of_them_alone_is_in_the_history() {
    let mut sim = Sim::new();
    sim.ask(Request::Begin(BulkKind::Load), |_| ()).unwrap();
    for (dimension, x) in Dimension::ALL.into_iter().flat_map(|of| (-2..3).map(move |x| (of, x))) {
        let mut chest = ContainerRecord::empty(dimension, BlockPos::new(x, MIN_Y, -WORLD_BORDER));
        chest.slots[0] = ItemStack::new(items::DIRT, 1);
        sim.stage(&WorldPart::Container(chest));
    }
    sim.ask(Request::Apply, |_| ()).unwrap();
    assert_eq!(read(&mut sim, Stream::Admins, 0)[0].deed, Deed::Load { changed: 0 });

    let scope = ReadScope::Containers { dimension: Dimension::TheNether, min_x: -1, max_x: 0 };
    let places = sim.ask(Request::Read { scope, cursor: None }, |reply| {
        let Reply::Page(Page { parts, next: None }) = reply else { panic!() };
        let place = |part| match part {
            Ok(WorldPart::Container(chest)) => (chest.dimension, chest.pos.x),
            other => panic!("{other:?}"),
        };
        parts.iter().map(place).collect::<Vec<_>>()
    });
    assert_eq!(places.unwrap(), [(Dimension::TheNether, -1), (Dimension::TheNether, 0)]);
}
