//! Copying, comparing and testing a few bytes without calling the C library.

const WORD: usize = size_of::<u64>();
const HALF: usize = size_of::<u32>();

/// `memmove`.
///
/// # Safety
/// Both ranges must be valid for `len` bytes.
#[inline(always)]
pub unsafe fn copy(from: *const u8, to: *mut u8, len: usize) {
    /// Two loads that overlap cover any length from one `T` to two.
    #[inline(always)]
    unsafe fn ends<T>(from: *const u8, to: *mut u8, len: usize) {
        let last = len - size_of::<T>();
        // SAFETY: the caller's promise.
        unsafe {
            let (head, tail) = (from.cast::<T>().read_unaligned(), from.add(last).cast::<T>().read_unaligned());
            to.cast::<T>().write_unaligned(head);
            to.add(last).cast::<T>().write_unaligned(tail);
        }
    }
    // SAFETY: the caller's promise.
    unsafe {
        match len {
            33.. => to.copy_from(from, len),
            16.. => ends::<u128>(from, to, len),
            WORD.. => ends::<u64>(from, to, len),
            HALF.. => ends::<u32>(from, to, len),
            2.. => ends::<u16>(from, to, len),
            1 => *to = *from,
            0 => {}
        }
    }
}

#[inline(always)]
pub fn equal(ours: &[u8], theirs: &[u8]) -> bool {
    #[inline(always)]
    fn ends<const N: usize>(ours: &[u8], theirs: &[u8]) -> bool {
        ours.first_chunk::<N>() == theirs.first_chunk() && ours.last_chunk::<N>() == theirs.last_chunk()
    }
    ours.len() == theirs.len()
        && match ours.len() {
            17.. => std::ptr::eq(ours, theirs) || ours == theirs,
            WORD.. => ends::<WORD>(ours, theirs),
            HALF.. => ends::<HALF>(ours, theirs),
            2.. => ends::<2>(ours, theirs),
            _ => ours.first() == theirs.first(),
        }
}

#[inline(always)]
pub fn is_ascii(bytes: &[u8]) -> bool {
    const HIGH_BITS: u64 = u64::from_ne_bytes([0x80; WORD]);
    let all = match (bytes, bytes.first_chunk().zip(bytes.last_chunk()), bytes.first_chunk().zip(bytes.last_chunk())) {
        _ if bytes.len() > 2 * WORD => return bytes.is_ascii(),
        (_, Some((&head, &tail)), _) => u64::from_ne_bytes(head) | u64::from_ne_bytes(tail),
        (_, _, Some((&head, &tail))) => (u32::from_ne_bytes(head) | u32::from_ne_bytes(tail)).into(),
        ([first, .., last], ..) => (first | bytes[1] | last).into(),
        ([only], ..) => (*only).into(),
        ([], ..) => 0,
    };
    all & HIGH_BITS == 0
}

/// Most texts that are compared differ at once.
#[inline(always)]
pub fn compare(ours: &[u8], theirs: &[u8]) -> std::cmp::Ordering {
    ours.first().cmp(&theirs.first()).then_with(|| match ours.len().min(theirs.len()) {
        ..=1 => ours.len().cmp(&theirs.len()),
        _ => ours.cmp(theirs),
    })
}

#[test]
fn a_high_bit_is_found_in_any_place() {
    for len in 0..20 {
        assert!(is_ascii(&vec![0x7f; len]));
        assert!((0..len).all(|at| !is_ascii(&Vec::from_iter((0..len).map(|index| if index == at {
            0x80
        } else {
            0
        })))));
    }
}
