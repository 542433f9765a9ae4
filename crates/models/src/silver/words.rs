//! Kinds of word that decide where a name starts and ends.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::targets::rules::MONTHS;

type Words = LazyLock<HashSet<&'static str>>;

/// Words that take a capital, and stand before a person's name without being part of it.
pub static TITLES: Words = LazyLock::new(|| {
    "Admiral Air Ambassador Archbishop Archduke Assistant Attorney Baron Bishop Brigadier CEO Capt.
    Captain Cardinal Chairman Chancellor Chief Coach Col. Colonel Commander Commissioner Commodore
    Congressman Corporal Count Countess Dame Deputy Director Doctor Dr Dr. Duchess Duke Earl Emperor
    Empress Executive Father Gen. General Gov. Governor Governor-General Judge Justice King Lady
    Lieutenant Lord Lt. MP MPs Major Major-General Marshal Mayor Minister Miss Mr Mr. Mrs Mrs. Ms.
    Officer Pope Premier President Presidents Prime Prince Princess Private Prof. Professor Queen
    Rabbi Rear Representative Rev. Reverend Secretary Sen. Senator Sergeant Sir Speaker Sultan Tsar
    Vice"
        .split_whitespace()
        .collect()
});

/// Other words that take a capital and are no names.
pub static PLAIN: Words = LazyLock::new(|| {
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday I AD BC BCE CE TV CD DVD LP EP DNA RNA GDP No.
    UTC OK PhD Ph.D. B.A. M.A. MVP ERA RBI RBIs"
        .split_whitespace().chain(MONTHS.split_whitespace())
        .collect()
});

/// Small words that may stand within a name.
pub static CONNECTIVES: Words = LazyLock::new(|| {
    "of the for and & de da di del della der den des du la le van von y al bin ibn upon 's"
        .split_whitespace()
        .collect()
});

/// Whether a word ends as the adjectives and peoples of places do.
pub fn looks_adjectival(word: &str) -> bool {
    const ENDINGS: [&str; 16] = [
        "an", "ans", "ese", "ish", "i", "is", "ic", "ch", "ek", "eks", "ss", "sh", "ine", "ot",
        "ots", "ons",
    ];
    ENDINGS.iter().any(|ending| word.ends_with(ending))
}
