//! fastText's vectors for character n-grams (Bojanowski et al. 2017).

/// fastText's default is 6.
const MAX_LENGTH: u32 = 100;

/// A row for each bucket that n-grams are hashed into.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Subwords {
    /// Of the shortest and the longest n-grams, in characters.
    pub lengths: [u32; 2],
    dim: usize,
    pub values: Vec<f32>,
}

impl Subwords {
    /// `None` unless `values` are whole rows of finite numbers.
    pub fn new(lengths: [u32; 2], dim: usize, values: Vec<f32>) -> Option<Self> {
        let whole = !values.is_empty()
            && values.len().is_multiple_of(dim)
            && values.iter().all(|value| value.is_finite());
        (whole && lengths[1] <= MAX_LENGTH).then_some(Self {
            lengths,
            dim,
            values,
        })
    }

    /// The row of its own that gives a word the mean `whole`.
    pub fn own_row(&self, word: &[u8], whole: &[f32]) -> Vec<f32> {
        let mut own = whole.to_vec();
        for_each_hash(word, self.lengths, |hash| {
            own.iter_mut()
                .zip(whole.iter().zip(self.row(hash)))
                .for_each(|(own, (whole, part))| *own += whole - part)
        });
        own
    }

    fn row(&self, hash: u32) -> &[f32] {
        &self.values[hash as usize % (self.values.len() / self.dim) * self.dim..][..self.dim]
    }

    /// The mean of a word's own row, if it has one, and its n-grams' rows. `None` if there is no row.
    pub fn mean(&self, word: &[u8], own: Option<&[f32]>) -> Option<Vec<f32>> {
        let (mut sum, mut count) = (
            own.map_or_else(|| vec![0.0; self.dim], <[f32]>::to_vec),
            usize::from(own.is_some()),
        );
        for_each_hash(word, self.lengths, |hash| {
            sum.iter_mut()
                .zip(self.row(hash))
                .for_each(|(sum, value)| *sum += value);
            count += 1;
        });
        let scale = (1.0 / count as f64) as f32;
        sum.iter_mut().for_each(|value| *value *= scale);
        (count > 0 && sum.iter().all(|value| value.is_finite())).then_some(sum)
    }
}

/// Hashes each n-gram of `<word>` as fastText does. The brackets are no n-grams alone.
pub fn for_each_hash(word: &[u8], [shortest, longest]: [u32; 2], mut each: impl FnMut(u32)) {
    let marked = [b"<", word, b">"].concat();
    let characters: Vec<&[u8]> = marked.chunk_by(|_, next| next & 0xc0 == 0x80).collect();
    for start in 0..characters.len() {
        let mut hash = 2_166_136_261_u32;
        for (character, length) in characters[start..].iter().zip(1..=longest) {
            // FNV-1a, but that fastText extends each byte's sign.
            hash = character.iter().fold(hash, |hash, byte| {
                (hash ^ *byte as i8 as u32).wrapping_mul(16_777_619)
            });
            if length >= shortest && (length > 1 || (start > 0 && start + 1 < characters.len())) {
                each(hash);
            }
        }
    }
}
