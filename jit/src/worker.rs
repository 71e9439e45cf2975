//! The thread that runs Cranelift. It takes the hottest work first.

use crate::backend::{Assembly, Backend, Job};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, Once, PoisonError};

const IDLE_AFTER: std::time::Duration = std::time::Duration::from_millis(100);

/// How many times this process's ancestry has forked.
static FORKS: AtomicU32 = AtomicU32::new(0);

#[derive(Default)]
struct Queues {
    waiting: Vec<Job>,
    /// By the address of the unit.
    finished: Vec<(u64, Option<Assembly>)>,
}

#[derive(Default)]
struct Shared {
    queues: Mutex<Queues>,
    has_work: Condvar,
    has_finished: AtomicBool,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queues> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a job, and takes the hottest.
    fn next_job(&self, backend: &mut Option<Backend>) -> Job {
        let is_idle = |queues: &mut Queues| queues.waiting.is_empty();
        if self.has_work.wait_timeout_while(self.lock(), IDLE_AFTER, is_idle).is_ok_and(|(_, wait)| wait.timed_out()) {
            backend.iter_mut().for_each(Backend::release_scratch_memory);
        }
        let waiting =
            &mut self.has_work.wait_while(self.lock(), is_idle).unwrap_or_else(PoisonError::into_inner).waiting;
        let hottest = (0..waiting.len()).max_by_key(|&index| waiting[index].heat.load(Relaxed));
        waiting.swap_remove(hottest.expect("a job"))
    }

    fn work(&self) {
        let mut backend = Backend::for_host();
        loop {
            let graph = self.next_job(&mut backend).graph;
            let assembly = backend.as_mut().and_then(|backend| backend.compile(&graph));
            self.lock().finished.push((graph.unit, assembly));
            self.has_finished.store(true, Relaxed);
        }
    }
}

pub struct Worker {
    shared: Arc<Shared>,
    forks: u32,
}

impl Worker {
    /// `None` if no thread can be had.
    pub fn spawn() -> Option<Worker> {
        extern "C" fn count_fork() {
            FORKS.fetch_add(1, Relaxed);
        }
        static WATCH_FORKS: Once = Once::new();
        let shared = Arc::<Shared>::default();
        let theirs = shared.clone();
        // SAFETY: the handler only counts.
        WATCH_FORKS.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(count_fork)) });
        let builder = std::thread::Builder::new().name("tancho-jit".into()).stack_size(16 << 20);
        let spawned = tancho_vm::interrupt::without_signals(|| builder.spawn(move || theirs.work()));
        spawned.ok().map(|_| Worker { shared, forks: FORKS.load(Relaxed) })
    }

    /// Whether this is a child process, where the thread does not exist.
    pub fn is_lost(&self) -> bool {
        self.forks != FORKS.load(Relaxed)
    }

    pub fn submit(&self, job: Job) {
        self.shared.lock().waiting.push(job);
        self.shared.has_work.notify_one();
    }

    pub fn take_finished(&self) -> Vec<(u64, Option<Assembly>)> {
        let has_finished = self.shared.has_finished.load(Relaxed) && self.shared.has_finished.swap(false, Relaxed);
        if has_finished { std::mem::take(&mut self.shared.lock().finished) } else { Vec::new() }
    }
}
