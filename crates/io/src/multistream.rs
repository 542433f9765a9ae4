//! Decodes the streams of a multistream bzip2 file side by side. Wikimedia's dumps are such files.
//!
//! Each stream starts on a byte with a ten-byte signature, so the file can be cut into pieces
//! without decoding it. Whenever that does not work out, one sequential decoder takes over from the
//! start of the first piece that has not been read. So a file of one stream, a signature that occurs
//! by chance, and a damaged file all give the bytes and the error that they would on one thread.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::Arc;
use std::thread::JoinHandle;

use bzip2::bufread::MultiBzDecoder;
use memchr::memmem;

use crate::failed_reader::FailedReader;

/// A stream starts with `BZh`, a digit for its block size, and this mark of a block.
const BLOCK_MARK: &[u8] = b"\x31\x41\x59\x26\x53\x59";
const HEADER_BYTES: usize = 4;
/// The compressed bytes that are read at a time, and the least in a piece.
const PIECE_BYTES: usize = 1 << 17;
/// A stream that is longer than this is taken for the file's only one.
const MAX_PIECE_BYTES: usize = 8 << 20;
/// A piece that decodes to more than this is left to the sequential decoder, which holds little.
const MAX_DECODED_BYTES: u64 = 64 << 20;
/// More threads than this would outrun any parser of the text.
const MAX_THREADS: usize = 16;

/// Some whole streams, which a thread is decoding.
struct Piece {
    compressed: Arc<[u8]>,
    /// It gives `None` if the piece is not whole streams, or decodes to too much.
    decoder: JoinHandle<Option<Vec<u8>>>,
}

pub(crate) struct MultistreamDecoder<'a> {
    threads: usize,
    /// The decoded bytes that are being read.
    ready: Cursor<Vec<u8>>,
    /// The pieces that follow `ready`, in order.
    pieces: VecDeque<Piece>,
    /// The compressed bytes that follow `pieces`, and have been taken from `source`.
    uncut: Vec<u8>,
    source: Box<dyn Read + 'a>,
    /// Whether more pieces can be cut.
    is_cutting: bool,
    /// The decoder of all that follows `ready`, once it has taken over.
    sequential: Option<Box<dyn Read + 'a>>,
}

impl<'a> MultistreamDecoder<'a> {
    pub fn new(compressed: impl BufRead + 'a, threads: usize) -> Self {
        Self {
            threads: threads.min(MAX_THREADS),
            ready: Cursor::default(),
            pieces: VecDeque::new(),
            uncut: Vec::new(),
            source: Box::new(compressed),
            is_cutting: true,
            sequential: None,
        }
    }

    /// Makes the next piece `ready`, or else starts the sequential decoder.
    fn advance(&mut self) {
        // There is one piece more than threads, so that none is idle while the first is read.
        while self.is_cutting && self.pieces.len() <= self.threads {
            self.is_cutting = self.start_piece().is_some();
        }
        let mut undecoded = Vec::new();
        if let Some(piece) = self.pieces.pop_front() {
            if let Ok(Some(decoded)) = piece.decoder.join() {
                self.ready = Cursor::new(decoded);
                return;
            }
            undecoded.extend_from_slice(&piece.compressed);
        }
        for piece in self.pieces.drain(..) {
            undecoded.extend_from_slice(&piece.compressed);
        }
        undecoded.append(&mut self.uncut);
        let source = std::mem::replace(&mut self.source, Box::new(io::empty()));
        let rest = BufReader::new(Cursor::new(undecoded).chain(source));
        self.sequential = Some(Box::new(MultiBzDecoder::new(rest)));
    }

    /// Cuts off the next piece, and starts a thread on it. The file's last stream is never cut off.
    fn start_piece(&mut self) -> Option<()> {
        let length = self.find_cut()?;
        let compressed: Arc<[u8]> = self.uncut[..length].into();
        let input = compressed.clone();
        let decoder = std::thread::Builder::new()
            .spawn(move || decode(&input))
            .ok()?;
        self.uncut.drain(..length);
        self.pieces.push_back(Piece {
            compressed,
            decoder,
        });
        Some(())
    }

