//! The cost of a world with changes: chunk packets, lookups, edits and mounting.

use core::cell::RefCell;

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use tinore_core::Borrowed;
use tinore_core::data::{blocks, items};
use tinore_core::terrain::Builtin;
use tinore_core::wire::VERSIONS;
use tinore_core::wire::chunk::{ChunkScratch, MIN_PACKET_ROOM, write_chunk, write_remainder};
use tinore_core::world::{self, Author, BoardWorldMemory, JobStep, Limits, SECTOR_BYTES};
use tinore_schemas::admin::BulkKind;
use tinore_schemas::*;

use crate::chunks::{SEED, spawn_chunks, spec};
use crate::{Tally, machine, report};

const FLASH_BYTES: usize = 640 * SECTOR_BYTES;
const OVERWORLD: Dimension = Dimension::Overworld;
const LIMITS: &Limits = Limits::of(Profile::Esp32c3);
const PLANKS: i32 = 20_000;
const FAR_CHUNKS: u32 = 2_400;

type World<'a> = world::World<Borrowed, Flash<'a>, Builtin>;

/// Flash that costs a copy to read or write.
#[derive(Clone, Copy)]
struct Flash<'a>(&'a RefCell<[u8; FLASH_BYTES]>);

impl ErrorType for Flash<'_> {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash<'_> {
    const READ_SIZE: usize = 4;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        bytes.copy_from_slice(&self.0.borrow()[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        FLASH_BYTES
    }
}

impl NorFlash for Flash<'_> {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = SECTOR_BYTES;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        self.0.borrow_mut()[from as usize..to as usize].fill(0xFF);
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        self.0.borrow_mut()[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }
}

pub fn measure() {
    let bytes = RefCell::new([0xFF; FLASH_BYTES]);
    let mut flash = Flash(&bytes);
    world::create(&mut flash, &spec(SEED), Profile::Esp32c3).unwrap();
    let mut player = Builder { world: open(flash), edits: 0, cost: Tally::default() };
    // Bareiron's figures are for these: planks in layers from y = 90 over the spawn chunks.
    for n in 0..PLANKS {
        player.set(BlockPos::new(n % 80 - 32, 90 + n / 6400, n / 80 % 80 - 32), blocks::OAK_PLANKS);
    }
    player.save();
    spawn_area("", flash);

    player.fill_the_rest();
    spawn_area("_full_store", flash);
    mount("mount_full_store", flash);

    player.cost = Tally::default();
    player.edit_slowly(15_000);
    report("rv32_instructions.set_block_full_store", player.cost.mean());
    mount("mount_full_store_small_records", flash);

    player.load_over_every_chunk();
    player.edit_slowly(4_500);
    mount("mount_full_store_after_load", flash);
}

fn open(flash: Flash) -> World {
    World::open(flash, machine::leak(BoardWorldMemory::new()).lend()).unwrap()
}

fn mount(name: &str, flash: Flash) {
    let mut instructions = Tally::default();
    let mut memory = Some(machine::leak(BoardWorldMemory::new()).lend());
    let world = instructions.count(|| World::open(flash, memory.take().unwrap())).unwrap();
    assert_eq!(world.usage().used, LIMITS.changes);
    report(format_args!("rv32_instructions.{name}"), instructions.mean());
}

/// Each chunk is sent with nothing of it in the cache, and its blocks are then looked up.
fn spawn_area(suffix: &str, flash: Flash) {
    let (mut world, mut scratch, mut out) =
        (open(flash), ChunkScratch::new(), [0; MIN_PACKET_ROOM]);
    let [mut chunks, mut cached, mut uncached] = [(); 3].map(|()| Tally::default());
    let mut planks = 0;
    for key in spawn_chunks() {
        let remainder = chunks.count(|| {
            let (terrain, mut changes) = world.chunk(key);
            let (version, changes) = (&VERSIONS[0], &mut changes);
            let (len, mut rest) =
                write_chunk(version, terrain, key, changes, &mut scratch, &mut out);
            write_remainder(
                version,
                terrain,
                key,
                changes,
                &mut rest,
                &mut scratch,
                &mut out[len..],
            );
            rest
        });
        assert!(remainder.is_empty(), "one outbox does not hold the whole chunk");
        for (column, y) in (0..256).flat_map(|column| (56..96).map(move |y| (column, y))) {
            let pos = key.pos.block(LocalPos::new(column, y, column / 16));
            let state = cached.count(|| world.block_at(OVERWORLD, pos));
            planks += i32::from(state == blocks::OAK_PLANKS);
        }
    }
    assert_eq!(planks, PLANKS);
    for key in spawn_chunks() {
        uncached.count(|| world.block_at(OVERWORLD, key.pos.block(LocalPos::new(0, 90, 0))));
    }
    for (name, tally) in [("chunk", chunks), ("block_at", cached), ("uncached_block_at", uncached)]
    {
        report(format_args!("rv32_instructions.{name}_20k_changes{suffix}"), tally.mean());
        report(format_args!("rv32_instructions.{name}_20k_changes{suffix}_worst"), tally.most);
    }
}

