//! Streams a corpus: one thread reads, the pool parses, and the caller gets paragraphs in order.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};

use foldhash::HashSet;
use phrasemark_io::{Error, Progress, Result, thousands};
use rayon::prelude::*;

use crate::dropped::MostlyDropped;
use crate::source::{Piece, Walker};
use crate::text::Text;
use crate::{Format, MAX_PHRASE, Overlap, Paragraph, PhraseList, Source, markup};

/// Bytes of source text parsed at once.
const BATCH: usize = 4 << 20;

/// How to read a corpus, and what to leave out of it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The documents' markup.
    pub format: Format,
    /// The field that holds the text of JSON Lines, with dots between the names of nested ones.
    pub text_field: Option<String>,
    /// Phrases to mark, wherever the text's own markup leaves their words free.
    pub phrases: PhraseList,
    /// Also marks an article's title, and the later mentions of each of its links.
    pub carry: bool,
    /// Keeps only the first of equal paragraphs, at 16 bytes of memory for each one kept.
    pub drop_repeats: bool,
    /// Stops at the end of the paragraph that reaches this many tokens.
    pub max_tokens: Option<u64>,
    /// Drops each article (in plain text, each paragraph) that shares a run with these documents.
    pub exclude: Overlap,
    /// Keeps the whole pages of a dump that was cut short, with a warning. Otherwise such a dump is an error.
    pub allow_truncated: bool,
}

/// What a corpus holds, and what was left out of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Stats {
    /// Files, archive members or pages read, dropped ones included.
    pub documents: u64,
    /// Paragraphs kept.
    pub paragraphs: u64,
    /// Tokens kept, punctuation included.
    pub tokens: u64,
    /// Phrases of 2 to 10 tokens.
    pub phrases: u64,
    /// Those phrases by length, from 2 tokens up.
    pub phrases_by_length: [u64; MAX_PHRASE - 1],
    /// Links of more than 10 tokens, read as plain words.
    pub long_phrases: u64,
    /// Tokens dropped for being over 200 bytes long.
    pub long_tokens: u64,
    /// Templates dropped, of which most are citations and boxes.
    pub dropped_templates: u64,
    /// Paragraphs dropped as repeats.
    pub repeated_paragraphs: u64,
    /// Articles (in plain text, paragraphs) dropped for sharing text with an evaluation document.
    pub overlapping: u64,
    /// If its phrases were found from counts: how many its text had marked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marked_phrases: Option<u64>,
    /// Those of them that were found, with the same edges.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found_again: Option<u64>,
}

impl Stats {
    /// The tokens that lie in phrases.
    pub fn phrase_tokens(&self) -> u64 {
        self.phrases_by_length
            .iter()
            .zip(2..)
            .map(|(count, length)| count * length)
            .sum()
    }

    /// An error if reading `sources` gave no token.
    #[doc(hidden)]
    pub fn refuse_empty(&self, sources: &[Source]) -> Result<()> {
        if self.tokens > 0 {
            return Ok(());
        }
        let why = if self.overlapping > 0 {
            "all of it repeats evaluation text"
        } else {
            "it is empty, or all markup"
        };
        let name = sources.first().map_or("the corpus".as_ref(), Source::name);
        Err(Error::in_file(
            name,
            format!("0 tokens read: {why}; give a corpus with running text"),
        ))
    }

    fn count(&mut self, paragraph: Paragraph) {
        self.paragraphs += 1;
        self.tokens += paragraph.tokens().len() as u64;
        for length in paragraph
            .units()
            .map(|unit| unit.tokens().len())
            .filter(|length| *length > 1)
        {
            self.count_phrase(length);
        }
    }

    pub(crate) fn count_phrase(&mut self, length: usize) {
        self.phrases += 1;
        self.phrases_by_length[length - 2] += 1;
    }
}

