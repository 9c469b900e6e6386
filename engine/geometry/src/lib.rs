//! Shapes, sweeps, broad phase and trajectories.
