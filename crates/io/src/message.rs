//! Formats the parts of messages.

/// Formats a count with commas between thousands.
pub fn thousands(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

/// Quotes the start of a user's text for a message, with control characters made visible.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARACTERS: usize = 60;
    let start: String = text.chars().take(MAX_CHARACTERS).collect();
    let rest = if start.len() < text.len() { "..." } else { "" };
    let shown = printable(&start).replace('\u{feff}', r"\u{feff}");
    format!("`{shown}{rest}`")
}

/// A user's text with its control characters spelt out, so that none can steer the terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c.is_control() {
            true => shown.extend(c.escape_default()),
            false => shown.push(c),
        }
    }
    shown
}

/// Returns ``; did you mean `x`?`` for the word of `known` with the least edit distance from
/// `typed`, or an empty string if none is close. The first word wins a tie.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed = typed.to_lowercase();
    let max_distance = (typed.chars().count() / 3).clamp(1, 3);
    let mut best_word = None;
    let mut best_distance = max_distance + 1;
    for word in known {
        // Comparing lengths first is much cheaper, and a vocabulary may hold millions of words.
        if word.len().abs_diff(typed.len()) > 2 * max_distance {
            continue;
        }
        let distance = strsim::osa_distance(&typed, &word.to_lowercase());
        if distance < best_distance {
            best_word = Some(word);
            best_distance = distance;
        }
    }
    match best_word {
        Some(word) => format!("; did you mean {}?", excerpt(word)),
        None => String::new(),
    }
}
