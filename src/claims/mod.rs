//! The papers' claims, each checked by computation.
