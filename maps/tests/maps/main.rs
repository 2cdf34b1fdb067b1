//! Maps, checked against the generators and against slow, plain ways to draw them.

mod iso;
mod text;
mod viewport;
mod views;

use std::num::NonZeroU32;

use tinore_core::terrain::{Builtin, Generator};
use tinore_link::Changes;
use tinore_maps::text::Page;
use tinore_maps::{Area, Cut, Medium, Place, Request, Scale, View, World};
use tinore_schemas::{Dimension, WorldSpec};

fn generator(name: &str, seed: i64) -> Builtin {
    let spec = WorldSpec { seed, generator: name.try_into().unwrap(), options: Default::default() };
    Builtin::for_world(&spec).unwrap()
}

fn overworld<'a>(generator: &'a Builtin, changes: &'a Changes) -> World<'a, Builtin> {
    World { generator, dimension: Dimension::Overworld, changes }
}

fn square(blocks: u32) -> Scale {
    Scale::square(NonZeroU32::new(blocks).unwrap())
}

fn area(from: [i32; 2], to: [i32; 2]) -> Place {
    Place::Area(Area::between(from, to).unwrap())
}

/// A `scale` of 0 leaves it to the map.
fn request(view: View, place: Place, scale: u32, medium: Medium) -> Request {
    let (scale, page) = (NonZeroU32::new(scale), Page { columns: 80, lines: 24 });
    Request { view, place, cut: Cut::default(), scale, zoom: None, medium, page }
}
