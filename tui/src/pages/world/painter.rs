//! Samples and paints the map on a thread of its own, so that no view or zoom can hold up a key.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use tinore_core::data::Biome;
use tinore_core::terrain::{Builtin, Generator};
use tinore_link::SharedChanges;
use tinore_link::compare::BlockDifference;
use tinore_maps::World;
use tinore_maps::iso::Covered;
use tinore_maps::viewport::{Camera, Shot, Viewport};
use tinore_schemas::{BlockBox, BlockPos, BlockState};

/// How long a frame waits for its picture. Most are ready by then, which saves a second frame.
/// Tests see every picture.
const PATIENCE: Duration = Duration::from_millis(if cfg!(test) { 60_000 } else { 5 });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wish {
    /// Counts the terrains that the painter was given.
    pub terrain: u32,
    pub camera: Camera,
    pub cursor: BlockPos,
    /// Whether the cursor stands for the highest block of its column.
    pub is_from_above: bool,
    /// A pixel of the isometric view whose block the cursor is to go to.
    pub pick: Option<[i32; 2]>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Painting {
    pub wish: Wish,
    pub shot: Arc<Shot>,
    pub spot: Spot,
    /// The cursor's pixels in the isometric view.
    pub cover: Vec<Covered>,
}

/// What is under the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub pos: BlockPos,
    pub state: BlockState,
    pub is_changed: bool,
    pub biome: Biome,
    pub ground: i32,
}

enum Order {
    Terrain(u32, Builtin),
    Edits(Vec<BlockDifference>),
    Paint(Wish),
    /// Forget the wish, and all that was sampled for it.
    Rest,
}

#[derive(Default)]
struct Easel {
    painting: Option<Arc<Painting>>,
    /// Whether a frame is waiting for the painting, and so needs no waking.
    is_awaited: bool,
}

#[derive(Default)]
struct Shared {
    easel: Mutex<Easel>,
    painted: Condvar,
}

impl Shared {
    fn easel(&self) -> MutexGuard<'_, Easel> {
        self.easel.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The thread ends when this and its listeners are gone.
pub struct Painter {
    orders: Sender<Order>,
    shared: Arc<Shared>,
    wish: Option<Wish>,
    pub terrain: u32,
}

impl Painter {
    /// `wake` asks for a frame, when there is a painting that none has waited for.
    pub fn start(
        terrain: Builtin,
        changes: SharedChanges,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let ((orders, inbox), shared) = (mpsc::channel(), Arc::<Shared>::default());
        let easel = shared.clone();
        thread::spawn(move || work(terrain, &changes, &inbox, &easel, wake));
        Self { orders, shared, wish: None, terrain: 0 }
    }

    /// Tells the painter, from any thread, what has changed in the world.
    pub fn listener(&self) -> impl Fn(Vec<BlockDifference>) + use<> {
        let orders = self.orders.clone();
        move |differences| _ = orders.send(Order::Edits(differences))
    }

    /// Keeps only the last painting, until the next is asked for.
    pub fn rest(&mut self) {
        self.wish = None;
        self.orders.send(Order::Rest).ok();
    }

    pub fn set_terrain(&mut self, terrain: Builtin) {
        self.terrain += 1;
        self.orders.send(Order::Terrain(self.terrain, terrain)).ok();
    }

    /// The painting for `wish` if it is ready in time, and else the last one.
    pub fn paint(&mut self, wish: Wish) -> Option<Arc<Painting>> {
        let mut easel = self.shared.easel();
        if self.wish.replace(wish) != Some(wish) && self.orders.send(Order::Paint(wish)).is_ok() {
            easel.is_awaited = true;
            let is_behind = |it: &mut Easel| it.painting.as_ref().is_none_or(|it| it.wish != wish);
            let waited = self.shared.painted.wait_timeout_while(easel, PATIENCE, is_behind);
            (easel, _) = waited.unwrap_or_else(PoisonError::into_inner);
            easel.is_awaited = false;
        }
        easel.painting.clone()
    }
}

fn work(
    mut generator: Builtin,
    changes: &SharedChanges,
    orders: &Receiver<Order>,
    shared: &Shared,
    wake: impl Fn(),
) {
    let mut viewport = Viewport::default();
    let (mut terrain, mut wish, mut shown) = (0, None::<Wish>, None);
    while let Ok(first) = orders.recv() {
        for order in std::iter::once(first).chain(orders.try_iter()) {
            match order {
                Order::Terrain(number, new) => {
                    (terrain, generator, viewport) = (number, new, Viewport::default());
                }
                Order::Edits(differences) => {
                    for (dimension, pos, ..) in differences {
                        if shown == Some(dimension) {
                            viewport.touch(BlockBox::of_block(pos));
                        }
                    }
                }
                Order::Paint(new) => wish = Some(new),
                Order::Rest => (wish, viewport) = (None, Viewport::default()),
            }
        }
        let Some(wish) = wish.filter(|wish| wish.terrain == terrain) else { continue };
        let dimension = *shown.insert(wish.camera.dimension);
        let painting = {
            let world = World { generator: &generator, dimension, changes: &changes.read() };
            paint(&mut viewport, &world, wish)
        };
        let mut easel = shared.easel();
        if easel.painting.as_deref() != Some(&painting) {
            easel.painting = Some(Arc::new(painting));
            let is_awaited = easel.is_awaited;
            drop(easel);
            if is_awaited { shared.painted.notify_one() } else { wake() }
        }
    }
}

fn paint(viewport: &mut Viewport, world: &World<Builtin>, wish: Wish) -> Painting {
    let shot = viewport.show(world, wish.camera);
    let mut pos = wish.pick.and_then(|pixel| viewport.block_at(pixel)).unwrap_or(wish.cursor);
    if wish.is_from_above {
        pos.y = world.top(pos.x, pos.z, wish.camera.ceiling()).unwrap_or(pos.y);
    }
    let spot = Spot {
        pos,
        state: world.block(pos),
        is_changed: world.changes.get(world.dimension, pos).is_some(),
        biome: world.generator.biome_at(world.dimension, pos.x, pos.z),
        ground: world.ground(pos.x, pos.z),
    };
    Painting { wish, shot, spot, cover: viewport.cover(pos) }
}
