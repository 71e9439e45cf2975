//! Starting programs.

use super::{resources, vfork};
use crate::concurrency::without_lock_briefly;
use crate::errno;
use crate::syscall::{Int, c_string};
use std::ffi::CString;
use std::io::Read;
use std::os::fd::{AsRawFd, OwnedFd};
use tancho_vm::builtin::FromValue;
use tancho_vm::{Array, R, Str, Value, bail, ruby};

/// Something to do before a program starts. The prelude writes each as `[name, *arguments]`.
enum Step {
    Group(i32),
    /// Starts a session that this terminal controls.
    Terminal(i32),
    Limit(i32, libc::rlimit),
    Umask(i32),
    Duplicate(i32, i32),
    Close(i32),
    Directory(CString),
    GroupId(i32),
    UserId(i32),
}

impl Step {
    fn parse(step: Array) -> R<Step> {
        let int = |at| Int::from_value(step.at(at)).map(|int| int.0);
        Ok(match &*step.at(0).to_name()?.bytes() {
            b"pgroup" => Step::Group(int(1)?),
            b"terminal" => Step::Terminal(int(1)?),
            b"rlimit" => Step::Limit(int(1)?, resources::limit(step.at(2), step.at(3))?),
            b"umask" => Step::Umask(int(1)?),
            b"dup2" => Step::Duplicate(int(1)?, int(2)?),
            b"close" => Step::Close(int(1)?),
            b"chdir" => Step::Directory(c_string(step.at(1).to_str()?)?),
            b"gid" => Step::GroupId(int(1)?),
            b"uid" => Step::UserId(int(1)?),
            _ => bail!(ARGUMENT_ERROR, "wrong exec option"),
        })
    }

    fn perform(&self) -> bool {
        // SAFETY: these calls read only what they are lent, and are allowed after a fork.
        unsafe {
            match *self {
                Step::Group(group) => libc::setpgid(0, group) == 0,
                Step::Terminal(fd) => libc::setsid() >= 0 && libc::ioctl(fd, libc::TIOCSCTTY, 0) == 0,
                Step::Limit(resource, ref limit) => libc::setrlimit(resource as _, limit) == 0,
                Step::Umask(mask) => (libc::umask(mask as _), true).1,
                Step::Duplicate(from, to) => libc::dup2(from, to) >= 0,
                Step::Close(fd) => (libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC), true).1,
                Step::Directory(ref path) => libc::chdir(path.as_ptr()) == 0,
                Step::GroupId(group) => libc::setgid(group as _) == 0,
                Step::UserId(user) => libc::setuid(user as _) == 0,
            }
        }
    }
}

/// A null-terminated list of C strings.
struct StringList {
    _strings: Vec<CString>,
    pointers: Vec<*const libc::c_char>,
}

impl StringList {
    fn new(texts: impl Iterator<Item = Value>) -> R<StringList> {
        let strings = texts.map(|text| c_string(text.to_str()?)).collect::<R<Vec<_>>>()?;
        let pointers = strings.iter().map(|text| text.as_ptr()).chain([std::ptr::null()]).collect();
        Ok(StringList { _strings: strings, pointers })
    }
}

/// Everything is prepared beforehand, as a forked child must not allocate.
struct Launch {
    program: CString,
    arguments: StringList,
    /// For a script without a `#!` line.
    shell_arguments: StringList,
    environment: StringList,
    steps: Vec<Step>,
}

impl Launch {
    fn new(program: Str, arguments: Array, environment: Array, steps: Array) -> R<Launch> {
        Ok(Launch {
            program: c_string(program)?,
            arguments: StringList::new(arguments.iter())?,
            shell_arguments: StringList::new(
                ["sh".into(), program.value()].into_iter().chain(arguments.iter().skip(1)),
            )?,
            environment: StringList::new(environment.iter())?,
            steps: steps.iter().map(|step| Step::parse(step.to_ary()?)).collect::<R<_>>()?,
        })
    }

    /// Returns only on failure, with the errno and the index of the step, or -1 for the program itself.
    fn exec(&self) -> [i32; 2] {
        if let Some(failed) = self.steps.iter().position(|step| !step.perform()) {
            return [errno::last(), failed as i32];
        }
        let environment = self.environment.pointers.as_ptr();
        // SAFETY: the lists are null-terminated, and these calls are allowed after a fork.
        unsafe {
            // Programs expect blocking standard streams.
            for fd in 0..3 {
                libc::fcntl(fd, libc::F_SETFL, libc::fcntl(fd, libc::F_GETFL) & !libc::O_NONBLOCK);
            }
            // They also expect a closed pipe to end them, whatever this process does about one.
            let on_closed_pipe = libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            libc::execve(self.program.as_ptr(), self.arguments.pointers.as_ptr(), environment);
            if errno::last() == libc::ENOEXEC {
                libc::execve(c"/bin/sh".as_ptr(), self.shell_arguments.pointers.as_ptr(), environment);
            }
            let number = errno::last();
            libc::signal(libc::SIGPIPE, on_closed_pipe);
            [number, -1]
        }
    }

    fn changes_identity(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::GroupId(_) | Step::UserId(_)))
    }

    /// The child's pid, with its failure if it could not start.
    fn spawn(&self) -> std::io::Result<(i32, Option<[i32; 2]>)> {
        let (mut reader, writer) = crate::file::retry_with_free_descriptors(std::io::pipe)?;
        // The child reports a failure through a descriptor that none of its steps overwrites.
        let mut report = OwnedFd::from(writer);
        let mut passed_over = Vec::new();
        while self.steps.iter().any(|step| matches!(*step, Step::Duplicate(_, to) if to == report.as_raw_fd())) {
            let copy = report.try_clone()?;
            passed_over.push(std::mem::replace(&mut report, copy));
        }
        let pid = vfork::start(self.changes_identity(), || {
            let failure = self.exec();
            // SAFETY: it reads only what it is lent, and is allowed after a fork.
            unsafe { libc::write(report.as_raw_fd(), failure.as_ptr().cast(), size_of_val(&failure)) };
        })?;
        drop((report, passed_over));
        let mut failure = [[0; 4]; 2];
        let failed = without_lock_briefly(|| reader.read_exact(failure.as_flattened_mut())).is_ok();
        Ok((pid, failed.then_some(failure.map(i32::from_ne_bytes))))
    }
}

/// `[errno, failed step, pid]`, where the errno is 0 for success.
#[ruby("Primitive::Sys.spawn")]
fn spawn(_: Value, program: Str, arguments: Array, environment: Array, steps: Array) -> R<Array> {
    let (pid, failure) = match Launch::new(program, arguments, environment, steps)?.spawn() {
        Ok((pid, failure)) => (pid, failure.unwrap_or([0, -1])),
        Err(error) => (-1, [error.raw_os_error().unwrap_or(libc::EINVAL), -1]),
    };
    Ok(failure.into_iter().chain([pid]).map(i64::from).collect())
}

/// `[errno, failed step]`, if it returns at all.
#[ruby("Primitive::Sys.exec")]
fn exec(_: Value, program: Str, arguments: Array, environment: Array, steps: Array) -> R<Array> {
    let launch = Launch::new(program, arguments, environment, steps)?;
    crate::io::flush_all();
    Ok(launch.exec().into_iter().map(i64::from).collect())
}
