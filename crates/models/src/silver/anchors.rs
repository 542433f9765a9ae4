//! The names that a sentence's own markup shows. A link's text is seldom exactly a name.

use std::ops::Range;

use foldhash::HashSet;
use phrasemark_runtime::internal::compact::Case;
use phrasemark_runtime::internal::compact::NameClass::{
    Organisation, Other, Outside, Person, Place,
};

use super::Name;
use super::words::{CONNECTIVES, PLAIN, TITLES};
use crate::corpus::{Corpus, MarkKind, Sentence, TargetId, WordId};
use crate::targets::Classes;
use crate::targets::rules::Title;

/// The most tokens in a name.
pub const MAX_NAME: usize = 10;
/// A longer word in lower case shows that a run in italics is no title.
const MAX_SMALL_WORD: usize = 4;

#[derive(Clone, Copy)]
pub struct Anchors<'a> {
    pub corpus: &'a Corpus,
    /// The classes of each title.
    pub classes: &'a [Classes],
    /// Words such as `French` and `Romans`.
    pub adjectives: &'a HashSet<WordId>,
}

impl Anchors<'_> {
    /// The names in a sentence's links and italics, in order. Its bold words name a `subject`.
    pub fn names(&self, sentence: &Sentence, subject: Option<Classes>) -> Vec<Name> {
        let mut names = Vec::new();
        for tokens in sentence.marked(MarkKind::Italics) {
            names.extend(self.italic_name(sentence, tokens, subject));
        }
        if let Some(classes) = subject.filter(|classes| !classes.has(Outside)) {
            for tokens in sentence.marked(MarkKind::Bold) {
                names.extend(self.split(&sentence.words, tokens, classes));
            }
        }
        for (tokens, target) in sentence.links() {
            if let Some(classes) = self.classes_of_anchor(&sentence.words[tokens.clone()], target) {
                names.extend(self.split(&sentence.words, tokens, classes));
            }
        }
        // The sort is stable, so of two names with one start, italics win.
        names.sort_by_key(|name| name.tokens.start);
        names.dedup_by(|later, earlier| later.tokens.start < earlier.tokens.end);
        names
    }

    /// Italics in title case are a work, a ship or a newspaper.
    fn italic_name(
        &self,
        sentence: &Sentence,
        mut tokens: Range<usize>,
        subject: Option<Classes>,
    ) -> Option<Name> {
        let corpus = self.corpus;
        let is_edge =
            |word: WordId| matches!(corpus.text(word), "," | "." | "'s" | "\"" | ";" | ":");
        while !tokens.is_empty() && is_edge(sentence.words[tokens.end - 1]) {
            tokens.end -= 1;
        }
        let words = &sentence.words[tokens.clone()];
        let is_ordinary = |&word: &WordId| {
            corpus.word(word).case == Case::Lower && corpus.text(word).len() > MAX_SMALL_WORD
        };
        if words.len() > MAX_NAME
            || !corpus.is_capitalised(*words.first()?)
            || corpus.word(*words.last()?).case == Case::Lower
            || words.iter().any(is_ordinary)
        {
            return None;
        }
        let link = sentence
            .links()
            .find(|(link, _)| link.start <= tokens.start && tokens.end <= link.end);
        let classes = match link {
            // Only part of a ship's name is in italics, as in `HMS Victory`.
            Some((link, _)) if link.start < tokens.start => {
                tokens.start = link.start;
                Classes::one(Other)
            }
            Some((_, target)) => match self.classes[target as usize].certain() {
                Some(Outside) => return None,
                Some(Organisation) => Classes::one(Organisation),
                _ => Classes::one(Other),
            },
            None if subject == Some(Classes::one(Outside)) => return None,
            None => Classes::of([Other, Organisation]),
        };
        Some(Name { tokens, classes })
    }

    /// A link's text has its target's class only if it names the target.
    fn classes_of_anchor(&self, words: &[WordId], target: TargetId) -> Option<Classes> {
        let corpus = self.corpus;
        let classes = self.classes[target as usize];
        let title = corpus.title(target);
        if words.len() == 1 && self.adjectives.contains(&words[0]) && !classes.has(Person) {
            return Some(Classes::one(Other));
        }
        if classes.has(Outside) || title.contains('#') {
            return None;
        }
        let text = corpus.join(words);
        let parts = Title::new(title);
        if text == parts.words.join(" ") {
            return Some(classes);
        }
        let last = corpus.text(words[words.len() - 1]);
        let is_in_title = |word: &str| title.split([' ', ',', '(', ')']).any(|part| part == word);
        // As in `[[France|French]]` and `[[Paris]]-based`.
        let is_derived = !is_in_title(last)
            && (self.adjectives.contains(&words[words.len() - 1]) || last.contains('-'));
        if is_derived && words.len() <= 2 && classes.has(Place) {
            return Some(Classes::one(Other));
        }
        let own_classes = corpus
            .titles
            .number(&text)
            .map(|own| self.classes[own as usize]);
        let is_team = matches!(parts.head(), "team" | "Olympics");
        let is_place_itself = own_classes == Some(Classes::one(Place));
        // As in `[[Battle of Waterloo|Waterloo]]` and `[[Spain national football team|Spain]]`.
        if is_place_itself && (classes.has(Other) || is_team && title.contains("national")) {
            return own_classes;
        }
        let is_acronym = words.len() == 1 && corpus.word(words[0]).case == Case::Upper;
        let shares_word = words
            .iter()
            .any(|&word| corpus.is_capitalised(word) && is_in_title(corpus.text(word)));
        let is_season = title.starts_with(|c: char| c.is_ascii_digit())
            && !text.starts_with(|c: char| c.is_ascii_digit());
        match classes.certain() {
            Some(Other) if is_season => Some(Classes::of([Other, Organisation])),
            Some(Person) => Some(classes),
            _ => (is_acronym || shares_word).then_some(classes),
        }
    }

    /// The names in some marked tokens: `Paris, Texas` has two, and `King Henry of France` one.
    fn split(&self, words: &[WordId], tokens: Range<usize>, classes: Classes) -> Vec<Name> {
        let corpus = self.corpus;
        let class = classes.certain();
        let is_break = |position: usize| match corpus.text(words[position]) {
            "(" | ")" => true,
            "," => class != Some(Other),
            "of" => class == Some(Person),
            _ => false,
        };
        let mut names = Vec::new();
        let mut start = tokens.start;
        for end in (tokens.start..=tokens.end).filter(|&end| end == tokens.end || is_break(end)) {
            if let Some(tokens) = self.trim(words, start..end, classes) {
                names.push(Name { tokens, classes });
            }
            if class != Some(Place) {
                break;
            }
            start = end + 1;
        }
        names
    }

    fn trim(
        &self,
        words: &[WordId],
        mut tokens: Range<usize>,
        classes: Classes,
    ) -> Option<Range<usize>> {
        let corpus = self.corpus;
        let is_person = classes.certain() == Some(Person);
        let may_be_edge = |word: WordId| {
            let text = corpus.text(word);
            text.contains(char::is_uppercase)
                || !is_person && text.starts_with(|c: char| c.is_ascii_digit())
        };
        let is_prefix = |word: WordId| match corpus.text(word) {
            "The" => classes.certain() == Some(Place),
            text => !may_be_edge(word) || is_person && TITLES.contains(text),
        };
        while tokens.len() > 1 && is_prefix(words[tokens.start]) {
            tokens.start += 1;
        }
        let whole_end = tokens.end;
        while !tokens.is_empty() && !may_be_edge(words[tokens.end - 1]) {
            tokens.end -= 1;
        }
        let name = &words[tokens.clone()];
        let is_ordinary = |&word: &WordId| {
            corpus.word(word).case == Case::Lower
                && !may_be_edge(word)
                && !CONNECTIVES.contains(corpus.text(word))
        };
        let is_no_name = |&word: &WordId| {
            let text = corpus.text(word);
            !text.contains(char::is_uppercase) || PLAIN.contains(text) || TITLES.contains(text)
        };
        // In `[[Boston transit system]]`, what is left has another class than the whole.
        let lost_its_head = !is_person && words[tokens.end..whole_end].iter().any(is_ordinary);
        let is_name =
            name.len() <= MAX_NAME && !name.iter().all(is_no_name) && !name.iter().any(is_ordinary);
        (is_name && !lost_its_head).then_some(tokens)
    }
}