/// Gives `each` every paragraph of `sources`, in order. Progress is in bytes of the sources, or in
/// tokens when those are limited.
pub fn read(
    sources: &[Source],
    options: &ReadOptions,
    progress: Progress,
    mut each: impl FnMut(Paragraph) -> Result<()>,
) -> Result<Stats> {
    let size = sources
        .iter()
        .map(Source::size)
        .try_fold(0, |sum, size| (size > 0).then_some(sum + size));
    let bytes_read = AtomicU64::new(0);
    let mut stats = Stats::default();
    let mut seen = HashSet::default();
    let mut recoded = false;
    let mut listed = 0;
    let mut mostly_dropped = MostlyDropped::default();
    std::thread::scope(|scope| {
        let (sender, batches) = sync_channel(2);
        scope.spawn(|| send_batches(sources, options, &bytes_read, sender));
        // Returns whether to go on.
        let mut hand_on = |batch: Vec<(Piece, Result<Parsed>)>| {
            for (piece, parsed) in batch {
                let Parsed {
                    text,
                    overlapping,
                    fates,
                } = parsed?;
                listed += text.listed_phrases;
                recoded |= piece.recoded;
                mostly_dropped.add(&piece, &text);
                stats.documents += text.records.unwrap_or(piece.starts_document.into());
                stats.long_phrases += text.long_phrases;
                stats.long_tokens += text.long_tokens;
                stats.dropped_templates += text.dropped_templates;
                stats.overlapping += overlapping;
                for (paragraph, fate) in text.paragraphs().zip(fates) {
                    match fate {
                        Fate::Drop => continue,
                        Fate::KeepOnce(digest) if !seen.insert(digest) => {
                            stats.repeated_paragraphs += 1
                        }
                        Fate::Keep | Fate::KeepOnce(_) => {
                            stats.count(paragraph);
                            each(paragraph)?;
                        }
                    }
                    if options
                        .max_tokens
                        .is_some_and(|limit| stats.tokens >= limit)
                    {
                        return Ok(false);
                    }
                }
            }
            match options.max_tokens {
                Some(limit) => progress(stats.tokens, limit)?,
                None => progress(bytes_read.load(Ordering::Relaxed), size.unwrap_or(0))?,
            }
            Ok::<_, Error>(true)
        };
        // The pool parses each batch while this thread hands on the one before.
        let mut ready = Vec::new();
        for batch in batches {
            let pieces = match batch {
                Ok(pieces) => pieces,
                Err(error) => return if hand_on(ready)? { Err(error) } else { Ok(()) },
            };
            let (mut parsed, before) = (Vec::new(), std::mem::take(&mut ready));
            let goes_on = rayon::in_place_scope(|scope| {
                scope.spawn(|_| {
                    pieces
                        .par_iter()
                        .map(|piece| parse(piece, options))
                        .collect_into_vec(&mut parsed)
                });
                hand_on(before)
            });
            if !goes_on? {
                return Ok(());
            }
            ready.extend(pieces.into_iter().zip(parsed));
        }
        hand_on(ready).map(drop)
    })?;
    mostly_dropped.warn();
    if listed == 0 && !options.phrases.is_empty() {
        log::warn!(
            "none of the listed phrases occurs in the corpus; an entry with capitals matches only as it is written"
        );
    }
    if recoded {
        log::warn!(
            "some of the corpus is not UTF-8; such bytes are read as Latin-1 (Windows-1252)"
        );
    }
    if stats.long_tokens > 0 {
        log::warn!(
            "dropped {} tokens of over 200 bytes; text written without spaces needs segmenting first",
            thousands(stats.long_tokens)
        );
    }
    Ok(stats)
}

fn send_batches(
    sources: &[Source],
    options: &ReadOptions,
    bytes_read: &AtomicU64,
    sender: SyncSender<Result<Vec<Piece>>>,
) {
    let (mut batch, mut size) = (Vec::new(), 0);
    let emit = &mut |piece: Piece| {
        // An empty piece takes some room too.
        size += piece.text.len() + 256;
        batch.push(piece);
        if size < BATCH {
            return true;
        }
        size = 0;
        sender.send(Ok(std::mem::take(&mut batch))).is_ok()
    };
    let mut walker = Walker {
        options,
        format: options.format,
        bytes_read,
        emit,
    };
    let end = sources
        .iter()
        .map(|source| walker.source(source))
        .find(|outcome| !matches!(outcome, Ok(true)));
    // A failed send means that the receiver has all that it wants.
    let _ = sender.send(Ok(batch));
    if let Some(Err(error)) = end {
        let _ = sender.send(Err(error));
    }
}

enum Fate {
    Keep,
    /// Keep unless a paragraph with this digest came before.
    KeepOnce([u8; 16]),
    Drop,
}

struct Parsed {
    text: Text,
    overlapping: u64,
    fates: Vec<Fate>,
}

fn parse(piece: &Piece, options: &ReadOptions) -> Result<Parsed> {
    let is_article = piece.format.has_articles();
    let mut text = markup::parse(piece, options.text_field.as_deref())?;
    if options.carry && is_article {
        let stated_title = std::mem::take(&mut text.title);
        text.carry(piece.title(&stated_title));
    } else if options.carry {
        log::warn!(
            "links are carried only within articles of wikitext, WikiExtractor's output, HTML or Markdown, and some of the corpus is none of those"
        );
    }
    if !options.phrases.is_empty() {
        text.mark(&options.phrases);
    }
    if is_article
        && options
            .exclude
            .touches(text.paragraphs().flat_map(Paragraph::tokens))
    {
        return Ok(Parsed {
            text: Text::default(),
            overlapping: 1,
            fates: Vec::new(),
        });
    }
    let fate = |paragraph: Paragraph| {
        if !is_article && options.exclude.touches(paragraph.tokens()) {
            Fate::Drop
        } else if options.drop_repeats {
            let digest = blake3::hash(paragraph.source().as_bytes());
            Fate::KeepOnce(std::array::from_fn(|at| digest.as_bytes()[at]))
        } else {
            Fate::Keep
        }
    };
    let fates: Vec<Fate> = text.paragraphs().map(fate).collect();
    let overlapping = fates
        .iter()
        .filter(|fate| matches!(fate, Fate::Drop))
        .count() as u64;
    Ok(Parsed {
        text,
        overlapping,
        fates,
    })
}
