//! The check that a profile's list names nothing twice.

use phrasemark_io::{Error, Result};

/// An error if `items`, which a message calls `key`, is empty or has a duplicate.
pub(crate) fn check_distinct<T: PartialEq>(key: &str, items: &[T]) -> Result<()> {
    let has_duplicate = (1..items.len()).any(|index| items[..index].contains(&items[index]));
    if items.is_empty() || has_duplicate {
        return Err(Error::Settings(format!(
            "{key} must list at least one, and each only once"
        )));
    }
    Ok(())
}
