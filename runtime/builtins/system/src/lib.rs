//! IO, files, processes, time and threads.
