//! Streams a corpus: one thread reads, the pool parses, and the caller gets paragraphs in order.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use foldhash::HashSet;
use phrasemark_io::internal::{BulkRead, thousands};
use phrasemark_io::{Error, Progress, Result};
use rayon::prelude::*;

use crate::dropped::DroppedText;
use crate::options::ReadOptions;
use crate::paragraph::Paragraph;
use crate::parse::{Filter, ParagraphDigest, Parsed, parse};
use crate::piece::Piece;
use crate::source::Source;
use crate::stats::Stats;
use crate::walk::walk;

/// How much source text is parsed at once.
const BATCH_BYTES: usize = 4 << 20;
/// What a piece adds to a batch besides its text, so that a batch of empty pieces is bounded too.
const PIECE_OVERHEAD_BYTES: usize = 256;
/// How many batches the reading thread may be ahead of the parsers.
const QUEUED_BATCHES: usize = 2;

/// Gives `each` every paragraph of `sources`, in order. Progress is in bytes of the sources, or in
/// tokens when those are limited.
pub fn read(
    sources: &[Source],
    options: &ReadOptions,
    progress: Progress,
    each: impl FnMut(Paragraph) -> Result<()>,
) -> Result<Stats> {
    let bytes_read = AtomicU64::new(0);
    let mut consumer = Consumer {
        each,
        options,
        progress,
        bytes_read: &bytes_read,
        total_bytes: total_size(sources).unwrap_or(0),
        stats: Stats::default(),
        seen: HashSet::default(),
        listed_phrases: 0,
        has_latin1: false,
        dropped_text: DroppedText::default(),
    };
    let bulk = BulkRead {
        counter: &bytes_read,
        threads: rayon::current_num_threads(),
    };
    std::thread::scope(|scope| {
        let (sender, receiver) = sync_channel(QUEUED_BATCHES);
        scope.spawn(|| send_batches(sources, options, bulk, sender));
        consumer.receive_batches(receiver)
    })?;
    Ok(consumer.finish())
}

/// Fails if reading `sources` gave no token.
pub fn require_tokens(stats: &Stats, sources: &[Source]) -> Result<()> {
    if stats.tokens > 0 {
        return Ok(());
    }
    let reason = if stats.overlapping > 0 {
        "all of it repeats evaluation text"
    } else {
        "it is empty, or all markup"
    };
    let problem = format!("0 tokens read: {reason}; give a corpus with running text");
    Err(Error::in_file(Source::name_of(sources), problem))
}

/// The bytes in all the sources, if each one's size is known.
fn total_size(sources: &[Source]) -> Option<u64> {
    sources.iter().map(Source::size).sum()
}

/// The work of the reading thread. An error is sent after the pieces that came before it.
fn send_batches(
    sources: &[Source],
    options: &ReadOptions,
    bulk: BulkRead,
    sender: SyncSender<Result<Vec<Piece>>>,
) {
    let mut batch = Vec::new();
    let mut batch_bytes = 0;
    let outcome = walk(sources, options, bulk, &mut |piece| {
        batch_bytes += piece.text.len() + PIECE_OVERHEAD_BYTES;
        batch.push(piece);
        if batch_bytes < BATCH_BYTES {
            return Continue(());
        }
        batch_bytes = 0;
        match sender.send(Ok(std::mem::take(&mut batch))) {
            Ok(()) => Continue(()),
            Err(_) => Break(()),
        }
    });
    // A send fails only when the receiver has all that it wants.
    let _ = sender.send(Ok(batch));
    if let Err(error) = outcome {
        let _ = sender.send(Err(error));
    }
}

/// Pieces, and the result of parsing each.
#[derive(Default)]
struct ParsedBatch {
    pieces: Vec<Piece>,
    results: Vec<Result<Parsed>>,
}

impl ParsedBatch {
    fn new(pieces: Vec<Piece>, options: &ReadOptions) -> Self {
        let results = pieces
            .par_iter()
            .map(|piece| parse(piece, options))
            .collect();
        Self { pieces, results }
    }
}

