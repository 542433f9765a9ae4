//! Recognises a file of word vectors from the layout of its first rows.

/// Whether the bytes start word2vec's text or binary format, or GloVe's.
pub(super) fn is_word_vectors(head: &[u8]) -> bool {
    let Some(dim) = dim_in_header(head) else {
        return text_dim(head).is_some_and(|dim| dim > 1) || is_cut_text_row(head);
    };
    let mut header_and_rows = head.splitn(2, |byte| *byte == b'\n');
    let rows = header_and_rows.nth(1).unwrap_or_default();
    text_dim(rows) == Some(dim) || is_cut_text_row(rows) || starts_with_binary_row(rows, dim)
}

/// The second number of a first line that holds just two.
fn dim_in_header(head: &[u8]) -> Option<usize> {
    let line = &head[..memchr::memchr(b'\n', head)?];
    let (words, dim) = str::from_utf8(line).ok()?.split_once(' ')?;
    words.parse::<u64>().ok()?;
    dim.parse().ok()
}

fn is_decimal(field: &str) -> bool {
    field.contains(['.', 'e']) && field.parse::<f32>().is_ok()
}

/// Whether the bytes are a word and then decimals, in a row so long that its end is not among them.
fn is_cut_text_row(rows: &[u8]) -> bool {
    const LEAST_VALUES: usize = 1000;
    if rows.contains(&b'\n') {
        return false;
    }
    let text = String::from_utf8_lossy(rows);
    let fields: Vec<&str> = text.split(' ').collect();
    if fields.len() <= LEAST_VALUES {
        return false;
    }
    // The first field is the word, and the last may be cut short.
    let values = &fields[1..fields.len() - 1];
    values.iter().copied().all(is_decimal)
}

/// How many decimals follow the word on every whole line, if that is all that the lines hold.
fn text_dim(rows: &[u8]) -> Option<usize> {
    let last_line_end = memchr::memrchr(b'\n', rows)?;
    let whole_lines = str::from_utf8(&rows[..last_line_end]).ok()?;
    let mut dim = None;
    for line in whole_lines.split('\n') {
        let (_word, values) = line.split_once(' ')?;
        let count = values.split(' ').count();
        if dim.is_some_and(|dim| dim != count) || !values.split(' ').all(is_decimal) {
            return None;
        }
        dim = Some(count);
    }
    dim
}

/// A binary row is a word, a space, four bytes for each value, and a line end.
fn starts_with_binary_row(rows: &[u8], dim: usize) -> bool {
    let Some(space) = memchr::memchr(b' ', rows) else {
        return false;
    };
    let is_text = rows.utf8_chunks().nth(1).is_none() && !rows.contains(&0);
    let value_bytes = dim.saturating_mul(size_of::<f32>());
    !is_text && rows[space + 1..].get(value_bytes) == Some(&b'\n')
}
