//! The kinds of event that a run must contain. Each is counted when its effect is seen, not when
//! it is tried.

use std::collections::BTreeMap;
use std::fmt;

macro_rules! events {
    ($($name:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Event { $($name),* }

        const ALL: &[Event] = &[$(Event::$name),*];
    };
}

events! {
    Joined Quit TimedOut Replaced Kicked TurnedAway Stalled
    Walked WalkedFar ChangedDimension Chatted Whispered
    Dug Placed Threw PickedUp Poured WaterFlowed LavaFlowed Burnt Expired
    Click ShiftClick KeyClick DropClick OutsideClick Drag DoubleClick SharedChest Crafted Smelted
    HitMob HitPlayer MobsSeen Died Fell
    Set Filled Loaded Gave Teleported BackedUp Restored StoreFilled Followed AdminVanished
    SlowSync CutBetweenCalls CutInWrite CutInRequest Stopped ClockWrapped
    Audited ExactlyAudited ChunkCompared PlacesRetaken
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Events(BTreeMap<Event, u64>);

impl Events {
    pub fn note(&mut self, event: Event) {
        self.note_if(true, event);
    }

    pub fn note_if(&mut self, has_happened: bool, event: Event) {
        if has_happened {
            *self.0.entry(event).or_default() += 1;
        }
    }

    pub fn lacks(&self, event: Event) -> bool {
        !self.0.contains_key(&event)
    }

    pub fn missing(&self) -> Vec<Event> {
        ALL.iter().copied().filter(|&event| self.lacks(event)).collect()
    }
}

impl fmt::Display for Events {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(event, count)| writeln!(f, "{count:>10} {event:?}"))
    }
}
