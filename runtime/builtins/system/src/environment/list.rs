//! The C library's `environ`, changed so that other native threads can read it meanwhile.
//!
//! `getenv` takes no lock, and the compiler, the resolver, OpenSSL and extensions all call it on threads of their own.
//! `setenv` may free the list under them. Here no list or entry is ever freed, and each store leaves a whole list.

use std::collections::BTreeSet;
use std::ffi::{CStr, CString, c_char};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};

type Slot = AtomicPtr<c_char>;

// SAFETY: `environ` is a pointer to pointers, and atomics have the layout of those.
unsafe extern "C" {
    safe static environ: AtomicPtr<Slot>;
}

pub struct List {
    /// Where the list is, unless C code has moved it. It creeps towards the end as variables are removed.
    area: &'static [Slot],
    /// Every entry made so far, so that setting a value again costs no memory.
    entries: BTreeSet<&'static CStr>,
}

pub fn lock() -> MutexGuard<'static, List> {
    static LIST: Mutex<List> = Mutex::new(List { area: &[], entries: BTreeSet::new() });
    LIST.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The list, without the null that ends it.
fn slots() -> &'static [Slot] {
    let start = environ.load(SeqCst);
    if start.is_null() {
        return &[];
    }
    // SAFETY: a null ends the list.
    unsafe {
        std::slice::from_raw_parts(start, (0..).take_while(|&at| !(*start.add(at)).load(SeqCst).is_null()).count())
    }
}

fn entry(slot: &Slot) -> &'static CStr {
    // SAFETY: the slots before the end hold C strings.
    unsafe { CStr::from_ptr(slot.load(SeqCst)) }
}

fn value_in(slot: &Slot, name: &[u8]) -> Option<&'static [u8]> {
    // SAFETY: a C string has a first byte. That tells most entries apart without measuring them.
    name.first().filter(|&&first| first == unsafe { *slot.load(SeqCst).cast::<u8>() })?;
    entry(slot).to_bytes().strip_prefix(name)?.strip_prefix(b"=")
}

fn publish(first: &'static Slot) {
    environ.store(std::ptr::from_ref(first).cast_mut(), SeqCst);
}

impl List {
    pub fn get(&self, name: &[u8]) -> Option<&'static [u8]> {
        slots().iter().find_map(|slot| value_in(slot, name))
    }

    /// The names and values.
    pub fn pairs(&self) -> Vec<(&'static [u8], &'static [u8])> {
        let split = |text: &'static [u8]| memchr::memchr(b'=', text).map(|at| (&text[..at], &text[at + 1..]));
        slots().iter().filter_map(|slot| split(entry(slot).to_bytes())).collect()
    }

    pub fn set(&mut self, name: &CStr, value: &CStr) {
        let text = CString::new([name.to_bytes(), b"=", value.to_bytes()].concat()).expect("parts without a null");
        let entry = self.intern(&text);
        match slots().iter().find(|slot| value_in(slot, name.to_bytes()).is_some()) {
            Some(slot) => slot.store(entry, SeqCst),
            None => {
                let (list, len) = self.with_room();
                list[len + 1].store(null_mut(), SeqCst);
                list[len].store(entry, SeqCst);
            }
        }
    }

    /// The entries before it move up, so a reader misses none and sees no slot turn null.
    pub fn remove(&mut self, name: &[u8]) {
        while let Some(position) = slots().iter().position(|slot| value_in(slot, name).is_some()) {
            let (list, _) = self.with_room();
            (0..position).rev().for_each(|at| list[at + 1].store(list[at].load(SeqCst), SeqCst));
            publish(&list[1]);
        }
    }

    /// Copies the entries out of the memory where the kernel put them.
    pub fn copy_entries(&mut self) {
        slots().iter().for_each(|slot| slot.store(self.intern(entry(slot)), SeqCst));
    }

    fn intern(&mut self, text: &CStr) -> *mut c_char {
        let kept = self.entries.get(text).copied().unwrap_or_else(|| Box::leak(text.into()));
        self.entries.insert(kept);
        kept.as_ptr().cast_mut()
    }

    /// The area from the list's start on, with room for one more entry, and the list's length.
    fn with_room(&mut self) -> (&'static [Slot], usize) {
        let list = slots();
        let needed = list.len() + 2;
        let offset = list.as_ptr().addr().wrapping_sub(self.area.as_ptr().addr()) / size_of::<Slot>();
        let start = Some(offset).filter(|&offset| offset < self.area.len());
        if let Some(rest) = start.map(|start| &self.area[start..]).filter(|rest| rest.len() >= needed) {
            return (rest, list.len());
        }
        if start.unwrap_or(self.area.len()) < 2 * needed {
            self.area = Vec::leak(std::iter::repeat_with(Slot::default).take(8 * needed).collect());
        }
        self.area[list.len()].store(null_mut(), SeqCst);
        self.area.iter().zip(list).for_each(|(slot, old)| slot.store(old.load(SeqCst), SeqCst));
        publish(&self.area[0]);
        (self.area, list.len())
    }
}
