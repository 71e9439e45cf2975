//! The interactive prompt, driven through a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::null_mut;

const PATIENCE_MILLISECONDS: i32 = 30_000;

struct Session {
    terminal: File,
    child: Child,
    unread: String,
}

impl Session {
    fn start() -> Session {
        let (mut near, mut far) = (0, 0);
        // SAFETY: `openpty` fills in two descriptors, which nothing else owns.
        let [terminal, far] = unsafe {
            assert_eq!(libc::openpty(&mut near, &mut far, null_mut(), null_mut(), null_mut()), 0);
            [near, far].map(|descriptor| File::from_raw_fd(descriptor))
        };
        let mut command = Command::new(env!("CARGO_BIN_EXE_tancho"));
        command.envs([("HOME", env!("CARGO_TARGET_TMPDIR")), ("TERM", "xterm"), ("NO_COLOR", "1"), ("RUBYOPT", "")]);
        command.stdin(far.try_clone().unwrap()).stdout(far.try_clone().unwrap()).stderr(far);
        // SAFETY: these calls are safe after a fork. They make the terminal turn Ctrl-C into a signal, which a test
        // run in the background would otherwise pass on as ignored.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY, 0);
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            });
        }
        let mut session = Session { terminal, child: command.spawn().unwrap(), unread: String::new() };
        session.expect(">> ");
        session
    }

    fn expect(&mut self, text: &str) {
        while !self.unread.contains(text) {
            let mut waiting = libc::pollfd { fd: self.terminal.as_raw_fd(), events: libc::POLLIN, revents: 0 };
            // SAFETY: the pointer is to one live entry.
            let ready = unsafe { libc::poll(&mut waiting, 1, PATIENCE_MILLISECONDS) };
            assert_eq!(ready, 1, "no {text:?} in {:?}", self.unread);
            let mut buffer = [0; 4096];
            let count = self.terminal.read(&mut buffer).unwrap();
            self.unread += &String::from_utf8_lossy(&buffer[..count]);
        }
        self.unread = self.unread.split_once(text).unwrap().1.into();
    }

    fn press(&mut self, keys: &str) {
        self.terminal.write_all(keys.as_bytes()).unwrap();
    }

    fn exchange(&mut self, keys: &str, answer: &str) {
        self.press(keys);
        self.expect(answer);
        self.expect(">> ");
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn a_session_outlasts_errors_and_interruptions() {
    let mut session = Session::start();
    session.exchange("total = 6\r", "=> 6");
    session.exchange("def grow(n)\rn * 7\rend\r", "=> :grow");
    session.exchange("grow(tota\t)\r", "=> 42");
    session.exchange("_ + 1\r", "=> 43");
    session.exchange("totla\r", "Did you mean?  total");
    session.exchange("abandoned\x03", "\n");
    session.press("puts 'RUNNING'.downcase; $stdout.flush; loop { }\r");
    session.expect("running");
    session.exchange("\x03", "Interrupt");
    session.exchange("total\r", "=> 6");
    session.press("\x04");
    assert!(session.child.wait().unwrap().success());
}
