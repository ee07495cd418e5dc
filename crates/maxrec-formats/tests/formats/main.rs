//! Each format is written from programs and read back, whole and damaged.

#![allow(clippy::unwrap_used, reason = "a failure in a helper fails the test")]

mod caches;
mod damage;
mod dksh;
mod dumps;
mod files;
mod import;
mod modders;
mod nn_writer;
mod nvn;
mod samples;
mod writers;
