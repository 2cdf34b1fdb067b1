//! The two control lines of a serial port, which a board wires to its reset and boot pins.

#[derive(Clone, Copy)]
pub(super) enum Line {
    Dtr,
    Rts,
}

/// RTS without DTR holds a board in reset. Unix raises both on opening, so RTS has to fall first.
/// A pseudo-terminal has neither line, and refuses.
pub(super) fn release<E>(mut set: impl FnMut(Line, bool) -> Result<(), E>) {
    set(Line::Rts, false).and_then(|()| set(Line::Dtr, false)).ok();
}

#[cfg(test)]
mod tests {
    use super::*;

    const IN_RESET: [bool; 2] = [false, true];

    /// The levels of DTR and RTS after each change.
    fn course(mut levels: [bool; 2], refused: Option<Line>) -> Vec<[bool; 2]> {
        let mut course = Vec::new();
        release(|line, level| {
            if refused.is_some_and(|refused| refused as usize == line as usize) {
                return Err(());
            }
            levels[line as usize] = level;
            course.push(levels);
            Ok(())
        });
        course
    }

    #[test]
    fn both_lines_end_low_and_the_board_is_never_in_reset_on_the_way() {
        for opened in [[true, true], [true, false], [false, false]] {
            let course = course(opened, None);
            assert!(!course.contains(&IN_RESET) && course.last() == Some(&[false, false]));
        }
    }

    #[test]
    fn a_driver_that_refuses_one_line_does_not_leave_the_board_in_reset() {
        for line in [Line::Dtr, Line::Rts] {
            assert!(!course([true, true], Some(line)).contains(&IN_RESET));
        }
    }
}
