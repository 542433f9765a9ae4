//! Typographic characters, as the task data writes them.

/// Adds a character in the plain typography of the task data.
pub fn push_plain(c: char, out: &mut String) {
    match c {
        '‘' | '’' | '‚' | '‛' | '′' => out.push('\''),
        '“' | '”' | '„' | '‟' | '″' => out.push('"'),
        '‐' | '‑' | '‒' | '–' | '−' => out.push('-'),
        '—' | '―' => out.push_str(" -- "),
        '…' => out.push_str(" ... "),
        '\u{ad}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' => {}
        _ if c.is_whitespace() || c.is_control() || c == '\u{200b}' => out.push(' '),
        _ => out.push(c),
    }
}
