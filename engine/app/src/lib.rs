//! The window loop, devices, sound and the developer overlay.
