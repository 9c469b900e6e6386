//! Manifests, folders and zips, load order, data tables and file watching.
