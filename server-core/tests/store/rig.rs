//! A world on simulated flash, driven the way a server and its driver would.

use embedded_storage::nor_flash::ReadNorFlash;
use tinore_core::terrain::ChunkChanges;
use tinore_core::world::*;
use tinore_schemas::admin::{BulkKind, Refusal};
use tinore_schemas::*;

use crate::model::{Edit, Model, Slab, slab};
use crate::support::flash::{SECTOR, SimFlash};
use crate::support::memory::Boxed;

pub const OVERWORLD: Dimension = Dimension::Overworld;

pub struct Rig {
    pub world: World<Boxed, SimFlash, Slab>,
    pub flash: SimFlash,
    /// What the latest job reported.
    pub reported: Vec<Edit>,
    pub can_grow: bool,
}

impl Rig {
    pub fn new(profile: Profile) -> Self {
        let mut flash = SimFlash::blank(Sizes::initial(profile).sectors as usize);
        create(&mut flash, &slab(60), profile).unwrap();
        Self::open(flash).unwrap()
    }

    pub fn holding(profile: Profile, model: &Model) -> Self {
        let mut rig = Self::new(profile);
        rig.upload(BulkKind::Restore, model).unwrap();
        rig
    }

    pub fn open(mut flash: SimFlash) -> Result<Self, OpenError> {
        let profile = profile_of(&mut flash)?;
        let mut sizes = Sizes::guess(profile, (flash.capacity() / SECTOR) as u32);
        loop {
            match World::open(flash.clone(), WorldMemory::with_sizes(profile, sizes)) {
                Err(OpenError::TooLarge) if profile == Profile::Desktop => sizes.entries *= 4,
                world => {
                    return Ok(Self { world: world?, flash, reported: Vec::new(), can_grow: true });
                }
            }
        }
    }

    /// Another world, on a copy of what the flash holds now.
    pub fn copy(&self) -> Self {
        Self::open(SimFlash::holding(self.flash.bytes())).unwrap()
    }

    pub fn grow(&mut self) {
        if let Some(sizes) = self.world.wanted_sizes() {
            if self.can_grow {
                self.flash.enlarge(sizes.sectors as usize);
            }
            self.world.grow(sizes);
        }
    }

    pub fn sync(&mut self) {
        if let Some(barrier) = self.world.poll_barrier().filter(|_| self.flash.sync()) {
            self.world.handle_barrier(barrier);
        }
    }

    pub fn save(&mut self) {
        self.world.commit().ok();
        self.sync();
    }

    /// Does all that the store asks for. Returns whether there was anything.
    pub fn tend(&mut self) -> bool {
        for round in 0.. {
            self.grow();
            self.sync();
            if self.world.wants_commit() {
                self.save();
            } else if self.world.needs_maintenance() {
                let before = self.flash.traffic().erases;
                self.world.maintain().ok();
                let is_board = self.world.profile() == Profile::Esp32c3;
                assert!(!is_board || self.flash.traffic().erases <= before + 1);
            } else {
                return round > 0;
            }
        }
        unreachable!()
    }

    pub fn set(&mut self, pos: BlockPos, state: BlockState) -> Result<BlockState, StoreError> {
        self.tend();
        self.world.set_block(OVERWORLD, pos, state, Author::Admin, 0)
    }

    pub fn fill(&mut self, area: BlockBox, state: BlockState) -> Result<u64, Refusal> {
        self.world.begin_fill(OVERWORLD, area, state, 0)?;
        self.finish_job()
    }

    pub fn stage(&mut self, part: &WorldPart) -> Result<(), Refusal> {
        let bytes = postcard::serialized_size(part).unwrap();
        while !self.world.can_stage(bytes) {
            assert!(self.tend() || self.world.can_stage(bytes), "the upload is stuck");
        }
        self.world.stage(part)
    }

    pub fn upload(&mut self, kind: BulkKind, model: &Model) -> Result<u64, Refusal> {
        self.world.begin_upload(kind)?;
        model.parts(kind, |part| self.stage(&part))?;
        self.world.apply_upload(0)?;
        self.finish_job()
    }

    pub fn step(&mut self) -> JobStep {
        let reported = &mut self.reported;
        self.world.step_job(&mut |dimension, pos, state| reported.push((dimension, pos, state)))
    }

    /// Runs the job to its end and saves. Returns how many blocks it changed.
    pub fn finish_job(&mut self) -> Result<u64, Refusal> {
        self.reported.clear();
        loop {
            match self.step() {
                JobStep::Working => {}
                JobStep::Waiting => assert!(self.tend(), "the job is stuck"),
                JobStep::Refused(refusal) => return Err(refusal),
                JobStep::Done(outcome) | JobStep::Restored(outcome) => {
                    self.reported.sort();
                    self.save();
                    return Ok(outcome.changed);
                }
            }
        }
    }

    /// All that the world holds, read as a backup would. Checks the counts on the way.
    pub fn read(&mut self) -> Model {
        let world = &mut self.world;
        let mut model = Model::new(world.spec().clone());
        model.state = world.state().clone();
        let (mut from, mut chunks, mut all) = (ChunkKey::FIRST, 0, Vec::new());
        while let Some(chunk) = world.next_chunk(from) {
            let (_, mut changes) = world.chunk(chunk);
            let sections = changes.sections();
            for section in (0..SECTIONS).filter(|section| sections >> section & 1 == 1) {
                changes.visit(section, &mut |changes| {
                    all.extend(changes.iter().map(|change| ((chunk, change.at()), change.state())));
                });
            }
            from = ChunkKey::new(chunk.dimension, ChunkPos::new(chunk.pos.x, chunk.pos.z + 1));
            chunks += 1;
        }
        assert!(all.is_sorted_by(|a, b| a.0 < b.0));
        model.changes = all.into_iter().collect();
        let last = |model: &Model| model.containers.keys().next_back().copied();
        while let Some(container) = world.next_container(last(&model)).unwrap() {
            assert!(last(&model) < Some((container.dimension, container.pos)));
            model.containers.insert((container.dimension, container.pos), container);
        }
        let mut from = 0;
        while let Some((slot, player)) = world.next_player(from).unwrap() {
            model.players.insert(player.name.clone(), player);
            from = slot + 1;
        }
        let usage = world.usage();
        if usage.damaged == 0 && world.job().is_none() {
            let counted = [usage.used, usage.chunks, usage.containers, usage.players];
            let found = [model.changes.len(), chunks, model.containers.len(), model.players.len()];
            assert_eq!(counted.map(|count| count as usize), found);
        }
        model
    }

    /// Checks the world as it is, and as it opens after a save.
    #[track_caller]
    pub fn assert_holds(&mut self, model: &Model) {
        assert!(self.read() == *model, "the world differs from the model");
        self.save();
        let mut copy = self.copy();
        assert!(copy.read() == *model, "the reopened world differs from the model");
        assert_eq!((self.world.usage().damaged, copy.world.usage().damaged), (0, 0));
    }
}

pub fn between(a: [i32; 3], b: [i32; 3]) -> BlockBox {
    BlockBox::between(BlockPos::new(a[0], a[1], a[2]), BlockPos::new(b[0], b[1], b[2]))
}
