//! Counts how words and names are used, for a base's lexicon.
//!
//! A network that reads facts counted from its own training text trusts them too far. So the counts
//! are kept by fold, and it reads each fold's articles with the lexicon of the others.

use std::cmp::Reverse;

use foldhash::HashMap;
use phrasemark_runtime::internal::compact::{
    Key, Lexicon, MAX_NAME_WORDS, NameClass, NameFacts, WordFacts,
};

use crate::corpus::{Corpus, Form, FormId, Sentence, WordId};
use crate::silver::Labels;

pub const FOLDS: usize = 4;
const MAX_WORDS: usize = 150_000;
const MAX_NAMES: usize = 300_000;
const CLASSES: usize = NameClass::NAMES.len();

/// The fold of an article.
pub fn fold_of(article: usize) -> usize {
    article % FOLDS
}

/// A word's or a name's mentions in one fold.
#[derive(Clone, Copy, Default)]
struct Usage {
    /// All of them, within names or not.
    count: u32,
    /// Those within a name of each class, counted once for each article.
    articles: [u32; CLASSES],
    /// Those within a name of a known class.
    named: u32,
    /// Those that are a whole name.
    whole: u32,
}

impl Usage {
    fn sum(folds: &[Self; FOLDS], left_out: Option<usize>) -> Self {
        let mut sum = Self::default();
        for (_, usage) in folds
            .iter()
            .enumerate()
            .filter(|&(fold, _)| Some(fold) != left_out)
        {
            sum.count += usage.count;
            sum.named += usage.named;
            sum.whole += usage.whole;
            for (total, articles) in sum.articles.iter_mut().zip(usage.articles) {
                *total += articles;
            }
        }
        sum
    }

    fn named_articles(&self) -> u32 {
        self.articles.iter().sum()
    }
}

/// The mentions of a word or a name in every fold.
#[derive(Clone, Default)]
struct Tally {
    folds: [Usage; FOLDS],
    /// For each class, one more than the last article that counted for it.
    last_articles: [usize; CLASSES],
}

impl Tally {
    fn add_named(&mut self, article: usize, class: NameClass, is_whole: bool) {
        let usage = &mut self.folds[fold_of(article)];
        usage.named += 1;
        usage.whole += u32::from(is_whole);
        let class = class as usize - 1;
        let last = std::mem::replace(&mut self.last_articles[class], article + 1);
        usage.articles[class] += u32::from(last != article + 1);
    }
}

struct NameTally {
    first_word: FormId,
    words: usize,
    tally: Tally,
}

pub struct Counts<'a> {
    corpus: &'a Corpus,
    words: Vec<Tally>,
    names: HashMap<Key, NameTally>,
}

impl<'a> Counts<'a> {
    pub fn new(corpus: &'a Corpus, labels: &[Vec<Labels>]) -> Self {
        let mut counts = Self {
            corpus,
            words: vec![Tally::default(); corpus.forms.len()],
            names: HashMap::default(),
        };
        for (number, (article, labels)) in corpus.articles.iter().zip(labels).enumerate() {
            for (sentence, labels) in article.sentences.iter().zip(labels) {
                counts.add_names(number, sentence, labels);
            }
        }
        let longest = counts.longest_names(counts.names.values());
        for (number, article) in corpus.articles.iter().enumerate() {
            for sentence in &article.sentences {
                counts.add_mentions(fold_of(number), &sentence.words, &longest);
            }
        }
        counts
    }

    fn add_names(&mut self, article: usize, sentence: &Sentence, labels: &Labels) {
        let corpus = self.corpus;
        for name in &labels.names {
            let Some(class) = name.classes.certain() else {
                continue;
            };
            let words = &sentence.words[name.tokens.clone()];
            for &word in words {
                self.words[corpus.word(word).form as usize].add_named(
                    article,
                    class,
                    words.len() == 1,
                );
            }
            if (2..=MAX_NAME_WORDS).contains(&words.len()) {
                let rest = words[1..].iter().map(|&word| corpus.form(word).key);
                let key = rest.fold(corpus.form(words[0]).key, Key::then_word);
                let name = self.names.entry(key).or_insert_with(|| NameTally {
                    first_word: corpus.word(words[0]).form,
                    words: words.len(),
                    tally: Tally::default(),
                });
                name.tally.add_named(article, class, true);
            }
        }
    }

