//! The developer tasks, and the tools that they share with the benchmarks.

pub mod bench;
pub mod board;
pub mod dist;
mod esptool;
pub mod exact;
pub mod figures;
pub mod firmware;
pub mod fuzz;
mod npm;
mod prometheus;
pub mod riscv;
pub mod shell;
pub mod simulate;
pub mod tables;
pub mod test;
