//! Copying and comparing a few bytes without calling the C library.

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

/// Most texts that are compared differ at once.
#[inline(always)]
pub fn compare(ours: &[u8], theirs: &[u8]) -> std::cmp::Ordering {
    ours.first().cmp(&theirs.first()).then_with(|| match ours.len().min(theirs.len()) {
        ..=1 => ours.len().cmp(&theirs.len()),
        _ => ours.cmp(theirs),
    })
}
