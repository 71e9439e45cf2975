# IO#wait, #wait_readable, #wait_writable and #wait_priority are all in the core library.
