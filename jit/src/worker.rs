//! The thread that runs Cranelift. It takes the hottest work first.

use crate::backend::{Backend, Job, MachineCode};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, Once, PoisonError};

/// Small jobs are compiled together, up to this many nodes, as each batch takes whole pages.
const BATCH_NODES: usize = 1500;

const IDLE_AFTER: std::time::Duration = std::time::Duration::from_millis(10);

/// Cranelift's working memory, several megabytes, would otherwise stay with this thread's arena.
fn return_free_memory() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it takes the allocator's own locks, and touches only free memory.
    unsafe {
        libc::malloc_trim(0)
    };
}

/// How many times this process's ancestry has forked.
static FORKS: AtomicU32 = AtomicU32::new(0);

#[derive(Default)]
struct Queues {
    waiting: Vec<Job>,
    /// By the address of the unit.
    finished: Vec<(u64, Option<MachineCode>)>,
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

    /// Moves new jobs into `backlog`, and takes the hottest from that.
    fn next_batch(&self, backlog: &mut Vec<Job>) -> Vec<Job> {
        let is_idle = |queues: &mut Queues| queues.waiting.is_empty() && backlog.is_empty();
        if self.has_work.wait_timeout_while(self.lock(), IDLE_AFTER, is_idle).is_ok_and(|(_, wait)| wait.timed_out()) {
            return_free_memory();
        }
        let fresh = std::mem::take(
            &mut self.has_work.wait_while(self.lock(), is_idle).unwrap_or_else(PoisonError::into_inner).waiting,
        );
        backlog.extend(fresh);
        let mut order: Vec<(u32, usize)> = backlog.iter().map(|job| job.heat.load(Relaxed)).zip(0..).collect();
        order.sort_unstable_by_key(|&(heat, _)| std::cmp::Reverse(heat));
        // A long backlog gets larger batches, so that sorting it stays cheap.
        let (mut room, mut chosen) = (BATCH_NODES + backlog.len(), Vec::new());
        for (_, index) in order {
            match room.checked_sub(backlog[index].graph.nodes.len()) {
                None if !chosen.is_empty() => break,
                left => room = left.unwrap_or(0),
            }
            chosen.push(index);
        }
        chosen.sort_unstable();
        chosen.into_iter().rev().map(|index| backlog.swap_remove(index)).collect()
    }

    fn work(&self) {
        let (mut backend, mut backlog) = (Backend::for_host(), Vec::new());
        loop {
            let jobs = self.next_batch(&mut backlog);
            let mut results = backend.as_mut().map(|backend| backend.compile(&jobs)).unwrap_or_default();
            results.resize_with(jobs.len(), || None);
            self.lock().finished.extend(jobs.iter().map(|job| job.graph.unit).zip(results));
            self.has_finished.store(true, Relaxed);
            if backlog.is_empty() {
                drop(jobs);
                backend.iter_mut().for_each(Backend::release_scratch_memory);
            }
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
        // SAFETY: the handler only counts. The thread inherits a full signal mask, so signals reach the Ruby thread.
        let spawned = unsafe {
            WATCH_FORKS.call_once(|| _ = libc::pthread_atfork(None, None, Some(count_fork)));
            let (mut all, mut before) = (std::mem::zeroed(), std::mem::zeroed());
            libc::sigfillset(&mut all);
            libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut before);
            let spawned =
                std::thread::Builder::new().name("tancho-jit".into()).stack_size(16 << 20).spawn(move || theirs.work());
            libc::pthread_sigmask(libc::SIG_SETMASK, &before, std::ptr::null_mut());
            spawned
        };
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

    pub fn take_finished(&self) -> Vec<(u64, Option<MachineCode>)> {
        let has_finished = self.shared.has_finished.load(Relaxed) && self.shared.has_finished.swap(false, Relaxed);
        if has_finished { std::mem::take(&mut self.shared.lock().finished) } else { Vec::new() }
    }
}
