//! What takes a player time: walking, digging, building, and a bot's round of all those.

mod builds;
mod hands;
mod legs;
mod route;
mod routine;
mod sprint;

pub use legs::Pace;
pub use route::Spot;
pub(crate) use routine::Routine;
pub use sprint::Sprint;
