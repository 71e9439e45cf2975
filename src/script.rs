//! Finds and reads the main program.

use crate::options::{Bytes, Options, StartError};
use std::ffi::OsStr;
use std::io::{self, Read};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Component, Path, PathBuf};
use tancho_vm::{Array, Str, Value, id, primitive, send};

pub struct Script {
    /// `$0`.
    pub path: Bytes,
    pub real_path: Option<Bytes>,
    text: Bytes,
    /// Where the program starts, after any text that `-x` skips.
    pub start: usize,
}

fn as_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// The entries of a list like `PATH`.
pub fn search_path(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    list.split(|&byte| byte == b':').filter(|entry| !entry.is_empty())
}

/// Makes a path absolute without following links.
pub fn expand_path(path: &[u8]) -> Bytes {
    let mut expanded = std::env::current_dir().unwrap_or_default();
    for (index, component) in as_path(path).components().enumerate() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(expanded.pop()),
            Component::Normal(name) if index == 0 && name == "~" => expanded.extend(std::env::home_dir()),
            other => expanded.push(other),
        }
    }
    expanded.into_os_string().into_vec()
}

/// `-S`. A gem's commands need not be on `PATH`, where a version manager's shim may also be in their way.
fn find_command(name: &[u8]) -> Option<PathBuf> {
    let among = |folders: &mut dyn Iterator<Item = &[u8]>| {
        folders.map(|folder| as_path(folder).join(as_path(name))).find(|path| path.is_file())
    };
    if name.contains(&b'/') && as_path(name).is_file() {
        return None;
    }
    let mut lists = ["RUBYPATH", "PATH"].into_iter().filter_map(std::env::var_os);
    let on_path = lists.find_map(|list| among(&mut search_path(list.as_bytes())));
    if on_path.as_deref().is_some_and(is_for_ruby) {
        return on_path;
    }
    let folders = send(primitive!(Gems), id!("command_folders"), &[]).map_err(|throw| throw.take());
    let folders = folders.ok().and_then(Value::cast::<Array>).into_iter().flat_map(Array::iter);
    among(&mut folders.filter_map(Value::cast::<Str>).map(Str::bytes)).or(on_path)
}

fn is_for_ruby(path: &Path) -> bool {
    let has_ruby_line = |text: &[u8]| text.split(|&byte| byte == b'\n').any(|line| shebang_arguments(line).is_some());
    std::fs::read(path).is_ok_and(|text| !text.starts_with(b"#!") || has_ruby_line(&text))
}

/// The system's text for an error, without Rust's "(os error 2)".
pub fn describe(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().into()
}

/// What follows the interpreter's name, if this is a `#!` line for Ruby.
fn shebang_arguments(line: &[u8]) -> Option<&[u8]> {
    let line = line.strip_prefix(b"#!")?;
    let find = |name: &[u8]| line.windows(name.len()).position(|window| window == name);
    Some(&line[find(b"ruby").or_else(|| find(b"tancho"))?..])
}

impl Script {
    /// Takes the script's name from the operands, and applies the options in its `#!` line.
    pub fn load(options: &mut Options) -> Result<Script, StartError> {
        if let Some(text) = options.inline_source.take() {
            options.switches.push('e');
            return Ok(Script { path: b"-e".to_vec(), real_path: None, text, start: 0 });
        }
        let mut path = if options.operands.is_empty() { b"-".to_vec() } else { options.operands.remove(0) };
        if let Some(found) = options.has('S').then(|| find_command(&path)).flatten() {
            path = found.into_os_string().into_vec();
        }
        let mut script = Script { path, real_path: None, text: Vec::new(), start: 0 };
        script.read().map_err(|error| {
            StartError::load(format!("{} -- {}", describe(&error), String::from_utf8_lossy(&script.path)))
        })?;
        if options.has('x') || script.text.starts_with(b"#!") {
            script.follow_shebang(options)?;
        }
        Ok(script)
    }

    fn read(&mut self) -> io::Result<()> {
        if self.path == b"-" {
            return io::stdin().read_to_end(&mut self.text).map(drop);
        }
        self.text = std::fs::read(as_path(&self.path))?;
        self.real_path = as_path(&self.path).canonicalize().ok().map(|path| path.into_os_string().into_vec());
        Ok(())
    }

    fn follow_shebang(&mut self, options: &mut Options) -> Result<(), StartError> {
        for line in self.text.split_inclusive(|&byte| byte == b'\n') {
            if let Some(arguments) = shebang_arguments(line) {
                return options.add_shebang(arguments);
            }
            self.start += line.len();
        }
        Err(StartError::load("no Ruby script found in input"))
    }

    pub fn source(&self) -> &[u8] {
        &self.text[self.start..]
    }

    pub fn first_line(&self) -> i32 {
        self.text[..self.start].iter().filter(|&&byte| byte == b'\n').count() as i32 + 1
    }
}
