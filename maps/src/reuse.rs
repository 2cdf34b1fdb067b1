//! Carries sampled cells over from one grid to the next, so that a map that moves samples only its edges.

use std::ops::Range;

use crate::{Area, Grid};

/// The cells of `grid`, from those of an old grid with the same cells. `sample` is asked for what
/// that lacks, and for the cells that touch a `stale` area.
pub(crate) fn carry_over<T>(
    (old, cells): (Grid, Vec<T>),
    grid: Grid,
    stale: &[Area],
    mut sample: impl FnMut(Grid) -> Vec<T>,
) -> Vec<T> {
    let (width, height) = (grid.columns(), grid.rows());
    let [columns, rows] = touching(grid, old.area());
    if columns.is_empty() || rows.is_empty() {
        drop(cells);
        return sample(grid);
    }
    let corner = |of: Grid| {
        let [step_x, step_z] = grid.steps().map(|step| step as i32);
        ((of.x(0) - grid.x(0)) / step_x, (of.z(0) - grid.z(0)) / step_z)
    };
    // Cells that keep their number slide in place. Those that wrap around end up on the edges.
    let (mut all, unplaced): (Vec<_>, _) = if (old.columns(), old.rows()) == (width, height) {
        let (mut all, (left, top)) = (Vec::from_iter(cells.into_iter().map(Some)), corner(old));
        all.rotate_right((top * width as i32 + left).rem_euclid((width * height) as i32) as usize);
        (all, Vec::new())
    } else {
        (std::iter::repeat_with(|| None).take(width * height).collect(), cells)
    };
    let mut paste = |from: Grid, cells: Vec<T>| {
        let (left, top) = corner(from);
        let right = left + from.columns() as i32;
        let places = (top..).flat_map(|row| (left..right).map(move |column| (column, row)));
        for (cell, (column, row)) in cells.into_iter().zip(places) {
            if (0..width as i32).contains(&column) && (0..height as i32).contains(&row) {
                all[row as usize * width + column as usize] = Some(cell);
            }
        }
    };
    paste(old, unplaced);
    let edges = [
        [0..width, 0..rows.start],
        [0..width, rows.end..height],
        [0..columns.start, rows.clone()],
        [columns.end..width, rows],
    ];
    for part in edges.into_iter().chain(stale.iter().map(|&area| touching(grid, area))) {
        if !part.iter().any(Range::is_empty) {
            paste(grid.part(&part), sample(grid.part(&part)));
        }
    }
    all.into_iter().map_while(|cell| cell).collect()
}

/// The columns and rows of the cells that hold any of an area.
fn touching(grid: Grid, area: Area) -> [Range<usize>; 2] {
    let span = |[from, to]: [i32; 2], first: i32, step: u32, cells: usize| {
        let index = |at: i32| (at - first).div_euclid(step as i32);
        let [start, end] =
            [index(from), index(to) + 1].map(|it| it.clamp(0, cells as i32) as usize);
        start..end
    };
    let [step_x, step_z] = grid.steps();
    [span(area.x, grid.x(0), step_x, grid.columns()), span(area.z, grid.z(0), step_z, grid.rows())]
}