/// The work of the calling thread, which must see the paragraphs in order: it drops repeats,
/// counts, and calls `each`.
struct Consumer<'a, F> {
    each: F,
    options: &'a ReadOptions,
    progress: Progress<'a>,
    bytes_read: &'a AtomicU64,
    /// The size of the sources, or 0 if it is unknown.
    total_bytes: u64,
    stats: Stats,
    seen: HashSet<ParagraphDigest>,
    listed_phrases: u64,
    has_latin1: bool,
    dropped_text: DroppedText,
}

impl<F: FnMut(Paragraph) -> Result<()>> Consumer<'_, F> {
    /// The pool parses each batch while this thread consumes the one before.
    fn receive_batches(&mut self, batches: Receiver<Result<Vec<Piece>>>) -> Result<()> {
        let options = self.options;
        let mut ready = ParsedBatch::default();
        let mut outcome = Ok(());
        for batch in batches {
            let pieces = match batch {
                Ok(pieces) => pieces,
                Err(error) => {
                    outcome = Err(error);
                    break;
                }
            };
            let previous = std::mem::take(&mut ready);
            let flow = rayon::in_place_scope(|scope| {
                scope.spawn(|_| ready = ParsedBatch::new(pieces, options));
                self.consume_batch(previous)
            })?;
            if flow.is_break() {
                return Ok(());
            }
        }
        match self.consume_batch(ready)? {
            // An error in the text beyond the token limit does not count.
            Break(()) => Ok(()),
            Continue(()) => outcome,
        }
    }

    /// Breaks at the token limit.
    fn consume_batch(&mut self, batch: ParsedBatch) -> Result<ControlFlow<()>> {
        for (piece, parsed) in batch.pieces.into_iter().zip(batch.results) {
            let parsed = parsed?;
            self.count_piece(&piece, &parsed);
            if self.consume_paragraphs(&parsed)?.is_break() {
                return Ok(Break(()));
            }
        }
        match self.options.max_tokens {
            Some(limit) => (self.progress)(self.stats.tokens, limit)?,
            None => (self.progress)(self.bytes_read.load(Ordering::Relaxed), self.total_bytes)?,
        }
        Ok(Continue(()))
    }

    fn count_piece(&mut self, piece: &Piece, parsed: &Parsed) {
        let text = &parsed.text;
        self.listed_phrases += parsed.listed_phrases;
        self.has_latin1 |= piece.has_latin1;
        self.dropped_text.add(piece, text);
        self.stats.documents += text.records.unwrap_or(u64::from(piece.starts_document));
        self.stats.long_phrases += text.long_phrases;
        self.stats.long_tokens += text.long_tokens;
        self.stats.dropped_templates += text.dropped_templates;
        self.stats.overlapping += parsed.overlapping;
    }

    fn consume_paragraphs(&mut self, parsed: &Parsed) -> Result<ControlFlow<()>> {
        let token_limit = self.options.max_tokens.unwrap_or(u64::MAX);
        for (paragraph, filter) in parsed.text.paragraphs().zip(&parsed.filters) {
            let is_repeat = match filter {
                Filter::Drop => continue,
                Filter::Keep => false,
                Filter::KeepOnce(digest) => !self.seen.insert(*digest),
            };
            if is_repeat {
                self.stats.repeated_paragraphs += 1;
            } else {
                self.stats.count_paragraph(paragraph);
                (self.each)(paragraph)?;
            }
            if self.stats.tokens >= token_limit {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    /// Logs the warnings about the corpus as a whole.
    fn finish(self) -> Stats {
        self.dropped_text.warn();
        if self.listed_phrases == 0 && !self.options.phrases.is_empty() {
            log::warn!(
                "none of the listed phrases occurs in the corpus; an entry with capitals matches \
                 only as it is written"
            );
        }
        if self.has_latin1 {
            log::warn!(
                "some of the corpus is not UTF-8; such bytes are read as Latin-1 (Windows-1252)"
            );
        }
        if self.stats.long_tokens > 0 {
            log::warn!(
                "dropped {} tokens of over 200 bytes; text written without spaces needs segmenting \
                 first",
                thousands(self.stats.long_tokens)
            );
        }
        self.stats
    }
}
