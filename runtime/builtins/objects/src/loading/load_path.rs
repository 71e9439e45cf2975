//! `$LOAD_PATH`, resolved once for as long as it stays the same.

use super::installation::installation;
use super::paths::{Bytes, as_path, bytes_of, expand, plain_path, real_path, to_path};
use foldhash::{HashMap, HashSet};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use tancho_vm::backtrace::path_string;
use tancho_vm::{Array, R, Str, Value, class, heap, id, primitive, ruby};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Ordinary,
    /// Part of an installed gem. Nothing adds files there, so one listing can answer for it.
    InstalledGem,
    /// The standard library's Ruby files.
    Standard,
    /// The standard library's extensions.
    Native,
}

pub struct Folder {
    entry: Value,
    /// The entry's text, if that is absolute. Otherwise its expansion, which depends on the working folder.
    spelling: Bytes,
    /// The entry is an absolute path, and frozen.
    is_settled: bool,
    /// Without symbolic links, if it exists.
    pub path: Bytes,
    pub role: Role,
    /// None if it cannot be listed.
    children: OnceCell<Option<HashSet<Bytes>>>,
}

#[derive(Default)]
pub struct Folders {
    pub list: Vec<Rc<Folder>>,
    /// Every spelling of each.
    names: HashSet<Bytes>,
    /// By the name of a file or folder, the places in `list` that may have it.
    holders: RefCell<HashMap<Bytes, Rc<[usize]>>>,
}

tancho_vm::shared! {
    static ENTRIES: Array = heap::keep_forever(Array::new());
    static HAS_STANDARD_FOLDERS: Cell<bool> = const { Cell::new(false) };
    static RESOLVED: RefCell<Rc<Folders>> = RefCell::default();
    /// Keeps the entries of `RESOLVED` alive, since they are compared by identity.
    static RESOLVED_ENTRIES: Array = heap::keep_forever(Array::new());
    static GEM_FOLDERS: RefCell<HashSet<Bytes>> = RefCell::default();
}

/// The Array that programs see.
pub fn entries() -> Array {
    let entries = ENTRIES.with(|entries| *entries);
    if !HAS_STANDARD_FOLDERS.replace(true) {
        for folder in installation().folders() {
            let entry = path_string(bytes_of(&folder));
            // RubyGems inserts its folders before the first that has this.
            entry.value().init_ivar(id!("@gem_prelude_index"), entry.value());
            entries.push(entry.freeze());
        }
    }
    entries
}

/// For `-I` and `RUBYLIB`.
pub fn prepend_folders(folders: Array) {
    ENTRIES.with(|entries| entries.splice(0, 0, folders.as_slice()));
}

/// Gives `$LOAD_PATH` its one method.
pub fn define_methods() {
    let (name, entries) = (id!("resolve_feature_path"), ENTRIES.with(|entries| *entries));
    if let (Some(method), Ok(singleton)) = (primitive!(Loading).class_id().find_method(name), entries.singleton_class())
    {
        singleton.define(name, method.body, method.visibility);
    }
    // The tiers care about arrays that change class while a program runs, which this one has not.
    class::ARRAY.edit().has_singleton_instances = false;
}

/// Call it before the folder joins `$LOAD_PATH`.
#[ruby("Primitive::Loading.note_gem_folder")]
fn note_gem_folder(_: Value, folder: Str) {
    GEM_FOLDERS.with_borrow_mut(|all| all.insert(folder.bytes().to_vec()));
}

fn spelling_of(entry: Value) -> R<Bytes> {
    let text = plain_path(entry).map_or_else(|| to_path(entry), Ok)?;
    Ok(if text.bytes().starts_with(b"/") { text.bytes().to_vec() } else { expand(text.bytes()) })
}

impl Folder {
    fn new(entry: Value, spelling: Bytes) -> Folder {
        let expanded = expand(&spelling);
        let path = real_path(&expanded).unwrap_or(expanded);
        let role = match as_path(&path) {
            path if path == installation().standard => Role::Standard,
            path if path == installation().native => Role::Native,
            _ if GEM_FOLDERS.with_borrow(|all| all.contains(&spelling)) => Role::InstalledGem,
            _ => Role::Ordinary,
        };
        // As in CRuby, a String is frozen once it has been searched.
        let is_settled = entry.cast::<Str>().is_some_and(|text| text.freeze().is_frozen() && text.bytes() == spelling);
        Folder { entry, spelling, is_settled, path, role, children: OnceCell::new() }
    }

    fn stands_for(&self, entry: Value) -> R<bool> {
        Ok(entry == self.entry && (self.is_settled || spelling_of(entry)? == self.spelling))
    }

    /// False if it is known, without a look at the disk, to have no such file or folder.
    fn may_have(&self, child: &[u8]) -> bool {
        let list = || {
            let found = as_path(&self.path).read_dir().ok()?;
            found.map(|child| Some(child.ok()?.file_name().into_encoded_bytes())).collect()
        };
        self.role != Role::InstalledGem
            || self.children.get_or_init(list).as_ref().is_none_or(|all| all.contains(child))
    }
}

impl Folders {
    pub fn contains(&self, folder: &[u8]) -> bool {
        self.names.contains(folder)
    }

    /// The places in `list` that may have `child`, as far as the listings tell. With none, all places.
    pub fn holders_of(&self, child: Option<&[u8]>) -> Rc<[usize]> {
        const MOST_REMEMBERED: usize = 4096;
        let Some(child) = child else { return (0..self.list.len()).collect() };
        let mut holders = self.holders.borrow_mut();
        holders.get(child).cloned().unwrap_or_else(|| {
            if holders.len() == MOST_REMEMBERED {
                holders.clear();
            }
            let places = (0..self.list.len()).filter(|&place| self.list[place].may_have(child)).collect();
            holders.entry(child.to_vec()).or_insert(places).clone()
        })
    }

    fn stand_for(&self, entries: Array) -> R<bool> {
        for (folder, entry) in self.list.iter().zip(entries.iter()) {
            if !folder.stands_for(entry)? {
                return Ok(false);
            }
        }
        Ok(self.list.len() == entries.len())
    }
}

pub fn folders() -> R<Rc<Folders>> {
    let earlier = RESOLVED.with_borrow(Rc::clone);
    if earlier.stand_for(entries())? {
        return Ok(earlier);
    }
    let known: HashMap<u64, &Rc<Folder>> = earlier.list.iter().map(|folder| (folder.entry.bits(), folder)).collect();
    let (entries, mut resolved) = (entries().copy(), Folders::default());
    for entry in entries.iter() {
        let spelling = spelling_of(entry)?;
        let reused = known.get(&entry.bits()).filter(|folder| folder.spelling == spelling);
        let folder = reused.map_or_else(|| Rc::new(Folder::new(entry, spelling)), |&folder| folder.clone());
        resolved.names.extend([folder.spelling.clone(), folder.path.clone()]);
        resolved.list.push(folder);
    }
    RESOLVED_ENTRIES.with(|kept| kept.splice(0, kept.len(), entries.as_slice()));
    let resolved = Rc::new(resolved);
    RESOLVED.set(resolved.clone());
    Ok(resolved)
}
