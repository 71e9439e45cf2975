//! String, Symbol and Encoding.
