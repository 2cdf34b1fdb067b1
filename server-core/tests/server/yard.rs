//! A flat stone yard in the sky, far from any animal, and the owner's commands for setting a scene.

use tinore_core::data::blocks;
use tinore_schemas::admin::{Command, MobInfo, MobKind, Reply, Request};
use tinore_schemas::*;

use crate::sim::*;

/// Where feet go.
pub const YARD: BlockPos = BlockPos::new(8, 200, 8);
/// Within reach from there.
pub const BESIDE: BlockPos = YARD.offset(0, 0, -2);

pub fn name(text: &str) -> PlayerName {
    PlayerName::new(text).unwrap()
}

impl Sim {
    pub fn with_yard() -> Self {
        let mut sim = Self::new();
        sim.fill(YARD.offset(-12, -1, -12), YARD.offset(12, -1, 12), blocks::STONE);
        sim
    }

    pub fn order(&mut self, command: Command<'_>) {
        self.ask(Request::Command(command), |_| ()).unwrap();
        self.run(TICK);
    }

    pub fn enter_yard(&mut self, player: &str, dx: i32) -> BotId {
        let bot = self.join(player);
        let pos = EntityPos::standing_in(YARD.offset(dx, 0, 0));
        self.order(Command::Teleport {
            name: name(player),
            dimension: Dimension::Overworld,
            pos,
            rotation: None,
        });
        self.order(Command::RemoveMobs(None));
        bot
    }

    pub fn hand(&mut self, player: &str, item: Item, count: u16) {
        self.order(Command::Give { name: name(player), item, count });
    }

    pub fn put(&mut self, pos: BlockPos, state: BlockState) {
        self.fill(pos, pos, state);
    }

    pub fn clicks(&mut self, bot: BotId, clicks: &[(i16, u8, u8)]) {
        for &(slot, button, mode) in clicks {
            self[bot].click(slot, button, mode);
            self.run(Default::default());
        }
    }

    pub fn open(&mut self, bot: BotId, pos: BlockPos) {
        self[bot].place_on(pos);
        self.run(Default::default());
        assert!(self[bot].window.is_some());
    }

    pub fn summon(&mut self, kind: MobKind, feet: BlockPos) {
        self.order(Command::Summon {
            kind,
            dimension: Dimension::Overworld,
            pos: EntityPos::standing_in(feet),
        });
    }

    pub fn mobs(&mut self) -> Vec<MobInfo> {
        let (mut mobs, mut next) = (Vec::new(), Some(0));
        while let Some(from) = next {
            let page = ask!(self, Request::Mobs { from }, Reply::Mobs).unwrap();
            mobs.extend(page.mobs);
            next = page.next;
        }
        mobs
    }

    /// The id of the entity that a bot sees nearest to a place.
    pub fn entity_at(&self, bot: BotId, at: [f64; 3]) -> i32 {
        let distance =
            |pos: &[f64; 3]| (0..3).map(|axis| (pos[axis] - at[axis]).abs()).sum::<f64>();
        *self[bot].entities.iter().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))).unwrap().0
    }

    pub fn attack(&mut self, bot: BotId, entity: i32) {
        self[bot].attack(entity);
        self.run(TICK);
    }

    /// What is saved as lying on the ground.
    pub fn on_ground(&mut self) -> Vec<ItemStack> {
        self.order(Command::Save);
        let pages =
            (0..GroundPage::COUNT).map(|page| self.server.world_mut().ground_page(page).unwrap());
        pages.flat_map(|page| page.items).flatten().map(|item| item.stack).collect()
    }
}