/// In the sky, on both sides of the spawn area.
fn far_place(n: u32) -> BlockPos {
    let (chunk, nth) = ((n % FAR_CHUNKS) as i32, (n / FAR_CHUNKS) as i32);
    let chunk = ChunkPos::new(chunk % 48 - 24, chunk / 48 + 10);
    chunk.block(LocalPos::new(nth * 5, 150 + nth, nth * 3))
}

fn mixed_block(n: u32) -> BlockState {
    BlockState(1 + (n * 101 % u32::from(BlockState::COUNT - 1)) as u16)
}

/// Edits a block at a time, and saves after every eight.
struct Builder<'a> {
    world: World<'a>,
    edits: u32,
    cost: Tally,
}

impl Builder<'_> {
    fn set(&mut self, pos: BlockPos, state: BlockState) {
        let (name, time) = (PlayerName::new("builder").unwrap(), self.edits);
        let edit = || self.world.set_block(OVERWORLD, pos, state, Author::Player(&name), time);
        self.cost.count(edit).unwrap();
        self.edits += 1;
        if self.edits.is_multiple_of(8) {
            self.save();
        }
    }

    fn save(&mut self) {
        while self.world.needs_maintenance() {
            self.world.maintain().unwrap();
        }
        let barrier = self.world.commit().unwrap();
        self.world.handle_barrier(barrier);
    }

    /// A commit for each edit makes the smallest records, and so the most.
    fn edit_slowly(&mut self, edits: u32) {
        for _ in 0..edits {
            let n = self.edits;
            self.set(far_place(n * 7_919 % (LIMITS.changes - PLANKS as u32)), mixed_block(n + 1));
            self.save();
        }
    }

    /// Its records are read more than once while it is in the log. It also breaks the chests.
    fn load_over_every_chunk(&mut self) {
        self.world.begin_upload(BulkKind::Load).unwrap();
        for chunk in (0..48).flat_map(|x| (x..FAR_CHUNKS).step_by(48)) {
            while !self.world.can_stage(16) {
                self.save();
            }
            let (pos, change) = (far_place(FAR_CHUNKS * 9 + chunk), Some(blocks::DIRT));
            self.world.stage(&WorldPart::Edit { dimension: OVERWORLD, pos, change }).unwrap();
        }
        self.world.apply_upload(0).unwrap();
        while self.world.job().is_some() {
            assert!(!matches!(self.world.step_job(&mut |_, _, _| {}), JobStep::Refused(_)));
            self.save();
        }
    }

    fn fill_the_rest(&mut self) {
        for n in 0..LIMITS.changes - PLANKS as u32 {
            self.set(far_place(n), mixed_block(n));
        }
        let stack = ItemStack::new(items::DIAMOND, 64);
        for pos in (0..LIMITS.containers).map(|n| far_place(FAR_CHUNKS * 9 + n)) {
            let chest = ContainerRecord { dimension: OVERWORLD, pos, slots: [stack; _], heat: 0 };
            self.world.save_container(&chest).unwrap();
            self.save();
        }
        for n in 0..LIMITS.players as u8 {
            let name = [b'a' + n / 8, b'a' + n % 8];
            let name = PlayerName::new(str::from_utf8(&name).unwrap()).unwrap();
            let mut player = PlayerRecord::newcomer(name, EntityPos::default());
            player.inventory = [stack; _];
            self.world.save_player(&player).unwrap();
            self.save();
        }
    }
}
