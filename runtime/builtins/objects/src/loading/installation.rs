//! Finds the standard library: in Tancho's own installation, or else in an installed Ruby 4.0.

use super::paths::bytes_of;
use super::surroundings::surroundings;
use std::ffi::OsString;
use std::io::Read;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use tancho_vm::backtrace::path_string;
use tancho_vm::{Hash, R, Value, id, ruby};

const SERIES: &str = "4.0";
const API_VERSION: &str = "4.0.0";

/// The file that `scripts/install` leaves, to tell an installation from a bare binary beside another Ruby.
const MARKER: &str = "lib/tancho-installation";

/// Set for a shim that is being asked where its Ruby is. If that Ruby is Tancho, it must not ask in its turn.
const ASKING: &str = "TANCHO_ASKING_SHIM";

pub struct Installation {
    pub prefix: PathBuf,
    /// `rubylibdir`.
    pub standard: PathBuf,
    /// `archdir`.
    pub native: PathBuf,
    pub is_own: bool,
    /// Why there is no standard library, and the cure. The folders are then where it would be.
    pub problem: Option<String>,
}

pub fn installation() -> &'static Installation {
    static FOUND: OnceLock<Installation> = OnceLock::new();
    FOUND.get_or_init(|| {
        let prefix = prefix_of(&surroundings().executable);
        let is_own = prefix.join(MARKER).exists();
        let found = if is_own { own(prefix) } else { borrowed() };
        found.unwrap_or_else(|problem| {
            let standard = prefix.join("lib/ruby").join(API_VERSION);
            let native = standard.join(platform());
            Installation { prefix: prefix.into(), standard, native, is_own, problem: Some(problem) }
        })
    })
}

pub fn platform() -> String {
    format!("{}-linux", std::env::consts::ARCH)
}

fn prefix_of(command: &Path) -> &Path {
    command.ancestors().nth(2).unwrap_or(Path::new("/"))
}

fn own(prefix: &Path) -> Result<Installation, String> {
    let missing = || format!("{}/lib/ruby/{API_VERSION} is missing or damaged; install Tancho again", prefix.display());
    layout(prefix).map(|found| Installation { is_own: true, ..found }).ok_or_else(missing)
}

fn borrowed() -> Result<Installation, String> {
    let around = surroundings();
    let commands: Vec<PathBuf> = match around.variable("TANCHO_RUBY").map(|chosen| around.folder.join(chosen)) {
        Some(folder) if folder.is_dir() => vec![folder.join("bin/ruby")],
        Some(command) => vec![command],
        None => std::env::split_paths(around.variable("PATH").unwrap_or_default())
            .map(|folder| around.folder.join(folder).join("ruby"))
            .filter(|command| {
                is_command(command) && !command.canonicalize().is_ok_and(|real| real == around.executable)
            })
            .collect(),
    };
    commands.iter().find_map(|command| behind(command)).ok_or_else(|| {
        let cause = match commands.first() {
            None => "no Ruby was found on PATH".into(),
            Some(command) if command.is_file() => format!("{} is not Ruby {SERIES}", command.display()),
            Some(command) => format!("there is no Ruby at {}", command.display()),
        };
        format!("{cause}; put Ruby {SERIES} on PATH, or name it in TANCHO_RUBY")
    })
}

fn is_command(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
}

/// The installation that a `ruby` command runs.
fn behind(command: &Path) -> Option<Installation> {
    let real = command.canonicalize().ok()?;
    layout(prefix_of(&real)).or_else(|| is_shim(&real).then(|| layout(&ask_prefix(command)?)).flatten())
}

/// Version managers put a script, or a link to themselves, in Ruby's place.
fn is_shim(real: &Path) -> bool {
    let mut start = [0; 2];
    _ = std::fs::File::open(real).and_then(|mut file| file.read_exact(&mut start));
    &start == b"#!" || !real.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"ruby"))
}

fn ask_prefix(shim: &Path) -> Option<PathBuf> {
    let around = surroundings();
    if around.variable(ASKING).is_some() {
        return None;
    }
    let answer = Command::new(shim)
        .args(["--disable=all", "-rrbconfig", "-e", "print RbConfig::TOPDIR || RbConfig::CONFIG['prefix']"])
        .env_clear()
        .envs(around.variables.iter().cloned())
        .env(ASKING, "1")
        .current_dir(&around.folder)
        .stdin(Stdio::null())
        .output()
        .ok()?;
    PathBuf::from(OsString::from_vec(answer.stdout)).canonicalize().ok()
}

fn layout(prefix: &Path) -> Option<Installation> {
    let is_standard = |folder: &PathBuf| ["rubygems.rb", "optparse.rb"].iter().any(|name| folder.join(name).is_file());
    let candidates = ["lib/ruby", "lib64/ruby"].map(|base| prefix.join(base).join(API_VERSION));
    let standard = candidates.into_iter().find(is_standard)?.canonicalize().ok()?;
    let platform = platform();
    let natives = ["", "-gnu", "-musl"].map(|system| standard.join(format!("{platform}{system}")));
    let multiarch = prefix.join(format!("lib/{platform}-gnu/ruby/{API_VERSION}"));
    let native = natives.iter().chain([&multiarch]).find(|folder| folder.is_dir()).unwrap_or(&natives[0]).clone();
    Some(Installation { prefix: prefix.into(), standard, native, is_own: false, problem: None })
}

impl Installation {
    /// `rubylibprefix`.
    pub fn base(&self) -> &Path {
        self.standard.parent().unwrap_or(&self.prefix)
    }

    /// The folders that `$LOAD_PATH` starts with, in CRuby's order.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        let local = ["site_ruby", "vendor_ruby"].into_iter().flat_map(|kind| {
            let root = self.base().join(kind);
            [root.join(API_VERSION), root.join(API_VERSION).join(platform()), root]
        });
        local.chain([self.standard.clone(), self.native.clone()])
    }
}

#[ruby("Primitive::Loading.installation")]
fn describe(_: Value) -> R<Hash> {
    let (found, text) = (installation(), |path: &Path| path_string(bytes_of(path)).value());
    let entries = [
        (id!("executable"), text(&surroundings().executable)),
        (id!("prefix"), text(&found.prefix)),
        (id!("base"), text(found.base())),
        (id!("standard"), text(&found.standard)),
        (id!("native"), text(&found.native)),
        (id!("version"), API_VERSION.into()),
        (id!("own"), found.is_own.into()),
    ];
    let all = Hash::new();
    entries.into_iter().try_for_each(|(key, value)| all.insert(key, value)).map(|()| all)
}
