//! What is seen and heard, without a device.
