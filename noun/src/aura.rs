//! Auras, the names of the ways to read an atom.

/// `+fitz`: whether an atom of aura `have` may be used as one of aura `need`.
pub fn aura_fits(need: &[u8], have: &[u8]) -> bool {
    let ((need, room), (have, size)) = (name_and_size(need), name_and_size(have));
    size.zip(room).is_none_or(|(size, room)| size <= room)
        && need.iter().zip(have).all(|(a, b)| a == b)
}

/// A final capital letter is a size.
fn name_and_size(aura: &[u8]) -> (&[u8], Option<u8>) {
    let [name @ .., size @ b'A'..=b'Z'] = aura else { return (aura, None) };
    (&name[..name.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)], Some(*size))
}
