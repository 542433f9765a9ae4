//! Refuses options that would otherwise be ignored.
//!
//! A message names an option as the command line spells it. A request's field has the same name.

use phrasemark_io::{Error, Result};

/// A condition that some options depend on.
pub(super) struct Requirement {
    /// The condition, in the words of a message.
    pub description: &'static str,
    pub is_met: bool,
}

impl Requirement {
    /// An error if `option` has a value and the condition does not hold.
    pub fn check<T>(&self, option: &str, value: Option<T>) -> Result<()> {
        if value.is_some() && !self.is_met {
            let description = self.description;
            return Err(Error::Settings(format!(
                "{option} applies only with {description}"
            )));
        }
        Ok(())
    }

    /// Checks an option, and copies its value into `setting` if it has one.
    pub fn apply<T: Copy>(&self, option: &str, value: Option<T>, setting: &mut T) -> Result<()> {
        self.check(option, value)?;
        if let Some(value) = value {
            *setting = value;
        }
        Ok(())
    }
}
