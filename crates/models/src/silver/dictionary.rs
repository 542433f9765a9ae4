//! The classes that markup has given each name, for labelling its other mentions.

use foldhash::HashMap;
use phrasemark_runtime::internal::compact::NameClass;

use crate::corpus::WordId;
use crate::targets::Classes;

/// A class with a smaller share of a name's marks is ruled out.
const MIN_SHARE: f32 = 0.12;

#[derive(Default)]
pub struct Dictionary<'a> {
    /// For each name, its marks of each class. One of several possible classes counts for each.
    counts: HashMap<&'a [WordId], [u32; NameClass::ALL.len()]>,
}

impl<'a> Dictionary<'a> {
    pub fn add(&mut self, name: &'a [WordId], classes: Classes) {
        let counts = self.counts.entry(name).or_default();
        for class in NameClass::NAMES {
            counts[class as usize] += u32::from(classes.has(class));
        }
    }

    /// The classes of a name that was marked at least `min_count` times.
    pub fn classes(&self, name: &[WordId], min_count: u32) -> Option<Classes> {
        let counts = self.counts.get(name)?;
        let total: u32 = counts.iter().sum();
        let is_possible =
            |class: &NameClass| counts[*class as usize] as f32 >= MIN_SHARE * total as f32;
        (total >= min_count).then(|| Classes::of(NameClass::NAMES.into_iter().filter(is_possible)))
    }
}
