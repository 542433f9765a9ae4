//! Changes a container's parts behind its digest, for the tests of each kind of model.

/// The length of the magic bytes, the kind and the format.
const PREAMBLE: usize = 16;

/// Ways to damage one part.
pub(crate) const CHANGES: &[fn(&mut Vec<u8>)] = &[
    Vec::clear,
    |part| part.truncate(part.len() / 8 * 4),
    |part| part.extend([0; 4]),
    |part| part.fill(0),
    |part| part.fill(0x7e),
    |part| part.fill(0xff),
    |part| {
        part.iter_mut()
            .take(1)
            .for_each(|byte| *byte = byte.wrapping_add(1))
    },
];

pub(crate) fn parts_of(bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut rest = &bytes[PREAMBLE..bytes.len() - blake3::OUT_LEN];
    let mut parts = Vec::new();
    while let Some(length) = rest.split_off(..8) {
        let length = u64::from_le_bytes(length.try_into().unwrap());
        parts.push(rest.split_off(..length as usize).unwrap().to_vec());
    }
    parts
}

/// A container of the same kind as `original`, with these parts.
pub(crate) fn with_valid_digest(original: &[u8], parts: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = original[..PREAMBLE].to_vec();
    for part in parts {
        bytes.extend((part.len() as u64).to_le_bytes());
        bytes.extend(part);
    }
    let digest = blake3::hash(&bytes);
    [&bytes, &digest.as_bytes()[..]].concat()
}
