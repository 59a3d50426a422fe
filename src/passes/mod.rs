//! Passes that name no target.
