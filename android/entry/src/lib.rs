//! The Android app's entry point. It is empty on other systems.

#[cfg(target_os = "android")]
mod activity;
