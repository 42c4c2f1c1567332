//! The options that say how to read a table or a file of rows.