    /// Reads until `uncut` holds the start of a stream past [`PIECE_BYTES`], and returns its offset.
    fn find_cut(&mut self) -> Option<usize> {
        let mut searched = PIECE_BYTES;
        loop {
            if let Some(offset) = self.uncut.get(searched..).and_then(find_stream) {
                return Some(searched + offset);
            }
            if self.uncut.len() > MAX_PIECE_BYTES {
                return None;
            }
            // A signature may lie across the end of what has been read.
            let signature = HEADER_BYTES + BLOCK_MARK.len();
            searched = searched.max(self.uncut.len().saturating_sub(signature));
            let mut more = self.source.by_ref().take(PIECE_BYTES as u64);
            match more.read_to_end(&mut self.uncut) {
                Ok(0) => return None,
                Ok(_) => {}
                Err(error) => {
                    self.source = Box::new(FailedReader(error));
                    return None;
                }
            }
        }
    }
}

impl Read for MultistreamDecoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.ready.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            match &mut self.sequential {
                Some(decoder) => return decoder.read(buffer),
                None => self.advance(),
            }
        }
    }
}

/// The offset of the first signature of a stream.
fn find_stream(bytes: &[u8]) -> Option<usize> {
    let mut starts =
        memmem::find_iter(bytes, BLOCK_MARK).filter_map(|mark| mark.checked_sub(HEADER_BYTES));
    starts.find(|start| matches!(bytes[*start..], [b'B', b'Z', b'h', b'1'..=b'9', ..]))
}

fn decode(compressed: &[u8]) -> Option<Vec<u8>> {
    let mut decoded = Vec::new();
    let mut decoder = MultiBzDecoder::new(compressed).take(MAX_DECODED_BYTES);
    decoder.read_to_end(&mut decoded).ok()?;
    (decoder.limit() > 0).then_some(decoded)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// Bytes that do not compress, so that a few short streams fill several pieces.
    fn noise(length: usize, mut state: u64) -> Vec<u8> {
        let next = |_| {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            (state >> 56) as u8
        };
        (0..length).map(next).collect()
    }

    fn stream(bytes: &[u8]) -> Vec<u8> {
        let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    }

    fn streams(count: u64) -> Vec<u8> {
        (0..count)
            .flat_map(|seed| stream(&noise(50_000, seed)))
            .collect()
    }

    /// The bytes that were read, and the error that ended them, if any.
    fn outcome(mut decoder: impl Read) -> (Vec<u8>, Option<String>) {
        let mut bytes = Vec::new();
        let error = decoder.read_to_end(&mut bytes).err();
        (bytes, error.map(|error| error.to_string()))
    }

    #[test]
    fn whole_files_give_what_the_sequential_decoder_does() {
        let with_empty_streams = [stream(b""), streams(4), stream(b""), streams(3)].concat();
        for file in [
            streams(1),
            streams(14),
            with_empty_streams,
            stream(&noise(400_000, 1)),
        ] {
            let expected = outcome(MultiBzDecoder::new(&file[..]));
            assert!(!expected.0.is_empty() && expected.1.is_none());
            for threads in [2, 5] {
                assert!(outcome(MultistreamDecoder::new(&file[..], threads)) == expected);
            }
        }
    }

    #[test]
    fn many_streams_are_really_cut_into_pieces() {
        let file = streams(14);
        let mut decoder = MultistreamDecoder::new(&file[..], 2);
        decoder.read_exact(&mut [0]).unwrap();
        assert_eq!(decoder.pieces.len(), 2);
    }

    #[test]
    fn damaged_files_give_the_streams_before_the_fault_and_the_same_error() {
        let whole = streams(14);
        let text = outcome(MultiBzDecoder::new(&whole[..])).0;
        let middle = whole.len() / 2 + 20_000;
        let mut flipped = whole.clone();
        flipped[middle] ^= 0x55;
        let false_start = [&whole[..middle], b"BZh9", BLOCK_MARK, &whole[middle..]].concat();
        let with_garbage = [&whole[..], b"not a stream"].concat();
        for file in [whole[..middle].to_vec(), flipped, false_start, with_garbage] {
            let (bytes, error) = outcome(MultistreamDecoder::new(&file[..], 2));
            assert_eq!(error, outcome(MultiBzDecoder::new(&file[..])).1);
            assert!(error.is_some() && bytes.starts_with(&text[..7 * 50_000]));
        }
    }

    #[test]
    fn a_failed_read_comes_after_the_streams_before_it() {
        let file = streams(8);
        let failing = file.chain(FailedReader(io::Error::other("the disk is gone")));
        let (bytes, error) = outcome(MultistreamDecoder::new(BufReader::new(failing), 2));
        assert_eq!(bytes.len(), 8 * 50_000);
        assert_eq!(error.as_deref(), Some("the disk is gone"));
    }
}
