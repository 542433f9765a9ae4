//! A token's first inputs: its place, its sentence's capitals, and its other mentions.

use std::collections::HashSet;
use std::ops::Range;

use foldhash::fast::RandomState;

use super::inputs::{Inputs, Table};
use super::key::{Key, KeyKind};
use super::text::{Case, Text, fold};

/// The number of columns that [`fill_context`] writes.
pub(super) const CONTEXT_COLUMNS: usize = 14;
/// Words that an acronym skips, as in `Food and Drug Administration`.
const CONNECTIVES: [&str; 3] = ["of", "and", "for"];

/// How the mentions of a word are written, as counts.
#[derive(Clone, Copy, Default)]
struct Mentions {
    all: usize,
    lower_case: usize,
    /// Capitalised, and not at the start of a sentence.
    capitalised: usize,
    after_capital: usize,
    before_capital: usize,
}

/// How a run of tokens uses capitals.
#[derive(Clone, Copy)]
struct Casing {
    has_lower_case: bool,
    has_capital: bool,
    is_mostly_capitalised: bool,
}

impl Casing {
    fn of(text: &Text, tokens: Range<usize>) -> Self {
        let mut lower = 0;
        let mut title = 0;
        let mut upper = 0;
        for word in tokens.map(|token| text.word_of(token)) {
            match word.case {
                Case::Lower => lower += 1,
                // A lone capital is no sign of a small letter.
                Case::Title if text.written(word).len() > 1 => title += 1,
                Case::Title | Case::Upper => upper += 1,
                Case::None => {}
            }
        }
        Self {
            has_lower_case: lower + title > 0,
            has_capital: title + upper > 0,
            is_mostly_capitalised: title + upper > 3 * lower,
        }
    }
}

impl Mentions {
    /// The counts for one token. Capitals say nothing in a sentence with no small letter.
    fn of(text: &Text, token: usize, sentence: &Range<usize>, casing: Casing) -> Self {
        let is_capital = |token: usize| {
            casing.has_lower_case
                && sentence.contains(&token)
                && text.word_of(token).case.is_capitalised()
        };
        let is_own_capital = is_capital(token);
        Self {
            all: 1,
            lower_case: usize::from(text.word_of(token).case == Case::Lower),
            capitalised: usize::from(is_own_capital && token > sentence.start),
            after_capital: usize::from(is_own_capital && is_capital(token.wrapping_sub(1))),
            before_capital: usize::from(is_own_capital && is_capital(token + 1)),
        }
    }

    fn add(&mut self, other: Self) {
        self.all += other.all;
        self.lower_case += other.lower_case;
        self.capitalised += other.capitalised;
        self.after_capital += other.after_capital;
        self.before_capital += other.before_capital;
    }
}

/// Writes the first [`CONTEXT_COLUMNS`] of each token.
pub(super) fn fill_context(inputs: &mut Inputs) {
    let text = &inputs.text;
    let mut by_form = vec![Mentions::default(); text.words.len()];
    for passage in &text.passages {
        fill_passage(text, passage, &mut by_form, &mut inputs.tokens);
        for token in text.tokens_of(passage) {
            by_form[text.word_of(token).form] = Mentions::default();
        }
    }
}

fn fill_passage(text: &Text, passage: &Range<usize>, by_form: &mut [Mentions], table: &mut Table) {
    let sentences = &text.sentences[passage.clone()];
    let casing_of = |tokens: &Range<usize>| Casing::of(text, tokens.clone());
    let casings: Vec<Casing> = sentences.iter().map(casing_of).collect();
    for (sentence, &casing) in sentences.iter().zip(&casings) {
        for token in sentence.clone() {
            by_form[text.word_of(token).form].add(Mentions::of(text, token, sentence, casing));
        }
    }
    let acronyms = acronyms(text, text.tokens_of(passage));
    let passage_has_capital = casings.iter().any(|casing| casing.has_capital);
    for (index, (sentence, &casing)) in sentences.iter().zip(&casings).enumerate() {
        for token in sentence.clone() {
            let word = text.word_of(token);
            let own = Mentions::of(text, token, sentence, casing);
            let all = by_form[word.form];
            let flags: [bool; CONTEXT_COLUMNS] = [
                token == sentence.start,
                !casing.has_lower_case,
                !casing.has_capital,
                casing.is_mostly_capitalised,
                !passage_has_capital,
                sentences.len() == 1,
                sentences.len() > 1 && index == 0,
                index == 1 || index == 2,
                all.all > own.all,
                all.lower_case > own.lower_case,
                all.capitalised > own.capitalised,
                all.after_capital > own.after_capital,
                all.before_capital > own.before_capital,
                word.case == Case::Upper && acronyms.contains(&word.key),
            ];
            for (column, flag) in table.row_mut(token).iter_mut().zip(flags) {
                *column = f32::from(flag);
            }
        }
    }
}

/// The initials of each run of words in title case, as the keys of words.
fn acronyms(text: &Text, tokens: Range<usize>) -> HashSet<Key, RandomState> {
    let empty = Key::of(KeyKind::Word, []);
    let mut acronyms = HashSet::default();
    let mut initials = empty;
    let mut letters = 0;
    for word in tokens.map(|token| text.word_of(token)) {
        if word.case == Case::Title {
            initials = fold(text.written(word))
                .take(1)
                .fold(initials, Key::then_char);
            letters += 1;
            if letters > 1 {
                acronyms.insert(initials);
            }
        } else if letters > 0 && !CONNECTIVES.contains(&text.folded(word)) {
            initials = empty;
            letters = 0;
        }
    }
    acronyms
}
