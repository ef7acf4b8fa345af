//! Text that has yet to be laid out.

use std::fmt;

use fletch_compiler::print::{MOST_DEPTH, MOST_TEXT};
use fletch_compiler::ut::Ut;
use fletch_kernel::{Layout, render_tank_as};
use fletch_noun::Noun;

use super::Hoon;
use super::memory::Held;
use crate::{Error, ShapeError, Value};

/// A `$tank`: text in groups, which are put on one line if they fit.
///
/// ```
/// let tank = fletch::Hoon::built_in()?.eval("['first' 'second']")?.sell()?;
/// assert_eq!(tank.ram()?, "['first' 'second']");
/// assert_eq!(tank.wash(12)?, "[ 'first'\n  'second'\n]");
/// # Ok::<(), fletch::Error>(())
/// ```
#[derive(Clone)]
pub struct Tank {
    pub(super) hoon: Hoon,
    pub(super) noun: Held,
}

impl Hoon {
    /// The tank that `print` makes, given the type of the prelude.
    pub(super) fn tank(
        &self,
        print: impl FnOnce(&mut Ut, Noun) -> fletch_compiler::Result + Send + 'static,
    ) -> Result<Tank, Error> {
        let noun = self.call(|desk| {
            let [prelude, _] = desk.session.prelude;
            desk.ask(|ut| print(ut, prelude)).map(|tank| desk.hold(tank))
        })?;
        Ok(Tank { hoon: self.clone(), noun })
    }
}

impl Tank {
    /// `+ram`: the text on one line.
    pub fn ram(&self) -> Result<String, Error> {
        self.wash(usize::MAX)
    }

    /// The text, broken as `+wash` breaks it into lines of about `width` bytes.
    pub fn wash(&self, width: usize) -> Result<String, Error> {
        // The printer has bounds of its own, and these are loose enough to leave its work whole.
        let layout = Layout { width, most_text: 8 * MOST_TEXT, most_depth: 3 * MOST_DEPTH };
        let tank = self.noun.clone();
        self.hoon.call(move |desk| {
            let text = render_tank_as(desk.store(), tank.get(), layout);
            Ok(text.ok_or(ShapeError { expected: "a tank" })?)
        })
    }

    /// The tank as a noun.
    pub fn to_value(&self) -> Result<Value, Error> {
        self.hoon.export(&self.noun)
    }
}

/// Writes a tank on one line, or else why there is none.
pub(super) fn display(tank: Result<Tank, Error>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.pad(&tank.and_then(|tank| tank.ram()).unwrap_or_else(|error| format!("<{error}>")))
}