    /// Counts each word, and each run of words that is a name anywhere.
    fn add_mentions(&mut self, fold: usize, words: &[WordId], longest: &[usize]) {
        let corpus = self.corpus;
        for (position, &first) in words.iter().enumerate() {
            let form = corpus.word(first).form as usize;
            self.words[form].folds[fold].count += 1;
            let mut key = corpus.form(first).key;
            for &next in words[position..].iter().take(longest[form]).skip(1) {
                key = key.then_word(corpus.form(next).key);
                if let Some(name) = self.names.get_mut(&key) {
                    name.tally.folds[fold].count += 1;
                }
            }
        }
    }

    /// For each form, the words in the longest of some names that it starts.
    fn longest_names<'n>(&self, names: impl Iterator<Item = &'n NameTally>) -> Vec<usize> {
        let mut longest = vec![0; self.words.len()];
        for name in names {
            let length = &mut longest[name.first_word as usize];
            *length = name.words.max(*length);
        }
        longest
    }

    /// The lexicon of all the articles, or of those outside one fold.
    pub fn lexicon(&self, left_out: Option<usize>) -> Lexicon {
        let usage = |tally: &Tally| Usage::sum(&tally.folds, left_out);
        let mut names: Vec<_> = self
            .names
            .iter()
            .map(|(key, name)| (*key, name, usage(&name.tally)))
            .collect();
        names.retain(|(_, _, usage)| usage.named > 0);
        names.sort_unstable_by_key(|(key, _, usage)| {
            (Reverse((usage.named_articles(), usage.named)), *key)
        });
        names.truncate(MAX_NAMES);
        let longest = self.longest_names(names.iter().map(|(_, name, _)| *name));

        let mut words: Vec<(usize, Usage)> = self.words.iter().map(usage).enumerate().collect();
        words.retain(|(_, usage)| usage.count > 0);
        // A rare word is worth more if it is known to be in names, or is needed to find one.
        let worth = |form: usize, usage: &Usage| {
            usage.count + 3 * usage.named_articles() + 2 * u32::from(longest[form] > 0)
        };
        words.sort_by_key(|(form, usage)| Reverse(worth(*form, usage)));
        words.truncate(MAX_WORDS);

        let word_entry = |&(form, usage): &(usize, Usage)| {
            let facts = word_facts(&self.corpus.forms[form], usage, longest[form]);
            (self.corpus.forms[form].key, facts)
        };
        let words: Vec<_> = words.iter().map(word_entry).collect();
        let names: Vec<_> = names
            .into_iter()
            .map(|(key, _, usage)| (key, name_facts(usage)))
            .collect();
        Lexicon::new(&words, &names)
    }
}

/// A count on a scale from 0 to 1.
fn scaled(count: u32) -> f32 {
    ((count as f32).ln_1p() / 14.0).min(1.0)
}

fn word_facts(form: &Form, usage: Usage, longest_name: usize) -> WordFacts {
    // Each share is shrunk towards 0, and so also says how much evidence there is.
    let share = |part: u32, whole: u32| part as f32 / (whole as f32 + 0.5);
    WordFacts {
        frequency: scaled(usage.count),
        title_share: share(form.title, form.within),
        upper_share: share(form.upper, form.within),
        name_frequency: scaled(usage.named),
        class_shares: usage
            .articles
            .map(|articles| share(articles, usage.named_articles())),
        single_share: share(usage.whole, usage.named),
        longest_name,
    }
}

fn name_facts(usage: Usage) -> NameFacts {
    let usual = (0..CLASSES)
        .max_by_key(|&class| usage.articles[class])
        .unwrap_or(0);
    let class_share = usage.articles[usual] as f32 / usage.named_articles() as f32;
    NameFacts {
        class: NameClass::NAMES[usual],
        share: class_share * usage.named as f32 / (usage.count as f32 + 0.5),
    }
}
